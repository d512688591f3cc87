"""Opponents that only a real game can run, and what its engine must give so that a seat can be driven from here."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Game, Status
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.lineup import Lineup, Player, Seated


class Connection(Protocol):
    """One world's way into a real game, where its body is the first robot of each battle.

    The links are compiled, and never wait. The methods wait for the game, and touch no learner. They raise InputError
    for a robot that the game does not load, and any other QarenaError when the game has failed.
    """

    enter: Link
    """Makes the body sense the start of a round, after `begin_round`."""
    order: Link
    """Takes the body's commands, before `exchange`."""
    sense: Link
    """Makes the body sense a turn, after `exchange`."""

    def begin_battle(self, others: Sequence["RealRobot"], rounds: int, seed: int) -> None:
        """Start a battle."""

    def begin_round(self) -> None:
        """Wait for the next round to start."""

    def exchange(self) -> None:
        """Have the game play one turn. If that decides the round, fill in the status."""

    def round_length(self) -> int:
        """Return the turns of the round that has just been decided. An exchange may have covered several."""

    def end_battle(self) -> Sequence[Conduct]:
        """Leave the battle in whatever state it is, and return how each of the others behaved. This never fails."""


@dataclass(frozen=True)
class Sparring:
    """How robots learn in one real game."""

    robots_at: Callable[[Path], list["RealRobot"]]
    """It returns the game's robots that a path stands for, which may be none."""
    counterpart: Callable[[Player], "RealRobot"]
    """It returns the real robot that one of the simulator's players copies, or refuses the player."""
    check: Callable[[Sequence["RealRobot"], Any], None]
    """Given the others in a battle and the game's settings, it refuses what cannot be played on this machine."""
    connect: Callable[[Any, Status, Any], Connection]
    """Given a body, its world's status and the game's settings, it returns their connection. Nothing starts yet."""


class _Absent(Record):
    unused: bool


def _stand_by(seat: Seat) -> None:
    pass


@dataclass(frozen=True, eq=False)
class RealRobot:
    """A robot of a real game. It is held in memory, so that changing its files changes no work in progress."""

    name: str
    game: Game
    sparring: Sparring
    known_as: str
    """What its own game calls it."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """One file, or those of one folder, by their paths. A robot that comes with the game has none."""
    is_trusted: bool = False
    """Whether the user lets it run where nothing confines it."""
    remembers = True

    def sit(self, body: Record, seat: Seat) -> Seated:
        """Fill a seat and do nothing, since the real game runs this robot."""
        return Seated(library_kernel(_stand_by).bind(seat), _Absent())

    @property
    def top(self) -> str:
        """The name of its file or its folder."""
        return next(iter(self.files)).partition("/")[0]

    def identity(self) -> str:
        """Return a text that differs between two robots if their files do."""
        digests = [(path, hashlib.sha256(content).hexdigest()) for path, content in sorted(self.files.items())]
        return repr((self.name, digests))


def real_robots_in(lineup: Lineup) -> list[RealRobot]:
    """Return the players of a line-up that a real game runs: either none, or all but the first."""
    return [player for player in lineup if isinstance(player, RealRobot)]
