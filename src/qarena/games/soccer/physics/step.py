"""One step of the physics, which knows nothing of teams, goals or rewards."""

from qarena.games.soccer.physics.contacts import brake_rolling, resolve
from qarena.games.soccer.physics.floor import full_push, grip, plan_grip, roll, within
from qarena.games.soccer.physics.overlaps import find_contacts
from qarena.games.soccer.physics.pitch import BALL, Body, Pitch

SOLVER_PASSES = 2
PINCH_PASSES = 6  # the light ball passes on little of a push in each, and would be driven into a robot


def command(pitch: Pitch, index: int, left: float, right: float) -> None:
    """Set a robot's wheel speeds, as shares of the top speed. They hold until they are set again."""
    wheels = pitch.wheels[index]
    wheels.left = 0.0 if abs(left) < pitch.dead_zone else pitch.top_speed * within(left, 1.0)
    wheels.right = 0.0 if abs(right) < pitch.dead_zone else pitch.top_speed * within(right, 1.0)


def _move(body: Body, seconds: float) -> None:
    body.x += body.vx * seconds
    body.y += body.vy * seconds


def _turn(robot: Body, seconds: float) -> None:
    # The angle is small enough for short series, which cost a fraction of math.cos and math.sin.
    angle = robot.omega * seconds
    square = angle * angle
    cos, sin = 1.0 - square * (0.5 - square * (1.0 / 24.0)), angle * (1.0 - square * (1.0 / 6.0))
    robot.cos, robot.sin = robot.cos * cos - robot.sin * sin, robot.sin * cos + robot.cos * sin
    robot.turned += angle


def _solve_contacts(pitch: Pitch, robots: int) -> None:
    ball_contacts = 0
    for index in range(pitch.contact_count):
        if pitch.contacts[index].second == BALL:
            ball_contacts += 1
    for done in range(PINCH_PASSES if ball_contacts > 1 else SOLVER_PASSES):
        for index in range(robots):
            if done > 0 and pitch.wheels[index].loaded:
                grip(pitch, index)
        for index in range(pitch.contact_count):
            resolve(pitch, pitch.contacts[index])
    for index in range(pitch.contact_count):
        if pitch.contacts[index].second == BALL:
            brake_rolling(pitch, pitch.contacts[index])


def _substep(pitch: Pitch, robots: int) -> None:
    most = full_push(pitch)
    for index in range(robots):
        wheels = pitch.wheels[index]
        wheels.left_push = wheels.right_push = wheels.side_push = 0.0
        wheels.most_push, wheels.loaded = min(wheels.most_push + wheels.push_growth, most), False
        grip(pitch, index)
    roll(pitch)
    find_contacts(pitch, robots)
    if pitch.contact_count > 0:
        _solve_contacts(pitch, robots)
    for index in range(robots):
        _move(pitch.bodies[index], pitch.substep_seconds)
        _turn(pitch.bodies[index], pitch.substep_seconds)
    _move(pitch.bodies[BALL], pitch.substep_seconds)


def _begin_step(body: Body) -> None:
    body.moved_x, body.moved_y, body.turned = -body.x, -body.y, 0.0


def _end_step(body: Body) -> None:
    body.moved_x += body.x
    body.moved_y += body.y
    # One of Newton's steps keeps the heading a unit vector.
    scale = 1.5 - 0.5 * (body.cos * body.cos + body.sin * body.sin)
    body.cos *= scale
    body.sin *= scale


def advance_with(pitch: Pitch, robots: int) -> None:
    """Let one step's time pass. A count of `robots` that is known when compiling lets the loops be unrolled."""
    for index in range(robots):
        _begin_step(pitch.bodies[index])
        plan_grip(pitch, index)
        pitch.wheels[index].blocked = False
    _begin_step(pitch.bodies[BALL])
    for _ in range(pitch.substeps):
        _substep(pitch, robots)
    for index in range(robots):
        _end_step(pitch.bodies[index])
    _end_step(pitch.bodies[BALL])


def advance(pitch: Pitch) -> None:
    """Let one step's time pass, on a pitch with any number of robots."""
    advance_with(pitch, pitch.robots)
