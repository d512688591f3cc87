// The controls.

const recording = await unpack($("#recording").textContent);
const { scene, logs, printed } = recording, last = recording.pieceCounts.length - 1;
const field = new Field($("canvas"), recording), timeline = new Timeline(recording, last, jump);
let step = 0, panel = null, animation = null;

function show(wanted) {
  step = Math.min(Math.max(wanted, 0), last);
  field.draw(step, panel?.enemy(step));
  panel?.show(step);
  showLines($("#printed"), printed, step, PRINTED_SHOWN);
  $("#scrub").value = step;
  $("#clock").textContent = [at(recording.clocks, step), `step ${step} of ${last}`].filter(Boolean).join(" · ");
  const standings = at(recording.standings, step);
  document.querySelectorAll(".standing").forEach((standing, player) => (standing.textContent = standings[player]));
  // While it plays, nothing is given away beforehand.
  const call = step === last ? recording.outcome : ((animation === null && timeline.coming(step)) || timeline.recent(step));
  if ($("#call").textContent !== call) $("#call").textContent = call;
}

function play() {
  let position = step === last ? 0 : step, before = null;
  const advance = (now) => {
    position += (((now - (before ?? now)) / 1000) * $("#speed").value) / scene.step_seconds;
    before = now;
    show(Math.floor(position));
    if (step === last) pause();
    else animation = requestAnimationFrame(advance);
  };
  animation = requestAnimationFrame(advance);
  $("#play").textContent = "Pause";
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  $("#play").textContent = "Play";
}

function toggle() {
  (animation === null ? play : pause)();
}

function jump(wanted) {
  pause();
  show(wanted);
}

/** Go back or on by a step, a decision or an event. */
function move(by, direction) {
  const stops = { decision: panel?.decisions?.steps, event: timeline.starts }[by] ?? [step - 1, step + 1];
  jump(direction < 0 ? (stops.findLast((stop) => stop < step) ?? 0) : (stops.find((stop) => stop > step) ?? last));
}

function changeSpeed(by) {
  const speed = $("#speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
}

function follow(number) {
  panel = new Panel(logs[number]);
  show(step);
}

const keys = {
  " ": toggle,
  ArrowLeft: (shift) => move(shift ? "decision" : "step", -1),
  ArrowRight: (shift) => move(shift ? "decision" : "step", 1),
  p: () => move("event", -1),
  n: () => move("event", 1),
  Home: () => jump(0),
  End: () => jump(last),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

// Space plays wherever the focus is. Enter and the arrows up and down are left to work the controls.
document.onkeydown = (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  keys[key](event.shiftKey);
};
document.onkeyup = (event) => void (event.key === " " && event.preventDefault()); // Firefox presses a button only now
for (const button of document.querySelectorAll("[data-by]")) button.onclick = () => move(button.dataset.by, button.value);
$("#play").onclick = toggle;
$("#scrub").max = last;
$("#scrub").oninput = ({ target }) => jump(target.valueAsNumber);
$("#robot").onchange = ({ target }) => follow(target.selectedIndex);

$("#robot").append(...logs.map(({ name }) => new Option(name)));
$("#panel").hidden = $("#by-decision").hidden = logs.length === 0;
$("#console").hidden = printed.length === 0;
$("aside").hidden = $("#panel").hidden && $("#console").hidden && !$("#real");
new ResizeObserver(() => show(step)).observe($("canvas"));
if (logs.length) follow(0);
show(0);
