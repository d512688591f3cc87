"""Tank Royale as the loop sees it: its settings, its world and its opponents."""

import math
from typing import Literal

import pydantic

from qarena.core.records import Buffer
from qarena.games.game import Traces
from qarena.games.tanks.degrees import absolute_degrees
from qarena.games.tanks.game import FieldSettings, Start, cooling_within, most_bullets, tank_game
from qarena.games.tanks.royale.picture import picture_of
from qarena.games.tanks.royale.rounds import reset, step
from qarena.games.tanks.royale.samples import SAMPLES
from qarena.games.tanks.royale.samples.my_first_team import MEMBERS
from qarena.games.tanks.royale.scoring import TALLIES
from qarena.games.tanks.royale.world import Bot, Bullet, Duel, Melee, World
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.games.tanks.teams import by_team

MIN_COOLING, MAX_COOLING = 0.1, 3.0
MOST_MESSAGES, LONGEST_MESSAGE = 5, 4096
"""Servers before 1.4.0 pass on so many of a bot's messages in a turn, with so many characters each."""


class RoyaleSettings(FieldSettings):
    """The settings of Tank Royale."""

    cooling: float = cooling_within(ge=MIN_COOLING, le=MAX_COOLING)
    starts: tuple[Start, ...] = pydantic.Field(
        (),
        max_length=MAX_ROBOTS,
        description='[x, y, heading in degrees] for the first robots. A "?" is drawn for each round.',
    )
    version: Literal["1.1.0", "1.2.0", "1.3.0", "1.3.1", "1.4.0"] = pydantic.Field(
        "1.4.0", description="The Tank Royale whose rules hold. In 1.1.0, no bot is told of a death."
    )

    @property
    def poses(self) -> list[Start]:
        """The starts, each with its heading as the server's direction."""
        return [(x, y, None if turn is None else absolute_degrees(90.0 - turn)) for x, y, turn in self.starts]


def follow_version(world: World, version: str) -> None:
    """Give a world the rules of a server of this version."""
    numbers = tuple(map(int, version.split(".")))
    world.tells_of_deaths, world.most_messages = numbers >= (1, 2), 64 if numbers >= (1, 4) else MOST_MESSAGES


def new_world(settings: RoyaleSettings, players: int) -> World:
    """Return a world in which each of so many bots is a side of its own."""
    width, height = settings.size
    world = Duel() if players == 2 else Melee(bots=Buffer[Bot].of(players))
    world.width, world.height = width, height
    world.cooling_rate, world.inactivity_time = settings.cooling, settings.inactivity
    world.roster.is_radio_on = settings.messages
    follow_version(world, settings.version)
    world.bullets = Buffer[Bullet].of(players * most_bullets(width, height))
    world.order[:] = world.roster.teams[:] = range(MAX_ROBOTS)
    for entry, pose in zip(world.entries, settings.poses, strict=False):
        entry.x, entry.y, entry.direction = (math.nan if part is None else part for part in pose)
    return world


GAMES = {
    "royale": tank_game(
        name="royale",
        settings=RoyaleSettings,
        new_world=new_world,
        bodies=lambda world: by_team(world.roster, (bot.robot for bot in world.bots)),
        reset=reset,
        step=step,
        scripts=SAMPLES,
        team_scripts=MEMBERS,
        aliases={"MyFirstRobot": "MyFirstBot", "VelociRobot": "VelociBot"},
        engine="qarena.engines.royale.engine:ENGINE",
        starter="tanks",
        tallies=TALLIES,
        totals=("score", "first_places"),
        picture=picture_of,
        traces=Traces("gunCoolingRate", "qarena.games.tanks.royale.recordings.verify:verify_trace"),
    )
}
