"""One step of the physics, which knows nothing of teams, goals or rewards."""

import math

from qarena.core.primitives import fail
from qarena.games.soccer.field import ROBOTS, TOP_SPEED
from qarena.games.soccer.physics.contacts import brake_rolling, resolve
from qarena.games.soccer.physics.floor import grip, roll, within
from qarena.games.soccer.physics.overlaps import find_contacts
from qarena.games.soccer.physics.pitch import BALL, SUBSTEP_SECONDS, SUBSTEPS, Body, Pitch

SOLVER_PASSES = 2
PINCH_PASSES = 6  # the light ball passes on little of a push in each, and would be driven into a robot


def command(pitch: Pitch, index: int, left: float, right: float) -> None:
    """Set a robot's wheel speeds, as shares of the top speed. They hold until they are set again."""
    if math.isnan(left) or math.isnan(right):
        fail("A wheel speed must be a number, but the robot asked for {} and {}.", left, right)
    wheels = pitch.wheels[index]
    wheels.left, wheels.right = TOP_SPEED * within(left, 1.0), TOP_SPEED * within(right, 1.0)


def _move(body: Body) -> None:
    body.x += body.vx * SUBSTEP_SECONDS
    body.y += body.vy * SUBSTEP_SECONDS


def _turn(robot: Body) -> None:
    # The angle is small enough for short series, which cost a fraction of math.cos and math.sin.
    angle = robot.omega * SUBSTEP_SECONDS
    square = angle * angle
    cos, sin = 1.0 - square * (0.5 - square * (1.0 / 24.0)), angle * (1.0 - square * (1.0 / 6.0))
    robot.cos, robot.sin = robot.cos * cos - robot.sin * sin, robot.sin * cos + robot.cos * sin
    robot.turned += angle


def _solve_contacts(pitch: Pitch) -> None:
    ball_contacts = 0
    for index in range(pitch.contact_count):
        if pitch.contacts[index].second == BALL:
            ball_contacts += 1
    for done in range(PINCH_PASSES if ball_contacts > 1 else SOLVER_PASSES):
        for index in range(ROBOTS):
            if done > 0 and pitch.wheels[index].loaded:
                grip(pitch.bodies[index], pitch.wheels[index], pitch.materials)
        for index in range(pitch.contact_count):
            resolve(pitch, pitch.contacts[index])
    for index in range(pitch.contact_count):
        if pitch.contacts[index].second == BALL:
            brake_rolling(pitch, pitch.contacts[index])


def _substep(pitch: Pitch) -> None:
    for index in range(ROBOTS):
        wheels = pitch.wheels[index]
        wheels.left_push = wheels.right_push = wheels.side_push = 0.0
        wheels.loaded = False
        grip(pitch.bodies[index], wheels, pitch.materials)
    roll(pitch)
    find_contacts(pitch)
    if pitch.contact_count > 0:
        _solve_contacts(pitch)
    for index in range(ROBOTS):
        _move(pitch.bodies[index])
        _turn(pitch.bodies[index])
    _move(pitch.bodies[BALL])


def advance(pitch: Pitch) -> None:
    """Let 25 ms pass."""
    for index in range(ROBOTS + 1):
        body = pitch.bodies[index]
        body.moved_x, body.moved_y, body.turned = -body.x, -body.y, 0.0
    for index in range(ROBOTS):
        pitch.wheels[index].blocked = False
    for _ in range(SUBSTEPS):
        _substep(pitch)
    for index in range(ROBOTS + 1):
        body = pitch.bodies[index]
        body.moved_x += body.x
        body.moved_y += body.y
        # One of Newton's steps keeps the heading a unit vector.
        scale = 1.5 - 0.5 * (body.cos * body.cos + body.sin * body.sin)
        body.cos *= scale
        body.sin *= scale
