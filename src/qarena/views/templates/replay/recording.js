// Reading what views/replay/packing.py wrote.

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** An entry of a column: a number, null, or something from the column's table. */
function at(column, index) {
  const code = column.codes[index];
  return column.table ? column.table[code] : code === null ? null : code / 10 ** column.decimals;
}

/** Where each of several lists starts, when they are stored end to end. */
function startsOf(counts) {
  let sum = 0;
  return [0, ...counts.map((count) => (sum += count))];
}

/** An entry of a column, as the page shows it. */
function written(column, index) {
  const entry = at(column, index);
  return column.table ? entry : (entry?.toFixed(Math.max(column.decimals, 0)).replace("-", "−") ?? "–");
}
