"""Checking the simulator against battles recorded on the real server."""

import functools
from pathlib import Path

from qarena.core.random import Rng, uniform
from qarena.games.tanks.royale.recordings.plain_state import identity
from qarena.games.tanks.royale.recordings.reenactment import Reenactment
from qarena.games.tanks.royale.recordings.traces import BotTurn, Data, Ending, Trace, Turn, read_trace
from qarena.games.tanks.verdicts import RoundVerdict, difference_in, first_fault

LUCKY_SEEDS = list({int(4 * uniform(Rng(state=seed))): seed for seed in range(32)}.values())
"""A seed for each of the corners that the sample Corners may draw."""


def verify_trace(path: Path | str) -> RoundVerdict:
    """Replay a trace and compare every turn, event and score. A file that is no whole trace is an InputError.

    The rules are those of the version that recorded it. Where a sample played, ours must give its intents.
    """
    trace = read_trace(Path(path))
    begin = functools.partial(Reenactment, trace.header, _seed_of(trace))
    difference, ties = first_fault(trace.turns, begin, functools.partial(_play, trace))
    version, turns = trace.header.version, len(trace.turns)
    return RoundVerdict(trace.path.name, "Tank Royale", version, turns, difference is None, difference, ties)


def _seed_of(trace: Trace) -> int:
    """A trace does not say what its samples drew. Take the draw that explains most of the first turns."""
    if all(bot.scripted for bot in trace.header.bots):
        return 0

    def turns_explained(seed: int) -> int:
        reenactment, opening = Reenactment(trace.header, seed), trace.turns[:25]
        return next((count for count, turn in enumerate(opening) if _play(trace, reenactment, turn)), len(opening))

    return max(LUCKY_SEEDS, key=turns_explained)


def _play(trace: Trace, reenactment: Reenactment, turn: Turn) -> str | None:
    when = f"round {turn.round}, turn {turn.turn}"
    bots = zip(turn.bots, trace.header.bots, strict=True)
    recorded = {
        "robots": [bot and _as_recorded(bot, entry.scripted) for bot, entry in bots],
        "bullets": turn.bullets,
        "events": sorted(turn.events, key=identity),
        "round_over": turn.ending is not None,
    }
    difference = difference_in(when, recorded, reenactment.play(turn))
    return _compare_ending(when, turn.ending, reenactment) if turn.ending and not difference else difference


def _as_recorded(bot: BotTurn, scripted: bool) -> Data:
    events = bot.events and sorted(bot.events, key=identity)
    intent = None if scripted or bot.intent is None else bot.intent.orders()
    return {"intent": intent, "state": dict(bot.state), "events": events}


def _compare_ending(when: str, ending: Ending, reenactment: Reenactment) -> str | None:
    rows = [{key: value for key, value in row.items() if key not in ("name", "version")} for row in ending.results]
    standings = reenactment.standings
    simulated = {"turns": reenactment.world.turn, "scores": standings.for_bots(), "results": standings.for_observers()}
    return difference_in(when, {"turns": ending.turns, "scores": ending.bots, "results": rows}, simulated)
