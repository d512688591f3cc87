"""An arena whose worlds learn in shards, on several cores."""

import itertools
from collections.abc import Callable, Sequence

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link, call
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.definitions import Nothing
from qarena.games.game import Game, GameSettings
from qarena.lab.arena import cycles, loop
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.lineup import Lineup
from qarena.learn.crew import Crew
from qarena.learn.learner import Learner, Mode
from qarena.learn.procedures import Procedure, calling
from qarena.learn.shards import Merger


class _Exchange(Record):
    question: Link
    decision: Link


def _ask_or_decide(exchange: _Exchange, seat: Seat) -> None:
    was_waiting = seat.waiting
    if not was_waiting:
        call(exchange.question)
    if was_waiting or not seat.waiting:
        call(exchange.decision)


class _ShardsLearner(Learner):
    """This stands in for a learner in the seats of one shard."""

    def __init__(self, learner: Learner, merger: Merger, shard: int) -> None:
        super().__init__(learner.space, learner.settings, learner.seed)
        self._learner, self._merger, self._shard = learner, merger, shard
        self._members: dict[int, Learner] = {}

    def member(self, number: int) -> Learner:
        made = _ShardsLearner(self._learner.member(number), self._merger.member(number), self._shard)
        return self._members.setdefault(number, made)  # line-ups share a seat if its player is the same

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        return self.decision_beside(Nothing(), seat, mode)

    def decision_beside(self, mind: Record, seat: Seat, mode: Mode) -> Procedure:
        decision = self._merger.decision_beside(mind, self._shard, seat)
        if (question := self._merger.question(self._shard, seat)) is None:
            return decision
        exchange = _Exchange(question=question.link(), decision=decision.link())
        return calling([question, decision], _ask_or_decide, exchange, seat)


class ShardedArena(Arena):
    """`lineups_with` gives the line-ups in which a learner has its seats. No result depends on `jobs`."""

    def __init__(
        self,
        game: Game,
        settings: GameSettings,
        lineups_with: Callable[[Learner], Sequence[Lineup]],
        seed: int,
        worlds: int,
        learner: Learner,
        merger: Merger,
        shards: int,
        jobs: int,
    ) -> None:
        bounds = list(itertools.pairwise(number * worlds // shards for number in range(shards + 1)))
        each = [lineups_with(_ShardsLearner(learner, merger, number)) for number in range(shards)]
        self._lineups = [lineups for lineups, bound in zip(each, bounds, strict=True) for _ in range(*bound)]
        self._cycle = cycles.Cycle(shards=Buffer[cycles.Shard].of(shards))
        super().__init__(game, settings, each[0], seed, worlds, learner)
        self.record.learning = False  # it reports after a merge, and not at the end of a round
        self._merger, self._crew = merger, Crew(jobs)
        self._procedures = [merger.between_passes(number) for number in range(shards)]
        for shard, (first, stop), procedure in zip(self._cycle.shards, bounds, self._procedures, strict=True):
            shard.first, shard.stop, shard.between_passes = first, stop, procedure.link()
            shard.passes, shard.ticks, shard.rounds = merger.passes, merger.ticks, merger.rounds
            shard.log = Buffer[loop.Round].of((stop - first) * merger.passes * merger.rounds)
        self._procedures.append(merger.merge(self._crew))
        self._cycle.merge = self._procedures[-1].link()
        acts = [library_kernel(cycles.act).bind(self.record, shard) for shard in self._cycle.shards]
        self._cycle.act = self._crew.together(acts)

    def _lineups_in(self, world: int) -> Sequence[Lineup]:
        return self._lineups[world]

    def _loop(self) -> Link:
        return library_kernel(cycles.run).bind(self.record, self._cycle, self._stint)

    def close(self) -> None:
        """End the threads."""
        self._crew.close()

    def records(self) -> list[Record]:
        """Every record that the loop changes."""
        own = (record for procedure in self._procedures for record in procedure.all_records())
        return [*super().records(), self._cycle, *own]
