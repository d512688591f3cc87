"""Who plays a round. A line-up is a list of teams, and a lone player stands for a team of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from qarena.core.links import Link
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.games.game import MAX_SEATS, Game
from qarena.learn.procedures import Procedure


class Seated(NamedTuple):
    """A player in one seat."""

    turn: Link
    memory: Record  # all that the player keeps for this seat
    decision: Procedure | None = None
    variant: int = 0  # see `Status.variants`


class Player(Protocol):
    """Whatever can take a seat."""

    @property
    def name(self) -> str:
        """What results call it."""

    @property
    def game(self) -> Game:
        """The game that it plays."""

    @property
    def remembers(self) -> bool:
        """Whether earlier rounds of a battle can change how it plays."""

    def sit(self, body: Record, seat: Seat) -> Seated:
        """Take a seat, with fresh memory."""


@dataclass(frozen=True)
class Team:
    """Players that win and score together."""

    name: str
    members: tuple[Player, ...]
    followed: int = 0
    """The member whose rewards the history of a run shows."""

    @property
    def game(self) -> Game:
        """The game of its first member. `check_lineup` makes sure that the others play it too."""
        return self.members[0].game

    @property
    def remembers(self) -> bool:
        """Whether earlier rounds of a battle can change how any member plays."""
        return any(member.remembers for member in self.members)


Side = Player | Team
Lineup = Sequence[Side]


def members(side: Side) -> tuple[Player, ...]:
    """Return the players of a team, or the lone player."""
    return side.members if isinstance(side, Team) else (side,)


def players_in(lineup: Lineup) -> list[Player]:
    """Return the members of each team in turn."""
    return [player for side in lineup for player in members(side)]


def team_sizes(lineup: Lineup) -> list[int]:
    """Return how many members each team has."""
    return [len(members(side)) for side in lineup]


def check_lineup(game: Game, lineup: Lineup) -> None:
    """Refuse a player of another game, and more or fewer players than a round can have."""
    players = players_in(lineup)
    if stranger := next((player for player in players if player.game.name != game.name), None):
        raise InputError(f"{stranger.name} plays {stranger.game.name}, so it cannot join a game of {game.name}.")
    if len(lineup) not in game.players:
        fewest, most = game.players[0], game.players[-1]
        allowed = f"{fewest} to {most} players" if fewest < most else f"{most} player{'s' * (most > 1)}"
        note = " A team counts as one." if len(players) > len(lineup) else ""
        raise InputError(f"A round of {game.name} takes {allowed}, not {len(lineup)}.{note}")
    if len(players) > MAX_SEATS:
        raise InputError(f"These teams have {len(players)} members in all, and the field has room for {MAX_SEATS}.")


def seating(lineup: Lineup, bodies: Sequence[Sequence[Record]], is_fixed: bool) -> list[tuple[Player, Record]]:
    """Give each body its player. Where the size of a team `is_fixed` by the game, a lone player fills it."""
    places: list[tuple[Player, Record]] = []
    for side, team in zip(lineup, bodies, strict=True):
        players = members(side)
        if is_fixed and len(players) == 1:
            players *= len(team)
        if len(players) != len(team):
            cause = f"a team in this game of {side.game.name} has {len(team)}"
            if not is_fixed:
                cause = f"the first opponent has {len(team)}. Opponents that are met in turn must be of one size"
            raise InputError(f"The number of robots in {side.name} is {len(players)}, but {cause}.")
        places += zip(players, team, strict=True)
    return places
