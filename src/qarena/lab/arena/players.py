"""The two kinds of player: a game's own script, and a task with its learner."""

import copy
from dataclasses import dataclass, replace

from qarena.compiler.kernels import library_kernel
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Game, Script
from qarena.games.post import DROID
from qarena.lab.arena.lineup import Seated
from qarena.lab.task.task import Task
from qarena.learn.learner import Learner, Mode


@dataclass(frozen=True)
class ScriptPlayer:
    name: str
    game: Game
    script: Script

    @property
    def summary(self) -> str:
        return self.script.summary

    @property
    def remembers(self) -> bool:
        return self.script.remembers

    @property
    def is_droid(self) -> bool:
        """Whether it asks for a robot without a radar."""
        return self.script.variant == DROID

    def sit(self, body: Record, seat: Seat) -> Seated:
        memory = self.script.memory()
        turn = library_kernel(self.script.turn).bind(self.script.controls(body), memory, seat)
        return Seated(turn, memory, variant=self.script.variant)


@dataclass(frozen=True)
class TaskPlayer:
    name: str
    task: Task
    learner: Learner | None = None
    """None for a task that never decides, or one whose `seat.decide` the caller sets."""
    mode: Mode = Mode.GREEDY
    member: int = 0
    """Its number among the members of its team that follow this task."""

    @property
    def game(self) -> Game:
        return self.task.game

    @property
    def remembers(self) -> bool:
        return self.task.remembers

    @property
    def is_droid(self) -> bool:
        """Whether its task asks for a robot without a radar in this member's place."""
        return self.task.droids[min(self.member, len(self.task.droids) - 1)]

    def as_member(self, number: int) -> "TaskPlayer":
        """Return the member of this number in a team that follows the task, with its own learner if it has one."""
        return replace(self, learner=self.learner and self.learner.member(number), member=number)

    def joining(self, game: Game) -> "TaskPlayer":
        """Return this player in `game`, if that has the same body as its own. Otherwise it stays as it is."""
        if game is self.game or not game.admits(self.game):
            return self
        task = copy.copy(self.task)
        task.game = game
        return replace(self, task=task)

    def sit(self, body: Record, seat: Seat) -> Seated:
        mind = self.task.new_mind()
        turn = self.task.kernel.bind(body, mind, seat)
        decision = self.learner.decision_beside(mind, seat, self.mode) if self.learner else None
        if decision:
            seat.decide = decision.link(self.task.kernel.interpreted)
        return Seated(turn, mind, decision, DROID if self.is_droid else 0)
