"""What all tank games have in common as games: their settings, their senses, their league and their measures."""

import functools
import math
import re
from typing import Any

import pydantic

from qarena.errors import InputError
from qarena.games.game import Game, GameSettings, Movers, UnseenDistance
from qarena.games.measures import COLLISIONS, SCORE_SHARE, WINS, Measure
from qarena.games.tanks.events import HANDLERS
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import HALF_SIZE, MAX_POWER, MAX_ROBOTS, bullet_speed
from qarena.games.tanks.senses import perceive, tell_round
from qarena.games.tanks.tape import TAPING
from qarena.games.tanks.teams import SAMPLE_TEAMS, join

MIN_SIDE, MAX_SIDE = 400, 5000

Start = tuple[float | None, float | None, float | None]

tank_game = functools.partial(
    Game,
    players=range(2, MAX_ROBOTS + 1),
    join=join,
    teams=SAMPLE_TEAMS,
    has_post=True,
    body=Robot,
    perceive=perceive,
    tell_round=tell_round,
    events=HANDLERS,
    taping=TAPING,
    judged_by=(SCORE_SHARE, WINS),
    plotted=(COLLISIONS, Measure("wall_hits", "Wall hits", "wall hits a round")),
    league="qarena.tasks.league",
    movers=Movers(
        lambda world, bodies: [robot for team in bodies for robot in team],
        {
            "x": 1000,
            "y": 1000,
            "heading": math.tau,
            "gun_heading": math.tau,
            "velocity": 8,
            "energy": 100,
            "gun_heat": 1,
        },
    ),
    unseen_distance=UnseenDistance(
        sense="enemy.distance",
        names=r"(?i)((enemy|target|opponent)_?)?(distance|dist|range)",
        least=2 * HALF_SIZE,
        unit="px",
        place=lambda robot: (robot.enemy.x, robot.enemy.y) if robot.enemy.known else None,
    ),
)


def cooling_within(**limits: Any) -> Any:
    """Declare the setting `cooling`, with the limits that a game puts on it."""
    return pydantic.Field(0.1, description="Heat that a gun loses per turn.", **limits)


class FieldSettings(GameSettings):
    """The settings that every tank game has."""

    field: str = pydantic.Field("800x600", description=f"Width x height in pixels, each from {MIN_SIDE} to {MAX_SIDE}.")
    cooling: float = cooling_within()
    inactivity: int = pydantic.Field(
        450, ge=0, lt=2**31, description="Quiet turns after which all robots start to lose energy."
    )
    starts: tuple[Start, ...] = pydantic.Field(
        (),
        max_length=MAX_ROBOTS,
        description='[x, y, heading in degrees] for the first robots. A "?" is drawn once per battle.',
    )
    messages: bool = pydantic.Field(True, description="Whether the messages of team-mates arrive.")

    @pydantic.field_validator("field", mode="before")
    @classmethod
    def _spell_field(cls, value: Any) -> str:
        text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        sides = re.fullmatch(r"\s*(\d{1,9})\s*[xX*\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)
        if not sides:
            raise ValueError("write the field as WIDTHxHEIGHT in whole pixels, such as 800x600")
        width, height = map(int, sides.groups())
        if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
            raise ValueError(f"each side of the field must be from {MIN_SIDE} to {MAX_SIDE}")
        return f"{width}x{height}"

    @pydantic.field_validator("starts", mode="before")
    @classmethod
    def _read_question_marks(cls, value: Any) -> Any:
        """TOML has no word for None."""
        if isinstance(value, list | tuple):
            return [cls._read_question_marks(part) for part in value]
        return None if value == "?" else value

    def check_for_real_game(self) -> None:
        """Refuse what only the simulator can do."""
        if not self.messages:
            raise InputError("game.messages = false is for the simulator. A real game always passes messages on.")

    @property
    def size(self) -> tuple[int, int]:
        width, height = map(int, self.field.split("x"))
        return width, height


def most_bullets(width: float, height: float) -> int:
    """The most that one tank can have in flight. No legal cooling rate lets it fire in two turns running."""
    return math.ceil(math.hypot(width, height) / bullet_speed(MAX_POWER) / 2.0) + 1
