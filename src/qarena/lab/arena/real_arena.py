"""An arena in which some line-ups have real robots. Each world has a thread, so that all engines run at once."""

import pkgutil
import threading
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.errors import InputError
from qarena.games.game import Game, GameSettings
from qarena.lab.arena import loop
from qarena.lab.arena.arena import ROUND_DTYPE, STINT_SECONDS, Arena
from qarena.lab.arena.bout import Bout, Card
from qarena.lab.arena.conduct import Conduct, faults_of
from qarena.lab.arena.lineup import Lineup
from qarena.lab.arena.real_robots import real_robots_in
from qarena.lab.engine_pool import keep_to_one_core
from qarena.learn.learner import Learner

MAX_ENGINES = 32
"""Each takes a few hundred MB, and one learner could not keep more of them busy."""


def arena_for(
    game: Game,
    settings: GameSettings,
    lineups: Sequence[Lineup],
    seed: int,
    worlds: int = 1,
    learner: Learner | None = None,
) -> Arena:
    """Return the kind of arena that can play these line-ups. Close it after use."""
    kind = RealArena if any(map(real_robots_in, lineups)) else Arena
    if settings.arena:
        kind = pkgutil.resolve_name(settings.arena)
    return kind(game, settings, lineups, seed, worlds, learner)


def play_round(arena: loop.ArenaState, world: loop.World, line: loop.Round) -> None:
    """Play a whole round in one world, and describe it in `line`."""
    loop.begin_round(world, arena.rounds)
    while world.running:
        loop.tick(world)
    loop.log_round(arena, world, line)


class RealArena(Arena):
    """Its worlds go at the pace of their engines, so the order of their turns is left to chance."""

    can_be_restored = False

    def __init__(
        self,
        game: Game,
        settings: GameSettings,
        lineups: Sequence[Lineup],
        seed: int,
        worlds: int = 1,
        learner: Learner | None = None,
    ) -> None:
        if worlds > MAX_ENGINES:
            raise InputError(f"Against real robots each world has an engine, and the limit is {MAX_ENGINES} of them.")
        super().__init__(game, settings, lineups, seed, worlds, learner)
        self._card = Card(lineups)
        self._bouts = [Bout(stage, game, settings, self._card) for stage in self.stages]
        for number, bout in enumerate(self._bouts):
            bout.world.first_lineup = number * len(lineups) // worlds  # so that a short run meets much of a large pool
        self._lines: list[bytes] = []
        self._rounds_to_begin = 0
        self._errors: list[BaseException] = []

    def stints(self, rounds: int) -> Iterator[NDArray[Any]]:
        """Run until `rounds` have ended in all. While the caller has a stint's rounds, every world waits."""
        card, self._rounds_to_begin = self._card, rounds - self.record.rounds
        card.is_stopping, self._errors = False, []
        threads = [threading.Thread(target=self._work, args=(bout,), daemon=True) for bout in self._bouts]
        try:
            for thread in threads:
                thread.start()
            while self.record.rounds < rounds and not self._errors:
                started = time.perf_counter()
                card.turn.release()
                try:
                    time.sleep(STINT_SECONDS)
                finally:
                    card.turn.acquire()
                self.seconds += time.perf_counter() - started
                lines, self._lines = self._lines, []
                yield np.frombuffer(b"".join(lines), ROUND_DTYPE)
        finally:
            card.is_stopping = True
            card.turn.release()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()
            card.turn.acquire()
        if self._errors:
            raise self._errors[0]

    def _work(self, bout: Bout) -> None:
        card = self._card
        line: Any = loop.Round()
        keep_to_one_core(self._bouts.index(bout), len(self._bouts))
        with card.turn:
            try:
                play = library_kernel(play_round).bind(self.record, bout.world, line)
                while self._rounds_to_begin > 0 and not card.is_stopping:
                    self._rounds_to_begin -= 1
                    call(play)
                    if bout.relay.is_lost or card.is_stopping:
                        self._rounds_to_begin += 1
                    else:
                        self._lines.append(bytes(line))
                        self.record.rounds += 1
                        self.record.steps += line.length
            except BaseException as error:
                self._errors.append(error)
                card.is_stopping = True

    def close(self) -> None:
        """Give back the engines."""
        for bout in self._bouts:
            bout.leave()

    def conduct(self) -> dict[str, Conduct]:
        """Return how each real robot has behaved, in the battles that have ended."""
        return dict(self._card.conduct)

    def warn_of_trouble(self) -> None:
        """Name each robot that has misbehaved, was left out, or was playing when an engine failed."""
        card = self._card
        notes = [faults_of(name, conduct) for name, conduct in card.conduct.items() if conduct != Conduct()]
        causes = dict(card.restarts)
        for lineup, count in Counter(lineup for lineup, _ in card.restarts).items():
            notes.append(
                f"Against {card.names(lineup)}, the engine failed and was started again ({count:,} in all). "
                f"Only the round in progress was lost. {causes[lineup]}"
            )
        if len(card.left_out) < len(card.others):
            notes += [f"{card.names(lineup)} was left out. {cause}" for lineup, cause in card.left_out.items()]
        for note in notes:
            warnings.warn(note, stacklevel=1)
