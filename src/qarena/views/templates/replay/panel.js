// The panel beside the field: all that is known of one robot, and what the robots have printed.

const PRINTED_SHOWN = 6, MESSAGES_SHOWN = 2;

/** Fill a table with the latest lines of [step, robot, text], and mark those of this very step. */
function showLines(table, lines, step, count) {
  const end = lines.findLastIndex(([made]) => made <= step) + 1;
  const ofThisStep = lines.findIndex(([made]) => made === step);
  const start = Math.max(Math.min(end - count, ofThisStep < 0 ? end : ofThisStep), 0);
  const rows = lines.slice(start, end).map(([made, robot, text]) => {
    const cells = [numberCell(made, "quiet"), element("td", "quiet", robot), element("td", "", text)];
    return element("tr", made === step ? "chosen" : "", ...cells);
  });
  table.replaceChildren(...rows);
}

function showGlossary({ features = {}, parts = {} }) {
  const ofActions = Object.entries(parts).flatMap(([name, part]) => [[name, part.meaning], ...Object.entries(part.choices)]);
  const entries = [...Object.entries(features), ...ofActions].filter(([, meaning]) => meaning);
  $("#glossary dl").replaceChildren(...entries.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)]));
  $("#glossary").hidden = entries.length === 0;
}

class Panel {
  constructor(log) {
    Object.assign(this, { log, decisions: log.decisions && new Decisions(log) });
    $("#robot").style.borderLeftColor = log.colour;
    $("#decision").hidden = $("#by-decision").hidden = !log.decisions;
    $("#post").hidden = log.messages.length === 0;
    $("#memory").hidden = log.notes.length === 0;
    $("#left-out").textContent = log.notesLeftOut ? `Fields that are not shown: ${log.notesLeftOut}.` : "";
    showGlossary(log.decisions?.meanings ?? {});
  }

  show(step) {
    this.decisions?.show(step);
    showLines($("#messages"), this.log.messages, step, MESSAGES_SHOWN);
    const rows = this.log.notes.map(([name, column]) => {
      const hasChanged = step > 0 && at(column, step) !== at(column, step - 1);
      return row(name, [numberCell(written(column, step))], hasChanged ? "chosen" : "");
    });
    $("#notes").replaceChildren(...rows);
  }

  /** Where the robot takes its enemy to be, or null. */
  enemy(step) {
    const [x, y] = this.log.enemy.map((column) => at(column, step));
    return x === null ? null : { x, y, colour: this.log.colour };
  }
}
