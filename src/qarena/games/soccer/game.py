"""Three games over the one physics."""

from qarena.games.game import Counterpart, Game
from qarena.games.soccer import rsoccer
from qarena.games.soccer.field import TEAM_SIZE
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.rules import avoid, match, vss
from qarena.games.soccer.scripts import STRIKERS, TEAMS

GAMES = {
    "soccer": Game(
        name="soccer",
        settings=match.MatchSettings,
        players=range(2, 3),
        new_world=match.new_match,
        bodies=lambda world: [world.robots[:TEAM_SIZE], world.robots[TEAM_SIZE:]],
        reset=match.reset,
        step=match.step,
        scripts=TEAMS,
        evaluation_rounds=20,
        tallies=match.TALLIES,
    ),
    "avoid": Game(
        name="avoid",
        settings=avoid.AvoidSettings,
        players=range(1, 2),
        new_world=avoid.new_course,
        bodies=lambda world: [[world.robot]],
        reset=avoid.reset,
        step=avoid.step,
        scripts={},
        evaluation_rounds=1000,
        tallies=avoid.TALLIES,
    ),
    "vss": Game(
        name="vss",
        settings=vss.VssSettings,
        players=range(1, 2),
        new_world=vss.new_drill,
        bodies=lambda world: [[world.robot]],
        reset=vss.reset,
        step=vss.step,
        scripts=STRIKERS,
        evaluation_rounds=1000,
        tallies=vss.TALLIES,
        counterpart=Counterpart(
            "rSoccer's VSS-v0", len(rsoccer.NAMES), Robot, rsoccer.read_observation, rsoccer.wheel_command
        ),
    ),
}
