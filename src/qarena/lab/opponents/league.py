"""The league's sparring partners as players."""

import functools
import importlib
from dataclasses import dataclass

from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.core.settings import validated
from qarena.games.game import Game
from qarena.lab.arena.lineup import Seated
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.task.files import BUILT_IN, TaskFiles
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.task import Task
from qarena.learn import LearnerSettings, new_learner
from qarena.tasks.league import Member


@dataclass(frozen=True)
class LeaguePlayer:
    """A sparring partner in one game. Its task is read only when it is asked to play."""

    name: str
    game: Game
    member: Member

    @property
    def summary(self) -> str:
        return self.member.summary

    @property
    def remembers(self) -> bool:
        return self.player.remembers

    @functools.cached_property
    def player(self) -> TaskPlayer:
        member = self.member
        files = TaskFiles.read(BUILT_IN / member.source)
        task = Task(self.game, validated(TaskSettings, member.settings), files, files.run())
        untrained = new_learner(task.space, LearnerSettings()) if task.space.actions else None
        return TaskPlayer(self.name, task, untrained)

    def sit(self, body: Record, seat: Seat) -> Seated:
        return self.player.sit(body, seat)


def league(game: Game) -> list[LeaguePlayer]:
    """Return the game's sparring partners, if it has any."""
    members = importlib.import_module(game.league).MEMBERS if game.league else {}
    return [LeaguePlayer(name, game, member) for name, member in members.items()]
