"""The tank game as the loop sees it: its settings, its world and its opponents."""

import math
import re
from typing import Any

import pydantic

from qarena.core.records import Buffer
from qarena.games.game import Game, GameSettings, Traces, UnseenDistance
from qarena.games.measures import COLLISIONS, SCORE_SHARE, WINS, Measure
from qarena.games.tanks.classic import versions
from qarena.games.tanks.classic.bullets import most_bullets
from qarena.games.tanks.classic.picture import TankPicture
from qarena.games.tanks.classic.rounds import reset, step
from qarena.games.tanks.classic.samples import SAMPLES
from qarena.games.tanks.classic.scoring import TALLIES
from qarena.games.tanks.classic.world import Bullet, Duel, Melee, Place, Tank, World
from qarena.games.tanks.rules import HALF_SIZE, MAX_ROBOTS
from qarena.games.tanks.senses import perceive

MIN_SIDE, MAX_SIDE = 400, 5000
MAX_COOLING = 0.7

Start = tuple[float | None, float | None, float | None]


class TankSettings(GameSettings):
    field: str = pydantic.Field("800x600", description=f"Width x height in pixels, each from {MIN_SIDE} to {MAX_SIDE}.")
    cooling: float = pydantic.Field(0.1, gt=0, le=MAX_COOLING, description="Heat that a gun loses per turn.")
    inactivity: int = pydantic.Field(
        450, ge=0, lt=2**31, description="Quiet turns after which all robots start to lose energy."
    )
    starts: tuple[Start, ...] = pydantic.Field(
        (),
        max_length=MAX_ROBOTS,
        description='[x, y, heading in degrees] for the first robots. A "?" is drawn once per battle.',
    )
    version: str = pydantic.Field(
        versions.CURRENT, description=f"The Robocode whose rules hold, from {versions.OLDEST} to {versions.CURRENT}."
    )

    @pydantic.field_validator("version", mode="before")
    @classmethod
    def _check_version(cls, value: Any) -> str:
        version = str(value).strip()
        if versions.version_in(version) != version:
            raise ValueError(f'write the version in full, such as "{versions.CURRENT}" or "{versions.OLDEST}"')
        if problem := versions.strangeness(version):
            raise ValueError(problem)
        return version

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

    @property
    def links_rounds(self) -> bool:
        return any(None in start for start in self.starts)

    @property
    def size(self) -> tuple[int, int]:
        width, height = map(int, self.field.split("x"))
        return width, height


def new_world(settings: TankSettings, players: int) -> World:
    width, height = settings.size
    capacity = players * most_bullets(width, height)
    world = Duel() if players == 2 else Melee(tanks=Buffer[Tank].of(players))
    world.width, world.height = width, height
    world.cooling_rate, world.inactivity_time = settings.cooling, settings.inactivity
    rules = versions.rules_of(settings.version)
    world.box_follows_ram, world.both_walls = rules.box_follows_ram, rules.both_walls
    world.corners_stays_put = rules.corners_stays_put
    world.bullets, world.line = Buffer[Bullet].of(capacity), Buffer[Place].of(capacity)
    world.start_count = len(settings.starts)
    for pose, start in zip(world.given_starts, settings.starts, strict=False):
        pose.x, pose.y, degrees = (math.nan if part is None else part for part in start)
        pose.heading = math.radians(degrees)
    return world


GAMES = {
    "tanks": Game(
        name="tanks",
        settings=TankSettings,
        players=range(2, MAX_ROBOTS + 1),
        new_world=new_world,
        bodies=lambda world: [[tank.robot] for tank in world.tanks],
        reset=reset,
        step=step,
        scripts=SAMPLES,
        tallies=TALLIES,
        perceive=perceive,
        picture=TankPicture,
        judged_by=(SCORE_SHARE, WINS),
        plotted=(COLLISIONS, Measure("wall_hits", "Wall hits", "wall hits a round")),
        totals=("score",),
        league="qarena.tasks.league",
        starter="tanks",
        traces=Traces("gun_cooling_rate", "qarena.games.tanks.classic.recordings.verify:verify_trace"),
        unseen_distance=UnseenDistance(r"(?i)((enemy|target|opponent)_?)?(distance|dist|range)", 2 * HALF_SIZE, "px"),
    )
}
