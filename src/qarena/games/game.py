"""All that qarena knows of a game: its rules, players, picture and measures. It knows nothing of learning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple

import pydantic

from qarena.core.random import Rng
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.core.settings import Settings
from qarena.games.measures import Measure
from qarena.games.tape import Taping
from qarena.pictures.shapes import Picture, Point

MAX_SEATS = 10
MAX_TALLIES = 8
DRAW = -1


class GameSettings(Settings):
    """The settings under [game] in a recipe. Each game extends them with its own."""

    battle_rounds: int = pydantic.Field(35, ge=1, le=10**9, description="Rounds against one opponent in a row.")

    engine_keys: ClassVar[tuple[str, ...]] = ()
    """The settings that say which real game hosts the rounds, and where. No run passes them on to a later match."""

    @property
    def arena(self) -> str:
        """The "module:class" of the arena in which a real game hosts the rounds, if these settings ask for one."""
        return ""

    @property
    def links_rounds(self) -> bool:
        """Whether the rounds of a battle share something that chance decides, such as a start."""
        return False


class Result(Record):
    """One team's round. A lone player is a team of one."""

    score: float
    tallies: Annotated[list[float], MAX_TALLIES]  # named by Game.tallies


class Status(Record):
    """What the loop and a world tell each other. The loop clears it, and seeds `rng`, before each `reset`."""

    rng: Rng  # for all of the game's own draws
    new_battle: bool  # the round that is being reset starts a battle
    variants: Annotated[list[int], MAX_SEATS]  # per seat: the kind of robot that its player asks for; 0 is the usual
    out: Annotated[list[bool], MAX_SEATS]  # per seat: this robot's round has ended
    over: bool
    truncated: bool  # over only because of a time limit
    # To be filled in by the step that sets `over`.
    winner: int = DRAW  # a team's number
    results: Annotated[list[Result], MAX_SEATS]  # per team


@dataclass(frozen=True)
class Script:
    """A built-in player. `turn(body, memory, seat)` runs for each of its robots at time 0 and after each step.

    Nothing clears `memory`: see `Seat.new_round` and `Seat.new_battle`.
    """

    turn: Callable[[Any, Any, Seat], None]
    memory: type[Record]
    summary: str
    remembers: bool = True
    """Whether earlier rounds of a battle can change how it plays. Intervals then count battles, not rounds."""
    variant: int = 0
    """The kind of robot that it asks for, which the game finds in `Status.variants`."""
    controls: Callable[[Any], Record] = lambda body: body
    """body -> the record that `turn` is given in its place, if the game has a lower level than tasks use."""


class Traces(NamedTuple):
    """How recordings of the real game are recognised and checked."""

    mark: str  # a key that only this game's traces have in their first line
    verifier: str  # "module:function", from a path to a verdict. It is imported on use


class UnseenDistance(NamedTuple):
    """A distance that reads 0 until the robot has seen the thing that it is measured to."""

    sense: str  # where the robot has it
    names: str  # a regular expression for what tasks call a feature that is worked out from it
    least: float  # no real distance is less
    unit: str
    place: Callable[[Any], Point | None]  # body -> where it last saw the thing, if it has


class Movers(NamedTuple):
    """What moves in a game, as it truly is. An environment's global `state()` shows it."""

    find: Callable[[Any, Sequence[Sequence[Record]]], Sequence[Record]]  # (world, its bodies) -> records in the world
    sizes: Mapping[str, float]  # the floats to read from each, with the number that each is divided by


@dataclass(frozen=True)
class Counterpart:
    """The same game in someone else's simulator, in whose terms a trained run can act."""

    name: str
    size: int  # of its observations
    body: type[Record]
    read: Callable[[Any, Sequence[float]], None]
    """(body, observation): make the body sense what the observation says."""
    command: Callable[[Any], Sequence[float]]
    """body -> the action that its commands amount to, with each number from -1 to 1."""


@dataclass(frozen=True)
class Game:
    """A game, as `add_game` takes it.

    `reset`, `step` and the scripts are compiled, so they are written in the same Python as tasks.
    """

    name: str
    settings: type[GameSettings]
    players: range
    """How many teams a round may have. A lone player is a team of one."""
    new_world: Callable[[Any, int], Record]
    """(settings, number of players) -> a record with all of the game's state."""
    bodies: Callable[[Any], Sequence[Sequence[Record]]]
    """world -> for each team, the records inside it through which its robots sense and give commands.
    Seats are numbered in this order."""
    reset: Callable[[Any, Status], None]
    """Compiled: start a round. Nothing may carry over into a new battle."""
    step: Callable[[Any, Status], None]
    """Compiled: carry out the commands, advance one tick, and refresh what the robots sense."""
    picture: Callable[[Any], Picture]
    """world -> an object with a `scene` and a method `frame()`, from which replays are drawn."""
    judged_by: tuple[Measure, ...]
    """What makes one robot better than another. The first measure decides, and the later ones break ties."""
    join: Callable[[Any, Sequence[int]], None] | None = None
    """(new world, the size of each team): join its players into teams, in their order.
    Without it the game decides how many robots a team has, and a lone player drives them all."""
    rules: int = 1
    """The version of its rules, senses and scripts. A run records it, and plays under no other."""
    scripts: Mapping[str, Script] = field(default_factory=dict)
    team_scripts: Mapping[str, Script] = field(default_factory=dict)
    """Further scripts, which are of use only in a team."""
    teams: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Its built-in teams, each with the names of its members."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Further names for its scripts, such as those that they have in a game with the same body."""
    body: type[Record] | None = None
    """The record through which its robots sense and command, if other games use it too, with the same `perceive`."""
    evaluation_rounds: int = 1000
    tallies: tuple[str, ...] = ()
    """What is counted per player and round besides the score, such as wall hits."""
    plotted: tuple[Measure, ...] = ()
    """Further measures that a report draws over the rounds of training."""
    totals: tuple[str, ...] = ()
    """The sums that `qarena play` prints: any of "score", "draws" and the tallies."""
    perceive: Callable[[Any], None] | None = None
    """Compiled, and exported: run on a task's body each turn before the task, to work out handy senses."""
    tell_round: Callable[[Any, int], None] | None = None
    """Compiled, and exported: given a task's body at the start of a round, and the round's number in the battle."""
    events: Mapping[str, int] = field(default_factory=dict)
    """For each handler that a task may define, its `kind` among the first `event_count` of the body's `events`."""
    has_post: bool = False
    """Whether mates can send messages. Its `body` then has an `inbox`, an `outbox`, `heard` and `silence`."""
    counterpart: Counterpart | None = None
    league: str = ""
    """The module whose `MEMBERS` are its sparring partners, which are written as tasks."""
    engine: str = ""
    """The "module:name" of the real game that it simulates, in which robots can train too. It is imported on use."""
    starter: str = ""
    """The path, less .py and .toml, of the task and recipe that `qarena new` copies. It may start in tasks/starters."""
    taping: Taping | None = None
    """How the senses of its `body` are recorded, and played back to a task."""
    traces: Traces | None = None
    unseen_distance: UnseenDistance | None = None
    movers: Movers | None = None

    def world_for(self, settings: GameSettings, sizes: Sequence[int]) -> Record:
        """Return a new world for teams with these numbers of members."""
        if self.join is None:
            return self.new_world(settings, len(sizes))
        world = self.new_world(settings, sum(sizes))
        self.join(world, sizes)
        return world

    def admits(self, other: "Game") -> bool:
        """Return whether a task that was written or trained for `other` can play here."""
        return other.name == self.name or (self.body is not None and other.body is self.body)
