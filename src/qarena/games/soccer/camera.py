"""The overhead camera's latest frame, and how each robot sees it."""

from typing import Annotated

from qarena.core.records import Record
from qarena.games.soccer.field import MAX_ROBOTS
from qarena.games.soccer.robot import Mover, Robot


class Camera(Record):
    """A frame, in which blue attacks towards +x."""

    ball: Mover
    robots: Annotated[list[Mover], MAX_ROBOTS]  # the blue team, and then the yellow
    age: float  # seconds for which no newer frame has come


def _see(mover: Mover, filmed: Mover, side: float) -> None:
    mover.x, mover.y, mover.vx, mover.vy = side * filmed.x, side * filmed.y, side * filmed.vx, side * filmed.vy
    mover.cos, mover.sin, mover.omega = side * filmed.cos, side * filmed.sin, filmed.omega


def look(robot: Robot, camera: Camera, team: int, number: int) -> None:
    """Show a robot where everything is. The field is turned round for team 1."""
    size = len(robot.opponents)
    side, own, other = 1.0 if team == 0 else -1.0, size * team, size * (1 - team)
    robot.number, robot.lag = number, robot.reality.delay + camera.age
    _see(robot, camera.robots[own + number], side)
    _see(robot.ball, camera.ball, side)
    for mate in range(size - 1):
        _see(robot.mates[mate], camera.robots[own + (mate if mate < number else mate + 1)], side)
    for opponent in range(size):
        _see(robot.opponents[opponent], camera.robots[other + opponent], side)
