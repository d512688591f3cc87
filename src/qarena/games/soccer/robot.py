"""A soccer robot as its own code sees it: what the camera and the referee tell it, and its two wheels."""

import math
from typing import Annotated

from qarena.core.geometry import clamp
from qarena.core.primitives import copy, fail
from qarena.core.records import Record
from qarena.games.soccer.field import MAX_TEAM_SIZE, TEAM_SIZE, Field
from qarena.games.soccer.reality import Reality

CALLS = ("play on", "kick-off", "free ball", "penalty", "goal kick")
"""The referee's calls, in the order of their numbers."""
PLAY_ON = 0
KICK_OFF = 1
FREE_BALL = 2
PENALTY = 3
GOAL_KICK = 4
REFUSALS = ("", "is off the field", "overlaps a wall", "overlaps the ball", "is too near another robot")
"""What can be wrong with the place that a robot asks for, in the order of the numbers in `robot.refusal`."""
ACCEPTED, OFF_THE_FIELD, IN_A_WALL, ON_THE_BALL, TOO_NEAR = range(len(REFUSALS))

NO_SKILL = -1
QUIET_STEPS = 4  # contacts flicker, so a touch is a new collision only after this many steps without one
COMMANDS_KEPT = 32  # more than the longest delay has of the shortest steps


class Mover(Record):
    """This is the ball or a robot, as the camera sees it. Its velocities are the means over the last step."""

    x: float
    y: float
    vx: float
    vy: float
    cos: float = 1.0  # of the heading
    sin: float
    omega: float


class Spot(Record):
    """Where a robot asks to stand at a restart."""

    given: bool
    x: float
    y: float
    heading: float


class Commands(Record):
    """A robot's latest wheel speeds, in a ring."""

    count: int  # since the last restart
    left: Annotated[list[float], COMMANDS_KEPT]
    right: Annotated[list[float], COMMANDS_KEPT]


class Player(Mover):
    """This is all that a soccer robot knows and commands, but for the other robots. It attacks the goal at +x."""

    number: int  # in its team, from 0
    ball: Mover
    lag: float  # seconds from the moment that it sees to the moment when its next command takes effect

    # What happened in the last step.
    touching: bool  # a wall or a robot; the ball is no obstacle
    collided: bool  # ... and the touch is new
    scored: bool  # its team did
    conceded: bool
    arrived: bool  # at the target, in the obstacle game
    restarted: bool  # everything has just been put in place, at the start or by the referee
    may_place: bool  # ... and the robot may ask for another place
    recent_touch: int  # counts down from the last touch

    # Commands, which hold until they are changed.
    left: float  # wheel speeds, from -1 to 1
    right: float
    skill: int = NO_SKILL  # which one set the wheels, for replays

    # The state of the match.
    clock: float  # seconds played
    time_left: float
    goals_for: int
    goals_against: int
    call: int  # the latest restart, as its number in CALLS
    our_call: bool  # its team takes it. Neither team takes a free ball
    called_at: float  # the clock at that restart
    refusal: int  # why it was refused the place that it asked for at that restart, as a number in REFUSALS

    field: Field
    reality: Reality  # of a setting that is drawn from a range it knows only the middle, except for the step's length

    # The notes of `place_at`, `end_round` and `predict`.
    spot: Spot
    has_won: bool
    has_lost: bool
    sent: Commands


class Robot(Player):
    """This is a `Player` that also sees its `mates` and its `opponents`, in the order of their numbers."""

    mates: Annotated[list[Mover], TEAM_SIZE - 1]
    opponents: Annotated[list[Mover], TEAM_SIZE]


class RobotOfFive(Player):
    """What a task gets in place of a `Robot` with five a side. Only its lists are longer."""

    mates: Annotated[list[Mover], MAX_TEAM_SIZE - 1]
    opponents: Annotated[list[Mover], MAX_TEAM_SIZE]


BODIES: dict[int, type[Player]] = {TEAM_SIZE: Robot, MAX_TEAM_SIZE: RobotOfFive}


def place_at(robot: Robot, x: float, y: float, heading: float) -> None:
    """Ask to stand here at this restart. It counts only in a turn in which `robot.may_place` is true."""
    if robot.may_place:
        robot.spot.given, robot.spot.x, robot.spot.y, robot.spot.heading = True, x, y, heading


def end_round(robot: Robot, won: bool) -> None:
    """End a drill's round after the next step, as won or as lost. In the other games it does nothing."""
    robot.has_won, robot.has_lost = won, not won


def equip(robot: Robot, field: Field, reality: Reality) -> None:
    """Tell a robot, at the start of a round, what it is built like and where it plays."""
    copy(robot.field, field)
    copy(robot.reality, reality)


def hear(robot: Robot, call: int, ours: bool) -> None:
    """Tell a robot of a restart. Commands that were on their way are lost, since the robots are stopped for it."""
    robot.call, robot.our_call, robot.called_at = call, ours and call != FREE_BALL and call != PLAY_ON, robot.clock
    robot.restarted, robot.may_place, robot.spot.given = True, True, False
    robot.refusal, robot.sent.count = ACCEPTED, 0


def feel(robot: Robot, touching: bool) -> None:
    """Tell a robot whether it touched an obstacle in the last step."""
    robot.touching, robot.collided = touching, touching and robot.recent_touch == 0
    robot.recent_touch = QUIET_STEPS if touching else max(robot.recent_touch - 1, 0)


def note_command(robot: Robot) -> None:
    """Keep the wheel speeds that a robot has chosen in its turn."""
    if math.isnan(robot.left) or math.isnan(robot.right):
        fail("A wheel speed must be a number, but the robot asked for {} and {}.", robot.left, robot.right)
    sent = robot.sent
    slot = sent.count % COMMANDS_KEPT
    sent.left[slot], sent.right[slot] = clamp(robot.left, -1.0, 1.0), clamp(robot.right, -1.0, 1.0)
    sent.count += 1


def command_before(robot: Robot, steps: int) -> tuple[float, float]:
    """Return the wheel speeds that were noted this many steps before the latest."""
    sent = robot.sent
    if steps >= sent.count:
        return 0.0, 0.0
    slot = (sent.count - 1 - steps) % COMMANDS_KEPT
    return sent.left[slot], sent.right[slot]
