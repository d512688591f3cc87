"""Four games over the one physics."""

from qarena.games.game import Counterpart, Game, Movers, Traces
from qarena.games.measures import COLLISIONS, LENGTH, WINS, Measure
from qarena.games.soccer import rsoccer
from qarena.games.soccer.physics.pitch import BALL
from qarena.games.soccer.picture import MatchPicture, SoloPicture
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.rules import avoid, drill, match, vss
from qarena.games.soccer.scripts import STRIKERS, TEAMS

POINTS = Measure("points", "League points", "points a match", "3 for a win, 1 for a draw and 0 for a loss.", most=3)
GOALS = Measure("goals", "Goals", "goals a round", "Scored while training.")
NET_GOALS = Measure("score", "Net goals", "net goals a round", "Goals scored less goals conceded.", least=-1, most=1)
SHOTS = Measure("shots", "Shots", "shots a round", "Times that it sent the ball on course for the goal.")
SAVES = Measure("saves", "Saves", "saves a round", "Shots that it touched and kept out.")
FOULS = Measure("fouls", "Fouls", "fouls a round", "Penalties and goal kicks given away.", lower_is_better=True)
POSSESSION = Measure("possession", "Possession", "seconds a round", "While it was the last to touch the ball.")
MOVERS = Movers(
    lambda world, bodies: [world.pitch.bodies[BALL], *world.pitch.bodies[: world.pitch.robots]],
    {"x": 1, "y": 1, "vx": 1, "vy": 1, "cos": 1, "sin": 1, "omega": 20},
)

GAMES = {
    "soccer": Game(
        name="soccer",
        settings=match.MatchSettings,
        players=range(2, 3),
        new_world=match.new_match,
        bodies=match.seated_robots,
        body=Robot,
        movers=MOVERS,
        reset=match.reset,
        step=match.step,
        scripts=TEAMS,
        evaluation_rounds=20,
        tallies=match.TALLIES,
        picture=MatchPicture,
        judged_by=(POINTS, WINS),
        plotted=(GOALS, SHOTS, SAVES, FOULS, POSSESSION, COLLISIONS),
        totals=("draws", "goals", "points", "shots", "saves", "fouls", "possession"),
        starter="soccer",
        traces=Traces("scene", "qarena.games.soccer.recordings.verify:verify_trace"),
    ),
    "drill": Game(
        name="drill",
        settings=drill.DrillSettings,
        players=range(1, 3),
        new_world=drill.new_drill,
        bodies=match.seated_robots,
        body=Robot,
        movers=MOVERS,
        reset=match.reset,
        step=match.step,
        scripts=TEAMS,
        tallies=match.DRILL_TALLIES,
        picture=MatchPicture,
        judged_by=(NET_GOALS, WINS),
        plotted=(GOALS, SAVES),
        totals=("goals", "conceded", "shots", "saves"),
    ),
    "avoid": Game(
        name="avoid",
        settings=avoid.AvoidSettings,
        players=range(1, 2),
        new_world=avoid.new_course,
        bodies=lambda world: [world.robots[:1]],
        body=Robot,
        movers=MOVERS,
        reset=avoid.reset,
        step=avoid.step,
        tallies=avoid.TALLIES,
        picture=SoloPicture,
        judged_by=(WINS, COLLISIONS, LENGTH),
    ),
    "vss": Game(
        name="vss",
        settings=vss.VssSettings,
        players=range(1, 2),
        new_world=vss.new_episode,
        bodies=lambda world: [world.robots[:1]],
        body=Robot,
        movers=MOVERS,
        reset=vss.reset,
        step=vss.step,
        scripts=STRIKERS,
        tallies=vss.TALLIES,
        picture=SoloPicture,
        judged_by=(WINS, NET_GOALS, LENGTH),
        plotted=(GOALS,),
        totals=("goals", "conceded"),
        counterpart=Counterpart(
            "rSoccer's VSS-v0", len(rsoccer.NAMES), Robot, rsoccer.read_observation, rsoccer.wheel_command
        ),
    ),
}
