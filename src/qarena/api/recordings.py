"""The verbs that record what a robot senses, and that run a task over it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qarena.api.arguments import Settings, check_apart, checked_count, listed_opponents
from qarena.errors import InputError, explaining_files
from qarena.lab.opponents.lookup import Who, named_settings
from qarena.lab.watcher import Watcher

if TYPE_CHECKING:
    from qarena.lab.recordings.playback import Findings


@explaining_files()
def record(
    player: Who,
    *,
    vs: Who | Sequence[Who],
    out: str | Path = "recordings",
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    settings: Settings | None = None,
    trust_robots: bool = False,
    jobs: int | None = None,
    watcher: Watcher | None = None,
) -> list[Path]:
    """Play duels, keep what `player` senses in them, and return the files: one in `out` for each battle.

    The opponents are named as in training, so they may be real robots. Each is met for `rounds`, or for one battle.
    """
    from qarena.lab.recordings import recorder, requests

    check_apart("record", [player])
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    asked = named_settings(settings, rounds, seed, game=game)
    rules, lineups = requests.duels(player, listed_opponents(vs), asked, trust_robots)
    game_settings = rules.game_and_settings()[1]
    return recorder.record(
        game_settings, lineups, rules.rounds, rules.seed, Path(out), checked_count("jobs", jobs), watcher
    )


@explaining_files()
def run_over(
    task: Who,
    *recordings: str | Path,
    each_turn: Sequence[str] = (),
    each_battle: Sequence[str] = (),
    settings: Settings | None = None,
    debug: bool = False,
) -> "Findings":
    """Run a task over recordings, or folders of them, and return what it saw and worked out.

    `task` is a run, a task's .py file or a recipe. It senses what the recorded robot sensed, and its commands change
    nothing. `each_turn` and `each_battle` name fields to keep after each, such as "robot.enemy.x" or "battle.hits".
    """
    from qarena.lab.recordings import file, playback, requests

    check_apart("run_over", [task, *recordings])
    if not recordings:
        raise InputError("Name the recordings after the task, as in run_over('mine.py', 'recordings').")
    paths = [path for each in recordings for path in file.recordings_at(Path(each))]
    turn_fields, battle_fields = ([names] if isinstance(names, str) else names for names in (each_turn, each_battle))
    player_for = partial(requests.listener, task, named_settings(settings), debug)
    return playback.run_over(player_for, paths, turn_fields, battle_fields)
