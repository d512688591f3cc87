"""A drill: a short round under the match's referee, from a start that the user describes."""

import math
from typing import Annotated, Literal, Self

import pydantic

from qarena.core.settings import Settings
from qarena.errors import InputError
from qarena.games.soccer.field import FIELDS, Field, is_on_field
from qarena.games.soccer.physics.pitch import BALL, NOBODY
from qarena.games.soccer.placement import SCATTER_MARGIN, TEAMS, Interval, Start, Zone, body_name
from qarena.games.soccer.robot import CALLS
from qarena.games.soccer.rules.match import Match, refereed
from qarena.games.soccer.settings import PitchSettings, Span, ends, within

Coordinate = Annotated[Span, within(-2, 2)]
Heading = Annotated[Span, within(-math.tau, math.tau)]


def _interval(span: Span) -> Interval:
    low, high = ends(span)
    return Interval(low=low, high=high)


class Place(Settings):
    """Where a body starts. Each value is a number or a range, and what is left out is drawn from all that there is."""

    x: Coordinate | None = None
    y: Coordinate | None = None
    heading: Heading = (-math.pi, math.pi)

    def zone(self, field: Field) -> Zone:
        """Return its ranges on this field."""
        most_x, most_y = field.half_length - SCATTER_MARGIN, field.half_width - SCATTER_MARGIN
        x, y = (-most_x, most_x) if self.x is None else self.x, (-most_y, most_y) if self.y is None else self.y
        return Zone(given=True, x=_interval(x), y=_interval(y), heading=_interval(self.heading))


class BallPlace(Place):
    """The ball may also roll: along its `heading`, or at the point `towards`."""

    speed: Annotated[Span, within(0, 3)] = 0.0
    towards: tuple[Coordinate, Coordinate] | None = None


def _team(colour: str) -> str:
    return f"The {colour} robots that take part, each with its x, y and heading. Left out, all have the call's places."


class DrillSettings(PitchSettings):
    """The settings of the game `drill`."""

    seconds: float = pydantic.Field(10.0, ge=0.1, le=3600, description="Playing time after which a round is cut short.")
    call: Literal["play on", "kick-off", "free ball", "penalty", "goal kick"] = pydantic.Field(
        "play on", description="The call with which a round starts."
    )
    taker: Literal["blue", "yellow", "either"] = pydantic.Field(
        "blue", description="Who takes it: a colour, or either."
    )
    ball: BallPlace | None = pydantic.Field(
        None, description="The ball's x, y, speed, and heading or towards = [x, y]. Left out, it has the call's place."
    )
    blue: list[Place] | None = pydantic.Field(None, min_length=1, description=_team("blue"))
    yellow: list[Place] | None = pydantic.Field(None, description=_team("yellow"))

    @pydantic.model_validator(mode="after")
    def _fits_the_field(self) -> Self:
        for colour, places in zip(TEAMS, (self.blue, self.yellow), strict=True):
            if len(places or ()) > self.team_size:
                raise ValueError(f"{colour} lists {len(places or ())} robots, but team_size is {self.team_size}")
        for index, zone in enumerate(self.start().zones):
            x, y = (max(interval.low, -interval.high, 0.0) for interval in (zone.x, zone.y))  # nearest to the centre
            if not is_on_field(FIELDS[self.team_size], x, y):
                raise ValueError(f"{body_name(index, self.team_size)} starts off the field")
        return self

    def start(self) -> Start:
        start, field = Start(), FIELDS[self.team_size]
        for team, places in enumerate((self.blue, self.yellow)):
            for number in range(self.team_size if places is not None else 0):
                zone = places[number].zone(field) if places and number < len(places) else Zone(absent=True)
                start.zones[self.team_size * team + number] = zone
        if self.ball:
            start.zones[BALL], start.speed = self.ball.zone(field), _interval(self.ball.speed)
            if self.ball.towards:
                start.aim = Zone(given=True, x=_interval(self.ball.towards[0]), y=_interval(self.ball.towards[1]))
        return start


def new_drill(settings: DrillSettings, players: int) -> Match:
    """Return a drill's world. Yellow robots stand still unless there is a second player."""
    drill = refereed(
        settings,
        is_drill=True,
        half_seconds=settings.seconds,
        first_call=CALLS.index(settings.call),
        first_taker=TEAMS.index(settings.taker) if settings.taker in TEAMS else NOBODY,
    )
    for team, places in enumerate((settings.blue, settings.yellow)[:players]):
        if places == []:
            raise InputError("This drill has no yellow robots, so it takes no opponent. List some in game.yellow.")
        drill.seats[team] = len(places) if places else settings.team_size
    return drill
