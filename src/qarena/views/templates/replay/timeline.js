// Hits, goals and calls: their marks on the time line, and the words for them below the field.

const LINGER_SECONDS = 1.5;

class Timeline {
  constructor({ scene, moments, colours, clocks }, last, jump) {
    Object.assign(this, { scene, moments });
    /** The step to which each mark leads. That is before the moment, if the game shows only its restart. */
    this.starts = moments.map(({ step }) => Math.max(step - scene.lead_steps, 0));
    const marks = moments.map(({ step, text, player, is_major, is_call }, number) => {
      const name = `${text} (${at(clocks, step) || `step ${step}`})`;
      const mark = element("button", is_major ? "major" : is_call ? "call" : "");
      Object.assign(mark.style, { left: `${(100 * step) / last}%`, color: colours[player] ?? "" });
      return Object.assign(mark, { title: name, ariaLabel: name, tabIndex: is_major ? 0 : -1, onclick: () => jump(this.starts[number]) });
    });
    $("#moments").replaceChildren(...marks);
    $("#moments").hidden = $("#by-event").hidden = moments.length === 0;
  }

  /** What a jump to this step leads up to, if anything. */
  coming(step) {
    const moment = this.moments[this.starts.indexOf(step)];
    return moment?.step > step ? `In ${Math.round((moment.step - step) * this.scene.step_seconds)} s: ${this.textAt(moment.step)}` : "";
  }

  /** What has just happened, if anything. */
  recent(step) {
    const latest = this.moments.findLast((moment) => moment.step <= step);
    if (!latest || (step - latest.step) * this.scene.step_seconds > LINGER_SECONDS) return "";
    return this.textAt(latest.step);
  }

  textAt(step) {
    return this.moments.filter((moment) => moment.step === step).map((moment) => moment.text).join(". ");
  }
}
