"""Checking the simulator against rounds recorded in the real engine."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.games.tanks.classic.recordings.plain_state import Data, scores_of
from qarena.games.tanks.classic.recordings.reenactment import Reenactment
from qarena.games.tanks.classic.recordings.traces import Trace, Turn, read_trace
from qarena.games.tanks.classic.versions import nearest_known, strangeness

TOLERANCE = 1e-9
MAX_TIES = 100


@dataclass(frozen=True)
class RoundVerdict:
    """How the replay of one recorded round came out."""

    name: str
    version: str  # of the engine that recorded it
    turns: int
    ok: bool
    difference: str | None  # the first one: its turn, robot and field, and both values
    ties: int  # turns that came out otherwise only because of rounding in earlier ones

    def __str__(self) -> str:
        if self.difference:
            return f"{self.name} (Robocode {self.version}): {self.difference}"
        ties = {0: "", 1: ", 1 last-bit tie"}.get(self.ties, f", {self.ties} last-bit ties")
        return f"{self.name} (Robocode {self.version}): {self.turns:,} turns{ties}"


def verify_trace(path: Path | str) -> RoundVerdict:
    """Replay a trace and compare every turn, event and score. A file that is no whole trace is an InputError.

    The rules are those of the version that recorded it.

    Java rounds a few functions differently, and Robocode compares some numbers exactly, so a turn can go
    another way though all before it agreed. It counts as a tie only if it does come out as recorded once
    each earlier turn, checked as ever, has been given its recorded last bits. No number goes unchecked.
    """
    trace = read_trace(Path(path))
    name, version, reenactment, ties = trace.path.name, trace.header.engine, Reenactment(trace), 0
    if problem := strangeness(version):
        warnings.warn(f"{problem}. Its rounds are replayed by the rules of {nearest_known(version)}.", stacklevel=1)
    for turn in trace.turns:
        if difference := _play(trace, reenactment, turn):
            reenactment = Reenactment(trace)
            if ties == MAX_TIES or not _matches_bit_by_bit(trace, reenactment, turn.turn):
                return RoundVerdict(name, version, len(trace.turns), False, difference, ties)
            ties += 1
    difference = _compare_ending(trace, reenactment)
    return RoundVerdict(name, version, len(trace.turns), difference is None, difference, ties)


def _matches_bit_by_bit(trace: Trace, reenactment: Reenactment, turns: int) -> bool:
    for turn in trace.turns[:turns]:
        if _play(trace, reenactment, turn):
            return False
        reenactment.adopt(turn)
    return True


def _play(trace: Trace, reenactment: Reenactment, turn: Turn) -> str | None:
    recorded = {
        "robots": [
            robot and {"intent": robot.intent, "state": robot.state, "events": robot.events} for robot in turn.robots
        ],
        "bullets": turn.bullets,
        "bullet_order": sorted(turn.bullet_order),
        "idle_turns": turn.idle_turns,
        "idle_energy": turn.idle_energy,
        "round_over": turn is trace.turns[-1],
    }
    return _compare(turn.turn, recorded, reenactment.play(turn))


def _compare_ending(trace: Trace, reenactment: Reenactment) -> str | None:
    recorded = {"round_over": True, "turns": trace.ending.turns, "scores": trace.ending.scores}
    scores = [scores_of(tank.score) for tank in reenactment.tanks]
    simulated = {"round_over": reenactment.status.over, "turns": reenactment.world.time, "scores": scores}
    return _compare(reenactment.world.time, recorded, simulated)


def _compare(turn: int, recorded: Data, simulated: Data) -> str | None:
    found = _first_difference(recorded, simulated)
    if found is None:
        return None
    path, theirs, ours = found
    places = [f"turn {turn}"]
    if path[0] in ("robots", "scores"):
        places.append(f"robot {path.pop(1)}")
    places.append(".".join(map(str, path)).removeprefix("robots."))
    return f"{', '.join(places)}: recorded {theirs!r}, simulated {ours!r}"


def _first_difference(recorded: Any, simulated: Any) -> tuple[list[Any], Any, Any] | None:
    """The path to it, and both values. Whatever one side lacks is None."""
    if recorded == simulated:
        return None
    if isinstance(recorded, list) and isinstance(simulated, list):
        recorded, simulated = dict(enumerate(recorded)), dict(enumerate(simulated))
    if isinstance(recorded, dict) and isinstance(simulated, dict):
        for key in simulated | recorded:
            if found := _first_difference(recorded.get(key), simulated.get(key)):
                return [key, *found[0]], found[1], found[2]
        return None
    is_number = isinstance(simulated, float) and isinstance(recorded, int | float)
    if is_number and simulated - TOLERANCE <= recorded <= simulated + TOLERANCE:
        return None
    return [], recorded, simulated
