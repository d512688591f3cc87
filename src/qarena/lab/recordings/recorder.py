"""Playing battles, and keeping what the first player senses in each."""

import math
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count, repeat
from pathlib import Path

import numpy as np

from qarena.compiler.kernels import Kernel, library_kernel
from qarena.core.links import call
from qarena.core.machine import cores
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.errors import InputError, Interrupted
from qarena.files.disk import check_outside_runs, write_for_user
from qarena.games.game import Game, GameSettings
from qarena.games.tape import Tape
from qarena.lab.arena.lineup import Lineup, Player, Seated, members
from qarena.lab.arena.real_arena import MAX_ENGINES, arena_for
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.recordings.file import FORMAT, MAX_BYTES, SUFFIX, About, Recording, taping_of
from qarena.lab.waiting import on_threads
from qarena.lab.watcher import Watcher

MAX_BATTLES = 100_000
LONGEST_NAME = 80


class _Battle:
    """The rounds of one battle so far. A round counts only when it has ended."""

    def __init__(self) -> None:
        self.turns, self.events = bytearray(), bytearray()
        self.lengths: list[int] = []
        self.whole = (0, 0)  # the bytes of the rounds that have ended

    def forget_unfinished(self) -> None:
        del self.turns[self.whole[0] :], self.events[self.whole[1] :]


@dataclass(frozen=True)
class _Taped:
    """A player whose senses are written down before each of its turns."""

    player: Player
    battles: list[_Battle]

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def game(self) -> Game:
        return self.player.game

    @property
    def remembers(self) -> bool:
        return self.player.remembers

    def sit(self, body: Record, seat: Seat) -> Seated:
        seated, taping = self.player.sit(body, seat), taping_of(self.game)
        row, rows = np.zeros(taping.turn_numbers), np.zeros(taping.most_events * taping.event_numbers)
        turns, events = Tape(numbers=Buffer[float](row)), Tape(numbers=Buffer[float](rows))
        write = library_kernel(taping.write).bind(body, turns, events)

        def turn() -> None:
            if seat.new_battle:
                self.battles.append(_Battle())
            battle, turns.at, events.at = self.battles[-1], 0, 0
            call(write)
            battle.turns += row.data
            battle.events += rows[: events.at].data
            if len(battle.turns) + len(battle.events) > MAX_BYTES:
                raise InputError(f"A battle's senses may take {MAX_BYTES:,} bytes. Set game.battle_rounds lower.")
            if seat.last:
                battle.lengths.append((len(battle.turns) - battle.whole[0]) // row.nbytes)
                battle.whole = len(battle.turns), len(battle.events)
            call(seated.turn)

        return seated._replace(turn=Kernel(turn, interpreted=True).bind())


def record(
    settings: GameSettings,
    lineups: Sequence[Lineup],
    rounds: int,
    seed: int,
    folder: Path,
    jobs: int | None,
    watcher: Watcher,
) -> list[Path]:
    """Play `rounds` with each line-up, and write a file for each battle. No file that is there already changes.

    A battle's luck follows from the seed and the number in its file's name, so recording again adds new battles.
    """
    game = lineups[0][0].game
    taping_of(game)
    if (battles := len(lineups) * math.ceil(rounds / settings.battle_rounds)) > MAX_BATTLES:
        raise InputError(f"That would record {battles:,} battles, and the limit is {MAX_BATTLES:,}.")
    check_outside_runs(folder / f"*{SUFFIX}")
    folder.mkdir(parents=True, exist_ok=True)
    names = _Names(folder)
    sizes = [min(settings.battle_rounds, rounds - first) for first in range(0, rounds, settings.battle_rounds)]
    work = [(lineup, size, names.take(lineup)) for size in sizes for lineup in lineups]

    written: dict[int, list[Path]] = {}

    def play(place: int) -> None:
        lineup, size, number = work[place]
        battles = _play(settings, lineup, size, seed, number, watcher)
        numbers = chain([number], map(names.take, repeat(lineup)))  # a failed engine splits a battle
        written[place] = [_write(each, lineup, names.path(lineup, next(numbers))) for each in battles if each.lengths]

    watcher.begin("Recording", rounds * len(lineups))
    with watcher.catching_ctrl_c(), keeping_engines_warm():
        on_threads(play, range(len(work)), min(jobs or cores(), MAX_ENGINES), watcher.stop)
    if watcher.stop.is_set():
        raise Interrupted(f"Stopped. The rounds that had ended are in {folder}.")
    return [path for place in sorted(written) for path in written[place]]


def _play(settings: GameSettings, lineup: Lineup, size: int, seed: int, number: int, watcher: Watcher) -> list[_Battle]:
    taped = _Taped(members(lineup[0])[0], [])
    with closing(arena_for(taped.game, settings, [[taped, *lineup[1:]]], seed)) as arena:
        arena.record.worlds[0].rounds = (number - 1) * settings.battle_rounds
        for log in arena.stints(size):
            watcher.advance(len(log))
            if watcher.stop.is_set():
                break
    arena.warn_of_trouble()
    return taped.battles


def _write(battle: _Battle, lineup: Lineup, path: Path) -> Path:
    game = lineup[0].game
    battle.forget_unfinished()
    about = About(format=FORMAT, game=game.name, players=[player.name for player in lineup], turns=battle.lengths)
    turns = np.frombuffer(battle.turns).reshape(-1, taping_of(game).turn_numbers)
    events = np.frombuffer(battle.events).reshape(-1, taping_of(game).event_numbers)
    with write_for_user(path) as file:
        file.write(Recording(about, turns, events).packed())
    return path


class _Names:
    """It gives each battle a number that no file in the folder has for the same opponents."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._taken = {path.name.lower() for path in folder.iterdir()}
        self._numbers: dict[str, Iterator[int]] = {}

    def path(self, lineup: Lineup, number: int) -> Path:
        stem = "+".join(re.sub(r"[^\w.]+", "-", player.name.removesuffix(".jar")) for player in lineup[1:])
        return self._folder / f"{stem.lstrip('.')[:LONGEST_NAME]}-{number:04}{SUFFIX}"

    def take(self, lineup: Lineup) -> int:
        with self._lock:
            numbers = self._numbers.setdefault(self.path(lineup, 0).name.lower(), count(1))
            return next(number for number in numbers if self.path(lineup, number).name.lower() not in self._taken)
