"""What every tank game counts for each robot and round, besides its score."""

from qarena.core.records import Record
from qarena.games.game import Result
from qarena.games.tanks.events import BULLET_HIT, DEATH, HIT_ROBOT, HIT_WALL
from qarena.games.tanks.robot import Robot

TALLIES = ("wall_hits", "collisions", "shots", "hits")


class Tallies(Record):
    wall_hits: int
    collisions: int
    shots: int
    hits: int


def tally_senses(tallies: Tallies, robot: Robot) -> bool:
    """Count one turn from a robot's own senses, since a real game counts nothing. Return whether the robot died."""
    if robot.last_turn.fire_power > 0.0:
        tallies.shots += 1
    died = False
    for index in range(robot.event_count):
        kind = robot.events[index].kind
        if kind == HIT_WALL:
            tallies.wall_hits += 1
        elif kind == HIT_ROBOT:
            tallies.collisions += 1
        elif kind == BULLET_HIT:
            tallies.hits += 1
        elif kind == DEATH:
            died = True
    return died


def hand_in(tallies: Tallies, result: Result) -> None:
    """Add the counts to the result of a robot's team, in the order of TALLIES."""
    result.tallies[0] += tallies.wall_hits
    result.tallies[1] += tallies.collisions
    result.tallies[2] += tallies.shots
    result.tallies[3] += tallies.hits
