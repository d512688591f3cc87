"""A leg: a stretch of training with the same settings and the same past selves."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.random import derive
from qarena.lab.arena.lineup import Lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.snapshot import Snapshot
from qarena.lab.joining import PAST
from qarena.lab.recipes import Recipe
from qarena.lab.runs.values import Values
from qarena.lab.training.pool import Pool
from qarena.lab.training.setup import Setup
from qarena.learn.exploration import NEVER
from qarena.learn.learner import Learner
from qarena.learn.streams import LEG_STREAM


def end_of_leg(recipe: Recipe, first: int) -> int:
    """Return the round after `first` at which the next stage begins or the pool grows."""
    ends = [stage.until for stage in recipe.stages if stage.until > first]
    if every := recipe.pool.every:
        ends.append((first // every + 1) * every)
    return min(ends, default=NEVER)


class Leg:
    """It begins after `first` rounds, with new battles. `setup` is its stage's, and `left` are still to train."""

    def __init__(self, setup: Setup, name: str, learner: Learner, pool: Pool, first: int, left: int, jobs: int) -> None:
        self.first, self._pool = first, pool
        seed = derive(derive(setup.recipe.seed, LEG_STREAM), first) if first else setup.recipe.seed
        self._rota = pool.rota(setup.places_of_past(), seed)
        meetings = list(dict.fromkeys(self._rota))
        selves = [setup.team_of(TaskPlayer(PAST, setup.task, member)) for member in pool.learners]

        def with_past_selves(lineups: Sequence[Lineup]) -> list[Lineup]:
            filled = [list(lineups[meeting.lineup]) for meeting in meetings]
            for lineup, meeting in zip(filled, meetings, strict=True):
                for place, member in meeting.members:
                    lineup[place] = selves[member]
            return list(filled)

        self.arena = arena = setup.arena(name, learner, jobs, left, seed, with_past_selves)
        arena.meet_in_order([meetings.index(meeting) for meeting in self._rota])
        others = (player.learner for player in arena.stages[0].players if isinstance(player, TaskPlayer))
        apart = [array for each in (learner, *others) if each for array in each.arrays.values()]
        records = arena.records() if arena.can_be_restored else []
        self.snapshot = Snapshot(records, [*apart, *learner.experience().values()])

    def begin_battles(self, rounds: int, steps: int) -> None:
        """Let every world begin a battle, in a run that has come so far."""
        record = self.arena.record
        record.rounds, record.steps = rounds, steps
        for world in record.worlds:
            world.rounds = -(-rounds // world.battle_rounds) * world.battle_rounds

    def restore(self, values: Values) -> None:
        """Go on from a checkpoint of this leg."""
        checkpoint = values.checkpoint
        if self.arena.can_be_restored and checkpoint.layout == self.snapshot.layout:
            values.read_snapshot(self.snapshot.parts)
        else:  # a new run, another version's or a real game's: all that is lost is the battle in progress
            self.begin_battles(checkpoint.rounds, checkpoint.steps)

    def stints(self, rounds: int) -> Iterator[NDArray[Any]]:
        """Run as the arena does, and keep the pool's records. The line-ups in the log are those of the setup."""
        lineups = np.array([meeting.lineup for meeting in self._rota])
        for played in self.arena.stints(rounds):
            if self._pool.records:
                self._pool.count(self._rota, played)
            log = played.copy()
            log["lineup"] = lineups[log["lineup"]]
            yield log
