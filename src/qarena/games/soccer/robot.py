"""A soccer robot as its own code sees it: what the overhead camera reports, and its two wheels."""

from typing import Annotated

from qarena.core.records import Record
from qarena.games.soccer.field import STEP_SECONDS, TEAM_SIZE
from qarena.games.soccer.physics.pitch import BALL, Body, Pitch

NO_SKILL = -1
QUIET_STEPS = 4  # contacts flicker, so a touch is a new collision only after this many steps without one


class Mover(Record):
    """This is the ball or a robot, as the camera sees it. Its velocities are the means over the last step."""

    x: float
    y: float
    vx: float
    vy: float
    cos: float = 1.0  # of the heading
    sin: float
    omega: float


class Robot(Mover):
    """This is all that a soccer robot knows, and its wheel speeds `left` and `right`. It attacks the goal at +x."""

    number: int  # in its team, from 0
    ball: Mover
    mates: Annotated[list[Mover], TEAM_SIZE - 1]
    opponents: Annotated[list[Mover], TEAM_SIZE]

    # What happened in the last step.
    touching: bool  # a wall or a robot; the ball is no obstacle
    collided: bool  # ... and the touch is new
    scored: bool  # its team did
    conceded: bool
    arrived: bool  # at the target, in the obstacle game
    restarted: bool  # everything has just been put in place, at the start or by the referee
    recent_touch: int  # counts down from the last touch

    # Commands, which hold until they are changed.
    left: float  # wheel speeds, from -1 to 1
    right: float
    skill: int = NO_SKILL  # which one set the wheels, for replays


def _see(mover: Mover, body: Body, side: float) -> None:
    mover.x, mover.y, mover.cos, mover.sin = side * body.x, side * body.y, side * body.cos, side * body.sin
    mover.vx, mover.vy = body.moved_x * (side / STEP_SECONDS), body.moved_y * (side / STEP_SECONDS)
    mover.omega = body.turned * (1.0 / STEP_SECONDS)


def look(robot: Robot, pitch: Pitch, team: int, number: int) -> None:
    """Show a robot where everything is."""
    side, own, other = 1.0 if team == 0 else -1.0, TEAM_SIZE * team, TEAM_SIZE * (1 - team)
    robot.number = number
    _see(robot, pitch.bodies[own + number], side)
    _see(robot.ball, pitch.bodies[BALL], side)
    for mate in range(TEAM_SIZE - 1):
        _see(robot.mates[mate], pitch.bodies[own + (mate if mate < number else mate + 1)], side)
    for opponent in range(TEAM_SIZE):
        _see(robot.opponents[opponent], pitch.bodies[other + opponent], side)


def feel(robot: Robot, touching: bool) -> None:
    """Tell a robot whether it touched an obstacle in the last step."""
    robot.touching, robot.collided = touching, touching and robot.recent_touch == 0
    robot.recent_touch = QUIET_STEPS if touching else max(robot.recent_touch - 1, 0)
