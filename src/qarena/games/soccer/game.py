"""Three games over the one physics."""

from qarena.games.game import Counterpart, Game, Traces
from qarena.games.measures import COLLISIONS, LENGTH, WINS, Measure
from qarena.games.soccer import rsoccer
from qarena.games.soccer.field import TEAM_SIZE
from qarena.games.soccer.picture import DrillPicture, MatchPicture
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.rules import avoid, match, vss
from qarena.games.soccer.scripts import STRIKERS, TEAMS

POINTS = Measure("points", "League points", "points a match", "3 for a win, 1 for a draw and 0 for a loss.", most=3)
GOALS = Measure("goals", "Goals", "goals a round", "Scored while training.")
NET_GOALS = Measure("score", "Net goals", "net goals a round", "Goals scored less goals conceded.", least=-1, most=1)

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
        picture=MatchPicture,
        judged_by=(POINTS, WINS),
        plotted=(GOALS, COLLISIONS),
        totals=("draws", "goals", "points"),
        starter="soccer",
        traces=Traces("scene", "qarena.games.soccer.recordings.verify:verify_trace"),
    ),
    "avoid": Game(
        name="avoid",
        settings=avoid.AvoidSettings,
        players=range(1, 2),
        new_world=avoid.new_course,
        bodies=lambda world: [[world.robot]],
        reset=avoid.reset,
        step=avoid.step,
        tallies=avoid.TALLIES,
        picture=DrillPicture,
        judged_by=(WINS, COLLISIONS, LENGTH),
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
        tallies=vss.TALLIES,
        picture=DrillPicture,
        judged_by=(WINS, NET_GOALS, LENGTH),
        plotted=(GOALS,),
        totals=("goals", "conceded"),
        counterpart=Counterpart(
            "rSoccer's VSS-v0", len(rsoccer.NAMES), Robot, rsoccer.read_observation, rsoccer.wheel_command
        ),
    ),
}
