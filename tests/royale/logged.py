"""Proof that an exported bot plays as its Python does: it logs its turns, and the compiled task is told the same."""

import json
import math

from qarena.core.links import call
from qarena.engines.royale.aboard import go_aboard
from qarena.engines.royale.export import write_bot

TOLERANCE = 1e-9

# It goes in before the shell's last two lines.
LOGGING = """
def numbers_in(record):
    values = {name: getattr(record, name) for name in record.__slots__}
    plain = {name: value for name, value in values.items() if isinstance(value, int | float)}
    return plain | {name: numbers_in(value) for name, value in values.items() if hasattr(value, "__slots__")}


class Shell(Shell):
    def __init__(self):
        super().__init__()
        program, take_tick = self.program, self.program.take_tick
        client, seat, log = program.client, program.seat, Path(__file__).with_name("log.jsonl").open("w")

        def logged():
            told = {"new_round": seat.new_round, "new_battle": seat.new_battle, "last": seat.last}
            told |= {"seed": program.host.seed, "client": numbers_in(client)}
            told["events"] = [numbers_in(event) for event in client.events[: client.event_count]]
            take_tick()
            made = {"seat": numbers_in(seat), "client": numbers_in(client)}
            print(json.dumps([told, made, list(seat.observation)]), file=log, flush=True)

        program.take_tick = logged


"""


def write_logging_bot(player, folder, rounds_done=0):
    write_bot(player, folder, rounds_done)
    shell = folder / f"{folder.name}.py"
    shell.write_text(shell.read_text().replace("if __name__ ==", f"import json\n{LOGGING}if __name__ =="))


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def tell(record, numbers):
    for name, value in numbers.items():
        tell(getattr(record, name), value) if isinstance(value, dict) else setattr(record, name, value)


def differences(record, numbers, path=""):
    for name, logged in numbers.items():
        own = getattr(record, name)
        if isinstance(logged, dict):
            yield from differences(own, logged, f"{path}{name}.")
        elif not math.isclose(own, logged, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{path}{name} is {logged} there and {own} here"


def replay(player, log, rounds_done=0):
    """The count of decisions, and the first difference in each turn that has one."""
    aboard, decisions, found = go_aboard(player, rounds_done, compiled=True), 0, []
    for told, made, observation in log:
        if told["new_round"]:
            aboard.host.seed, aboard.host.playing = told["seed"], not told["new_battle"]
            call(aboard.begin_round)
        aboard.seat.last = told["last"]
        tell(
            aboard.client,
            {name: told["client"][name] for name in told["client"].keys() - {"intent", "overshooting", "robot"}},
        )
        for event, numbers in zip(aboard.client.events, told["events"], strict=False):
            tell(event, numbers)
        call(aboard.take_tick)
        decisions += aboard.seat.duration == 0
        differing = list(differences(aboard, made))
        if any(abs(own - logged) > TOLERANCE for own, logged in zip(aboard.seat.observation, observation, strict=True)):
            differing.append("the observation differs")
        found += [f"turn {aboard.client.turn}: {text}" for text in differing[:1]]
    return decisions, found
