"""Checking the simulator against rounds recorded in the real engine."""

import functools
import warnings
from pathlib import Path

from qarena.games.tanks.classic.recordings.plain_state import Data, scores_of
from qarena.games.tanks.classic.recordings.reenactment import Reenactment
from qarena.games.tanks.classic.recordings.traces import Trace, Turn, read_trace
from qarena.games.tanks.classic.versions import nearest_known, strangeness
from qarena.games.tanks.verdicts import RoundVerdict, difference_in, first_fault


def verify_trace(path: Path | str) -> RoundVerdict:
    """Replay a trace and compare every turn, event and score. A file that is no whole trace is an InputError.

    The rules are those of the version that recorded it.
    """
    trace = read_trace(Path(path))
    version = trace.header.engine
    if problem := strangeness(version):
        warnings.warn(f"{problem}. Its rounds are replayed by the rules of {nearest_known(version)}.", stacklevel=1)
    difference, ties = first_fault(trace.turns, lambda: Reenactment(trace), functools.partial(_play, trace))
    return RoundVerdict(trace.path.name, "Robocode", version, len(trace.turns), difference is None, difference, ties)


def _play(trace: Trace, reenactment: Reenactment, turn: Turn) -> str | None:
    recorded = {
        "robots": [
            robot and {key: getattr(robot, key) for key in ("intent", "state", "events", "messages")}
            for robot in turn.robots
        ],
        "bullets": turn.bullets,
        "bullet_order": sorted(turn.bullet_order),
        "idle_turns": turn.idle_turns,
        "idle_energy": turn.idle_energy,
        "round_over": turn is trace.turns[-1],
    }
    difference = _compare(turn.turn, recorded, reenactment.play(turn))
    return _compare_ending(trace, reenactment) if difference is None and turn is trace.turns[-1] else difference


def _compare_ending(trace: Trace, reenactment: Reenactment) -> str | None:
    recorded = {"round_over": True, "turns": trace.ending.turns, "scores": trace.ending.scores}
    scores = [scores_of(tank.score) for tank in reenactment.tanks]
    simulated = {"round_over": reenactment.status.over, "turns": reenactment.world.time, "scores": scores}
    return _compare(reenactment.world.time, recorded, simulated)


def _compare(turn: int, recorded: Data, simulated: Data) -> str | None:
    return difference_in(f"turn {turn}", recorded, simulated)
