// The answer to "why did it do that?": the choice in force, what decided it, and what it earned.

const MOST_UNSORTED = 12; // with more actions than this, the best come first
const MOST_UNFOLDED = 8; // a situation with more features than this is folded away

function featureText({ unit, numbers, words }, index) {
  return numbers ? `${written(numbers, index)} ${unit}`.replace(" degrees", "°").trim() : at(words, index);
}

class Decisions {
  constructor(log) {
    Object.assign(this, log.decisions, { log, caseStarts: startsOf(log.decisions.cases.counts) });
    $("#sight").hidden = log.enemy[0].codes.every((code) => code === null);
    $("#options summary").textContent = this.valuesAre;
    $("#ahead").hidden = this.returns === null;
    $("#gamma").textContent = this.gamma;
    $("#grounds").hidden = !(this.cases.remark || this.cases.places.length || this.rules.table.flat().length);
  }

  /** The number of the decision that is in force at a step, or -1 before the first. */
  inForce(step) {
    return this.steps.findLastIndex((made) => made <= step);
  }

  show(step) {
    const { log } = this, number = this.inForce(step), earner = this.inForce(step - 1);
    $("#decision").hidden = number < 0;
    // A step's reward comes before its decision, so it belongs to the choice that was in force until then.
    const isPaid = at(log.rewards, step) !== 0 && earner >= 0;
    // A learner without a plain discount may credit some other choice.
    const link = this.gamma === null ? "during" : "for";
    $("#earner").textContent = isPaid ? `, ${link} “${at(this.choices, earner)}” of step ${this.steps[earner]}` : "";
    $("#reward").textContent = written(log.rewards, step);
    $("#total").textContent = written(log.paid, step);
    if (number >= 0 && number !== this.shown) this.showDecision((this.shown = number));
  }

  showDecision(number) {
    const choice = at(this.choices, number), [made, next] = this.steps.slice(number, number + 2);
    $("#choice").textContent = choice || "Its round is over";
    $("#when").textContent = choice ? `Chosen at step ${made}${next ? `, and in force until step ${next}` : ""}.` : "";
    $("#cause").textContent = at(this.causes, number);
    $("#meaning").textContent = this.meaningOf(choice);
    $("#earned").textContent = written(this.earned, number);
    $("#return").textContent = choice && this.returns ? written(this.returns, number) : "–";
    $("#options").hidden = !(choice && this.actions.length);
    $("#values").replaceChildren(...this.valueRows(number));
    $("#reasons").replaceChildren(...(choice ? this.reasonItems(number) : []));
    $("#state").replaceChildren(...this.features.map((feature) => this.featureRow(feature, number)));
  }

  meaningOf(action) {
    const parts = Object.values(this.meanings.parts), choices = parts.length > 1 ? action.split(", ") : [action];
    return parts.map((part, place) => new Map(Object.entries(part.choices)).get(choices[place])).join(" ").trim();
  }

  featureRow(feature, number) {
    const { name, numbers, words } = feature, made = this.steps[number];
    const isUnseen = this.ofEnemy.includes(name) && at(this.log.enemy[0], made) === null && at(this.choices, number);
    const cells = [isUnseen ? numberCell("not seen yet", "quiet") : numberCell(featureText(feature, number))];
    if (this.features.some((other) => other.numbers && other.words)) {
      cells.push(numberCell(numbers && words ? at(words, number) : "", "quiet"));
    }
    return row(name, cells, "", this.meanings.features[name]);
  }

  valueRows(number) {
    const { actions } = this, first = number * actions.length, bans = at(this.bans, number);
    const values = actions.map((_, action) => at(this.values, first + action));
    const allowed = values.filter((value) => value !== null);
    const lowest = Math.min(...allowed), spread = Math.max(...allowed) - lowest;
    const isChosen = (action) => actions[action] === at(this.choices, number), order = [...actions.keys()];
    if (actions.length > MOST_UNSORTED) {
      order.sort((a, b) => isChosen(b) - isChosen(a) || (values[b] ?? lowest - 1) - (values[a] ?? lowest - 1));
    }
    return order.map((action) => {
      const bar = element("div", "bar"), name = actions[action];
      bar.style.width = `${spread ? (100 * (values[action] - lowest)) / spread : 100}%`;
      const ban = Object.assign(numberCell(`forbidden by ${bans[action]}`), { colSpan: 2 });
      const cells = bans[action] ? [ban] : [element("td", "", bar), numberCell(written(this.values, first + action))];
      return row(name, cells, isChosen(action) ? "chosen" : bans[action] && "quiet", this.meaningOf(name));
    });
  }

  reasonItems(number) {
    const items = at(this.rules, number).map((rule) => element("li", "", `The rule ${rule}`));
    for (let index = this.caseStarts[number]; index < this.caseStarts[number + 1]; index++) {
      items.push(this.caseItem(index));
    }
    if (items.length === 0) items.push(element("li", "quiet", "No rule or case applies here."));
    if (this.cases.remark) items.push(element("li", "quiet", this.cases.remark));
    return items;
  }

  caseItem(index) {
    const { numbers, returns, situations, places, distances } = this.cases, place = places[index];
    const situation = situations.map((feature) => `${feature.name} ${featureText(feature, place)}`).join(" · ");
    const recalled = `Case ${numbers[place]}, at distance ${written(distances, index)}, recalls ${returns[place]}.`;
    const details = element("details", "", element("summary", "", recalled), element("p", "quiet", situation));
    return element("li", "", Object.assign(details, { open: situations.length <= MOST_UNFOLDED }));
  }
}
