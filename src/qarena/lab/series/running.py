"""Playing whatever of a series is missing."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qarena.errors import Interrupted
from qarena.lab.runs.store import write_json
from qarena.lab.series.battles import Battle
from qarena.lab.series.ledger import Ledger
from qarena.lab.series.results import Showing, compared
from qarena.lab.series.schedule import Fixture, Schedule
from qarena.lab.series.venue import Contestant, OnRounds
from qarena.lab.waiting import on_threads
from qarena.lab.watcher import Watcher

BATTLES, SUMMARY = "battles.jsonl", "series.json"


def _usual_folder(player: Contestant) -> Path:
    """Return the folder that all series of a robot share, so that each finds the battles that it needs."""
    return Path("runs", f"{Path(player.name).stem}-series")


def stoppable(watcher: Watcher) -> OnRounds:
    """Return a function that tells the watcher of rounds, and ends the battle if the watcher has stopped."""

    def on_rounds(count: int) -> None:
        if watcher.stop.is_set():
            raise Interrupted
        watcher.advance(count)

    return on_rounds


def run_series(
    versions: Sequence[Contestant], schedule: Schedule, folder: Path | None, threads: int | None, watcher: Watcher
) -> dict[str, Any]:
    """Play the battles that are not in `folder` yet, and return what `qarena play --vs --json` prints."""
    folder = folder or _usual_folder(versions[0])
    ledger, started = Ledger(folder / BATTLES, Battle), time.perf_counter()
    lists = [schedule.fixtures(version) for version in versions]
    # Every pairing gets its first battle early, so that a robot that does not load shows soon.
    wanted = {each.key: each for pairings in lists for pairing in pairings for each in pairing}
    missing = sorted((each for key, each in wanted.items() if key not in ledger.lines), key=lambda each: each.first)
    watcher.begin("Playing", sum(each.rules.rounds for each in missing))

    def play(fixture: Fixture) -> None:
        ledger.add(fixture.play(stoppable(watcher)))

    with watcher.catching_ctrl_c():
        on_threads(play, missing, threads, watcher.stop)
    if watcher.stop.is_set():
        raise Interrupted(f"Stopped. The finished battles are in {folder}; repeat the command to play the rest.")
    first, *others = (
        Showing(schedule, [[(each, ledger.lines[each.key]) for each in pairing] for pairing in pairings])
        for pairings in lists
    )
    summary = {
        "game": schedule.game.name,
        "series": str(folder),
        "melee": schedule.melee,
        "battles": len(wanted),
        "battles_kept": len(wanted) - len(missing),
        "seconds": time.perf_counter() - started,
        **first.summary(),
    }
    for second in others:
        summary |= {"second": second.summary(), "comparison": compared(first, second)}
    write_json(folder / SUMMARY, summary)
    return summary
