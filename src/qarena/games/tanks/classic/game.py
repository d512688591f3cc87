"""The tank game as the loop sees it: its settings, its world and its opponents."""

import math
from typing import Any

import pydantic

from qarena.core.records import Buffer
from qarena.games.game import Traces
from qarena.games.tanks.classic import versions
from qarena.games.tanks.classic.picture import picture_of
from qarena.games.tanks.classic.rounds import reset, step
from qarena.games.tanks.classic.samples import SAMPLES
from qarena.games.tanks.classic.samples.my_first_team import MEMBERS
from qarena.games.tanks.classic.world import Bullet, Duel, Melee, Place, Tank, World
from qarena.games.tanks.game import FieldSettings, cooling_within, most_bullets, tank_game
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.games.tanks.tallies import TALLIES
from qarena.games.tanks.teams import by_team

MAX_COOLING = 0.7


class TankSettings(FieldSettings):
    """The settings of classic Robocode."""

    cooling: float = cooling_within(gt=0, le=MAX_COOLING)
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

    @property
    def links_rounds(self) -> bool:
        return any(None in start for start in self.starts)


def new_world(settings: TankSettings, players: int) -> World:
    width, height = settings.size
    capacity = players * most_bullets(width, height)
    world = Duel() if players == 2 else Melee(tanks=Buffer[Tank].of(players))
    world.width, world.height = width, height
    world.cooling_rate, world.inactivity_time = settings.cooling, settings.inactivity
    world.roster.teams[:], world.roster.is_radio_on = range(MAX_ROBOTS), settings.messages
    rules = versions.rules_of(settings.version)
    world.box_follows_ram, world.both_walls = rules.box_follows_ram, rules.both_walls
    world.corners_stays_put, world.c_library_angles = rules.corners_stays_put, rules.c_library_angles
    world.bullets, world.line = Buffer[Bullet].of(capacity), Buffer[Place].of(capacity)
    world.start_count = len(settings.starts)
    for pose, start in zip(world.given_starts, settings.starts, strict=False):
        pose.x, pose.y, degrees = (math.nan if part is None else part for part in start)
        pose.heading = math.radians(degrees)
    return world


GAMES = {
    "tanks": tank_game(
        name="tanks",
        settings=TankSettings,
        new_world=new_world,
        bodies=lambda world: by_team(world.roster, (tank.robot for tank in world.tanks)),
        reset=reset,
        step=step,
        scripts=SAMPLES,
        team_scripts=MEMBERS,
        tallies=TALLIES,
        totals=("score",),
        picture=picture_of,
        engine="qarena.engines.robocode.engine:ENGINE",
        starter="tanks",
        traces=Traces("gun_cooling_rate", "qarena.games.tanks.classic.recordings.verify:verify_trace"),
    )
}
