"""Setting up worlds for the loop, and running it in stints short enough to show progress and to stop."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link, call
from qarena.core.random import derive
from qarena.core.records import Buffer, Record, as_array
from qarena.games.game import Game, GameSettings
from qarena.lab.arena import loop
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.lineup import Lineup, Player, Seated, Team, check_lineup, seating, team_sizes
from qarena.lab.arena.room import check_worlds
from qarena.lab.arena.snapshot import Snapshot
from qarena.learn.learner import Learner

STINT_SECONDS = 0.05
LOG_ROUNDS = 2048
ROUND_DTYPE = np.dtype(loop.Round)


@dataclass
class Stage:
    """The Python side of one world."""

    world: loop.World
    state: Record  # the game's own record
    bodies: Sequence[Sequence[Record]]  # by team
    players: Sequence[Player]  # as in world.occupants
    seated: list[Seated] = field(default_factory=list)  # as in world.occupants

    def records(self) -> list[Record]:
        """The records of the game and the players, without those of their learners."""
        return [self.world, self.state, *(seated.memory for seated in self.seated)]


def set_stage(world: loop.World, game: Game, settings: GameSettings, lineups: Sequence[Lineup]) -> Stage:
    state = game.world_for(settings, team_sizes(lineups[0]))
    bodies, first = game.bodies(state), lineups[0][0]
    world.seats, world.battle_rounds = sum(map(len, bodies)), settings.battle_rounds
    world.followed = first.followed if isinstance(first, Team) else 0
    # Line-ups change only between battles, when all is forgotten. So they share a player that has the same body.
    places: list[tuple[Player, Record]] = []
    numbers = []
    for place in (place for lineup in lineups for place in seating(lineup, bodies, is_fixed=game.join is None)):
        if place not in places:
            places.append(place)
        numbers.append(places.index(place))
    world.occupants, world.seating = Buffer[loop.Occupant].of(len(places)), Buffer[int](np.array(numbers, np.int64))
    stage = Stage(world, state, bodies, [player for player, _ in places])
    step = library_kernel(game.step)
    with step.compiling_aside(state, world.status):  # it takes about as long as all the rest
        for occupant, (player, body) in zip(world.occupants, places, strict=True):
            stage.seated.append(player.sit(body, occupant.seat))
            occupant.turn, occupant.variant = stage.seated[-1].turn, stage.seated[-1].variant
        world.reset = library_kernel(game.reset).bind(state, world.status)
    world.step = step.bind(state, world.status)
    return stage


class Arena:
    """Worlds of one game, ready to run. Setting it up compiles whatever is not cached."""

    can_be_restored = True
    """Whether its `records` hold all of the rounds in progress."""

    def __init__(
        self,
        game: Game,
        settings: GameSettings,
        lineups: Sequence[Lineup],
        seed: int,
        worlds: int = 1,
        learner: Learner | None = None,
    ) -> None:
        for lineup in lineups:
            check_lineup(game, lineup)
        self.lineups, self.record = lineups, loop.ArenaState(worlds=Buffer[loop.World].of(worlds))
        first, *others = self.record.worlds
        self.stages = [set_stage(first, game, settings, lineups)]
        if others:
            self.check_room(worlds)
        self.stages += [set_stage(world, game, settings, self._lineups_in(n)) for n, world in enumerate(others, 1)]
        for number, world in enumerate(self.record.worlds):
            world.seed, world.first_lineup = derive(seed, number), number
        self.report = learner and learner.report(self.record.progress)
        if self.report:
            self.record.learning, self.record.report = True, self.report.link()
        self.seconds = 0.0
        """Wall time spent in the loop."""
        self._log = np.zeros(LOG_ROUNDS, ROUND_DTYPE)
        lines: Any = loop.Round
        self._stint = loop.Stint(log=Buffer[loop.Round]((lines * LOG_ROUNDS).from_buffer(self._log)))
        self._run = self._loop()

    def _lineups_in(self, world: int) -> Sequence[Lineup]:
        return self.lineups

    def _loop(self) -> Link:
        return library_kernel(loop.run).bind(self.record, self._stint)

    def meet_in_order(self, lineups: Sequence[int]) -> None:
        """Let the worlds go through the line-ups of these numbers. The log then counts places in this list."""
        for world in self.record.worlds:
            world.seating = Buffer[int](as_array(world.seating).reshape(-1, world.seats)[list(lineups)])

    def check_room(self, worlds: int) -> None:
        """Raise an InputError if so many worlds like its first would not fit in memory."""
        check_worlds(worlds, Snapshot(self.stages[0].records(), ()).size)

    def run(self, rounds: int, steps: int) -> NDArray[Any]:
        """Go on for at most `steps`, or until `rounds` have ended in all. Returns the rounds that ended."""
        self._stint.rounds, self._stint.steps = rounds, self.record.steps + steps
        started = time.perf_counter()
        call(self._run)
        self.seconds += time.perf_counter() - started
        return self._log[: self._stint.logged].copy()

    def stints(self, rounds: int) -> Iterator[NDArray[Any]]:
        """Run until `rounds` have ended in all, pausing often. Yields the rounds that ended since the last pause."""
        steps = 256
        while self.record.rounds < rounds:
            before = self.seconds
            yield self.run(rounds, steps)
            steps = max(1, int(min(8 * steps, 2**24, steps * STINT_SECONDS / max(self.seconds - before, 1e-6))))

    def close(self) -> None:
        """Let go of whatever runs outside this thread."""

    def conduct(self) -> Mapping[str, Conduct]:
        """Return how each robot that a real game runs has behaved, by its name."""
        return {}

    def warn_of_trouble(self) -> None:
        """Tell the user what has gone wrong in a real game."""

    def records(self) -> list[Record]:
        """Every record that the loop changes."""
        found: list[Record] = [self.record, *(self.report.all_records() if self.report else ())]
        for stage in self.stages:
            found += stage.records()
            found += [record for each in stage.seated if each.decision for record in each.decision.all_records()]
        return found
