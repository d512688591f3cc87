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

class Panel {
  constructor(diary) {
    this.diary = diary;
    this.reasonStarts = startsOf(diary.reasonCounts);
    $("#grounds").hidden = diary.reasons.codes.length === 0;
    $("#seen").style.order = Number(diary.features.length > diary.actions.length); // the longer list goes last
  }

  show(step) {
    const { diary } = this, number = Math.max(diary.steps.findLastIndex((made) => made <= step), 0);
    if (number === this.shown) return;
    this.shown = number;
    $("#choice").textContent = diary.actions[diary.choices[number]] ?? "Its round is over";
    $("#reward").textContent = written(diary.rewards, number);
    $("#total").textContent = written(diary.totals, number);
    $("#state").replaceChildren(...diary.features.map((feature) => this.featureRow(feature, number)));
    $("#values").replaceChildren(...this.valueRows(number));
    const reasons = diary.reasons.codes.slice(this.reasonStarts[number], this.reasonStarts[number + 1]);
    const lines = reasons.map((code) => element("li", "", diary.reasons.table[code]));
    $("#reasons").replaceChildren(...(lines.length ? lines : [element("li", "quiet", "None apply.")]));
  }

  featureRow({ name, unit, numbers, words }, number) {
    const value = numbers ? `${written(numbers, number)} ${unit}`.replace(" degrees", "°") : at(words, number);
    const cells = [element("td", "number", value)], binned = numbers && words;
    if (this.diary.features.some((other) => other.numbers && other.words)) {
      cells.push(element("td", "number quiet", binned ? at(words, number) : ""));
    }
    return element("tr", "", heading(name), ...cells);
  }

  valueRows(number) {
    const { actions, values: column, choices } = this.diary, first = number * actions.length;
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
