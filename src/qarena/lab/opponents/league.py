"""The league's sparring partners as players."""

import functools
from dataclasses import dataclass

from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.core.settings import validated
from qarena.games import game_named
from qarena.games.game import Game
from qarena.lab.arena.arena import Seated
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.task.files import BUILT_IN, TaskFiles
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.task import Task
from qarena.learn import LearnerSettings, new_learner
from qarena.tasks.league import MEMBERS


@dataclass(frozen=True)
class LeaguePlayer:
    """Its task is read only when it is asked to play."""

    name: str

    @property
    def game(self) -> Game:
        return game_named("tanks")

    @property
    def summary(self) -> str:
        return MEMBERS[self.name].summary

    @functools.cached_property
    def player(self) -> TaskPlayer:
        member = MEMBERS[self.name]
        files = TaskFiles.read(BUILT_IN / member.source)
        task = Task(self.game, validated(TaskSettings, member.settings), files, files.run())
        untrained = new_learner(task.space, LearnerSettings()) if task.space.actions else None
        return TaskPlayer(self.name, task, untrained)

    def sit(self, body: Record, seat: Seat) -> Seated:
        return self.player.sit(body, seat)


def league() -> list[LeaguePlayer]:
    return [LeaguePlayer(name) for name in MEMBERS]
