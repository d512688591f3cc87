"""The settings that every soccer game has."""

from collections.abc import Callable
from numbers import Real
from typing import Any, Literal

import pydantic

from qarena.core.records import fields
from qarena.games.game import GameSettings
from qarena.games.soccer.field import ACCELERATION, ROBOT_SIZE, STEP_SECONDS, TOP_SPEED
from qarena.games.soccer.placement import Start, check_start, given_start
from qarena.games.soccer.reality import Reality

Span = float | tuple[float, float]
"""A number, or the range from which one is drawn for each round."""


def within(least: float, most: float) -> Any:
    """Return the annotation that checks a `Span`."""

    def checked(value: Any) -> Span:
        is_range = isinstance(value, list | tuple)
        numbers = value if is_range else [value, value]
        if len(numbers) != 2 or not all(isinstance(each, Real) and not isinstance(each, bool) for each in numbers):
            raise ValueError("give a number, or a range as [low, high]")
        if not all(least <= each <= most for each in numbers):
            raise ValueError(f"it should lie between {least:g} and {most:g}")
        if numbers[0] > numbers[1]:
            raise ValueError("give the low end of the range first")
        return (float(numbers[0]), float(numbers[1])) if is_range else float(value)

    return pydantic.BeforeValidator(checked)


def ends(span: Span) -> tuple[float, float]:
    """Return the low end and the high end."""
    return span if isinstance(span, tuple) else (span, span)


def span_field(default: float, least: float, most: float, description: str) -> Any:
    """Return the field of a setting that is a `Span`."""
    field: Any = pydantic.Field(default, description=f"{description} A number or a range, from {least:g} to {most:g}.")
    field.metadata.append(within(least, most))
    return field


def dead_zone_of(default: float) -> Any:
    """Return the field of the setting `dead_zone`, whose default differs between the games."""
    return span_field(default, 0, 0.5, "A wheel stands still under a command slower than this, in m/s.")


class PitchSettings(GameSettings):
    """The field, the camera and the robots."""

    battle_rounds: int = pydantic.Field(1, ge=1, le=10**9, description="Rounds against one opponent in a row.")
    team_size: Literal[3, 5] = pydantic.Field(3, description="Robots a side. Five have a larger field.")
    version: Literal[1, 2] = pydantic.Field(2, description="The physics and the referee: 2, or 1 for those of 0.1.0.")
    physics: Literal["rsim", "firasim"] = pydantic.Field(
        "rsim", description="Whose robots and ball it copies. With firasim, also set an acceleration of about 4.5."
    )
    delay: Span = span_field(0.0, 0, 0.3, "Seconds from a frame to the wheels' answer to it.")
    noise: Span = span_field(0.0, 0, 0.1, "The camera's standard deviation in x and in y, in metres.")
    heading_noise: Span = span_field(0.0, 0, 1, "Its standard deviation in a heading, in radians.")
    speed_noise: Span = span_field(0.0, 0, 1, "Its standard deviation in vx and in vy, in m/s.")
    lost_frames: Span = span_field(0.0, 0, 0.9, "The share of steps that bring no new frame.")
    top_speed: Span = span_field(TOP_SPEED, 0.1, 2.5, "Of a wheel's rim, in m/s.")
    acceleration: Span = span_field(ACCELERATION, 0.5, 20, "The most that a robot has, in m/s2.")
    dead_zone: Span = dead_zone_of(0.0)
    robot_size: Span = span_field(ROBOT_SIZE, 0.05, 0.09, "The side of a robot, in metres.")
    step_seconds: Span = span_field(STEP_SECONDS, 0.01, 0.1, "The time from one frame to the next.")

    def reality(self, pick: Callable[[tuple[float, float]], float]) -> Reality:
        """Return the values that `pick` takes from the ends of each range."""
        return Reality(**{name: pick(ends(getattr(self, name))) for name in fields(Reality)})

    def nominal(self) -> Reality:
        """Return what the robots are told: the middle of each range."""
        return self.reality(lambda both: sum(both) / 2)

    def start(self) -> Start:
        """Return the places that it gives for the start of a round."""
        return Start()


class PlacedSettings(PitchSettings):
    """Those of a game whose rounds may all start from the same places."""

    placement: list[list[float]] | None = pydantic.Field(
        None,
        description="Where each round starts: [x, y] of the ball, then [x, y, heading] of each blue and each yellow "
        "robot.",
    )

    @pydantic.field_validator("placement")
    @classmethod
    def _fits_the_field(cls, rows: list[list[float]] | None, info: pydantic.ValidationInfo) -> list[list[float]] | None:
        if rows is not None and info.data.keys() >= {"team_size", "robot_size"}:
            size = info.data["team_size"]
            if list(map(len, rows)) != [2, *[3] * 2 * size]:
                raise ValueError(f"give [x, y] for the ball, then [x, y, heading] for each of {2 * size} robots")
            check_start(given_start(rows), size, max(ends(info.data["robot_size"])))
        return rows

    def start(self) -> Start:
        return given_start(self.placement or [])
