// The controls.

const CALL_SECONDS = 1.5;

const recording = await unpack($("#recording").textContent);
const { scene, calls, logs, printed } = recording;
const field = new Field($("canvas"), recording), last = recording.pieceCounts.length - 1;
let step = 0, panel = null, animation = null;

function show(wanted) {
  step = Math.min(Math.max(wanted, 0), last);
  field.draw(step);
  panel?.show(step);
  showPrinted(printed, step);
  $("#scrub").value = step;
  $("#clock").textContent = `${step} / ${last}`;
  const standings = at(recording.standings, step);
  document.querySelectorAll(".standing").forEach((standing, player) => (standing.textContent = standings[player]));
  const recent = calls.findLast(([made]) => made <= step && (step - made) * scene.step_seconds < CALL_SECONDS);
  const call = step === last ? recording.outcome : (recent?.[1] ?? "");
  if ($("#call").textContent !== call) Object.assign($("#call"), { textContent: call, hidden: !call });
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

function changeSpeed(by) {
  const speed = $("#speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
}

function follow(number) {
  panel = new Panel(logs[number]);
  panel.show(step);
}

const keys = {
  " ": toggle,
  ArrowLeft: (shift) => jump(shift && panel ? (panel.log.steps.findLast((made) => made < step) ?? 0) : step - 1),
  ArrowRight: (shift) => jump(shift && panel ? (panel.log.steps.find((made) => made > step) ?? last) : step + 1),
  Home: () => jump(0),
  End: () => jump(last),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

document.onkeydown = (event) => {
  const presses = event.key === " " && event.target.matches("button, select, summary");
  if (presses || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key](event.shiftKey);
};
// After a click, Space should play and not press the same control again.
document.onclick = (event) => event.detail && event.target.closest("button, summary")?.blur();
$("#play").onclick = toggle;
$("#back").onclick = () => jump(step - 1);
$("#forward").onclick = () => jump(step + 1);
$("#scrub").max = last;
$("#scrub").oninput = ({ target }) => jump(target.valueAsNumber);
$("#robot").onchange = ({ target }) => follow(target.selectedIndex);

$("#robot").append(...logs.map(({ name }) => new Option(name)));
$("aside").hidden = logs.length === 0;
if (logs.length) follow(0);
$("#console").hidden = printed.length === 0;
$("#calls").hidden = calls.length === 0;
for (const [made, call] of calls) {
  $("#calls").append(Object.assign(element("button", "", `${made} · ${call}`), { onclick: () => jump(made) }));
}
new ResizeObserver(() => field.draw(step)).observe($("canvas"));
show(0);
