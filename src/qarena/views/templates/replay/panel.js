// The panel beside the field: one robot's latest decision. All text goes in as text, never as HTML.

function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function written(column, index) {
  return at(column, index).toFixed(Math.max(column.decimals, 0)).replace("-", "−");
}

function heading(text) {
  return Object.assign(element("th", "", text), { title: text });
}

const LINES_SHOWN = 6;

/** Show the latest lines that the robots have printed, and mark those of this very step. */
function showPrinted(printed, step) {
  const end = printed.findLastIndex(([made]) => made <= step) + 1;
  const ofThisStep = printed.findIndex(([made]) => made === step);
  const start = Math.max(Math.min(end - LINES_SHOWN, ofThisStep < 0 ? end : ofThisStep), 0);
  const rows = printed.slice(start, end).map(([made, robot, text]) => {
    const cells = [element("td", "number quiet", made), element("td", "quiet", robot), element("td", "", text)];
    return element("tr", made === step ? "chosen" : "", ...cells);
  });
  $("#printed").replaceChildren(...rows);
}

class Panel {
  constructor(log) {
    this.log = log;
    this.reasonStarts = startsOf(log.reasonCounts);
    $("#grounds").hidden = log.reasons.codes.length === 0;
    $("#seen").style.order = Number(log.features.length > log.actions.length); // the longer list goes last
  }

  show(step) {
    const { log } = this, number = Math.max(log.steps.findLastIndex((made) => made <= step), 0);
    if (number === this.shown) return;
    this.shown = number;
    $("#choice").textContent = log.actions[log.choices[number]] ?? "Its round is over";
    $("#reward").textContent = written(log.rewards, number);
    $("#total").textContent = written(log.totals, number);
    $("#state").replaceChildren(...log.features.map((feature) => this.featureRow(feature, number)));
    $("#values").replaceChildren(...this.valueRows(number));
    const reasons = log.reasons.codes.slice(this.reasonStarts[number], this.reasonStarts[number + 1]);
    const lines = reasons.map((code) => element("li", "", log.reasons.table[code]));
    $("#reasons").replaceChildren(...(lines.length ? lines : [element("li", "quiet", "None apply.")]));
  }

  featureRow({ name, unit, numbers, words }, number) {
    const value = numbers ? `${written(numbers, number)} ${unit}`.replace(" degrees", "°") : at(words, number);
    const cells = [element("td", "number", value)], binned = numbers && words;
    if (this.log.features.some((other) => other.numbers && other.words)) {
      cells.push(element("td", "number quiet", binned ? at(words, number) : ""));
    }
    return element("tr", "", heading(name), ...cells);
  }

  valueRows(number) {
    const { actions, values: column, choices } = this.log, first = number * actions.length;
    const values = actions.map((_, action) => at(column, first + action));
    const allowed = values.filter((value) => value !== null);
    const lowest = Math.min(...allowed), spread = Math.max(...allowed) - lowest;
    return actions.map((name, action) => {
      const bar = element("div", "bar"), forbidden = values[action] === null;
      bar.hidden = forbidden;
      bar.style.width = `${spread ? (100 * (values[action] - lowest)) / spread : 100}%`;
      const value = element("td", "number", forbidden ? "forbidden" : written(column, first + action));
      const kind = action === choices[number] ? "chosen" : forbidden ? "quiet" : "";
      return element("tr", kind, heading(name), element("td", "", bar), value);
    });
  }
}
