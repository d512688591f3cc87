"""Recordings of rSim: JSON Lines, perhaps gzipped, with one run a line."""

from typing import Annotated, Literal, Self

import pydantic

from qarena.games.soccer.field import TEAM_SIZE

ROBOTS = 2 * TEAM_SIZE
Number = Annotated[float, pydantic.Field(ge=-1000.0, le=1000.0)]
EACH_ROBOT = pydantic.Field(min_length=ROBOTS, max_length=ROBOTS)


class Start(pydantic.BaseModel):
    ball: tuple[Number, Number, Number, Number]  # x, y, vx, vy; it starts without spin
    robots: Annotated[list[tuple[Number, Number, Number]], EACH_ROBOT]  # x, y, heading; at rest


class Moving(pydantic.BaseModel):
    ball: bool
    robots: list[Annotated[int, pydantic.Field(ge=0, lt=ROBOTS)]]


class Trial(pydantic.BaseModel):
    """Row t of `ball` and `robots` is the state after `commands[t]`. Velocities are the step's mean."""

    name: str
    scene: str
    kind: Literal["smooth", "contact", "chaotic"]
    moving: Moving  # the bodies to compare
    start: Start
    commands: list[Annotated[list[tuple[Number, Number]], EACH_ROBOT]]  # left and right, in rad/s
    ball: list[tuple[Number, Number, Number, Number, Number]]  # x, y, vx, vy, z
    robots: list[Annotated[list[tuple[Number, Number, Number, Number, Number, Number]], EACH_ROBOT]]
    """x, y, heading, vx, vy, omega."""

    @pydantic.model_validator(mode="after")
    def _has_a_row_per_step(self) -> Self:
        if not 0 < len(self.commands) == len(self.ball) == len(self.robots):
            raise ValueError("commands, ball and robots must each have a row for every step")
        return self
