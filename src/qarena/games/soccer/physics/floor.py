"""What the floor does: it grips the wheels, and it spins up and slows the ball."""

import math

from qarena.core.geometry import clamp, length
from qarena.games.soccer.physics.pitch import BALL, SPHERE_INERTIA, TURNING, WHEEL_ARM, Pitch

# A push at one wheel, per kilogram of robot, speeds up that rim and the other one by these.
OWN_RIM, OTHER_RIM = 1.0 + TURNING * WHEEL_ARM, 1.0 - TURNING * WHEEL_ARM
COUPLING = OTHER_RIM / OWN_RIM
PUSH_TO_SWING = 1.0 / (OWN_RIM - OTHER_RIM)  # at each wheel, for each m/s of the rims in a spin
BRAKING_SPEED = 0.1  # a robot that slows down from this speed or more has all of `braking_take_up`
RESTING_SPEED = 0.01  # rSim stops a slower ball


def within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def full_push(pitch: Pitch) -> float:
    """Return the most that the floor can give one wheel in a substep, per kilogram of robot."""
    return pitch.materials.grip * (pitch.substep_seconds / 2.0)


def plan_grip(pitch: Pitch, index: int) -> None:
    """Work out how hard a robot's wheels can push as a step begins, and how fast that grows.

    A push straight ahead rocks the robot onto its casters, so it has to build up. A spin rocks nothing.
    """
    robot, wheels, materials, seconds = pitch.bodies[index], pitch.wheels[index], pitch.materials, pitch.substep_seconds
    forward = robot.vx * robot.cos + robot.vy * robot.sin
    way = math.copysign(0.5, wheels.left + wheels.right - 2.0 * forward)  # halved, for each wheel's share
    braking = clamp(way * forward * (-2.0 / BRAKING_SPEED), 0.0, 1.0)
    wheels.push_growth = (materials.take_up + braking * materials.braking_take_up) * (seconds * seconds / 2.0)
    to_turn = abs((wheels.right - wheels.left) / 2.0 - robot.omega * materials.half_track) * PUSH_TO_SWING
    wheels.most_push = max(way * (wheels.left_push + wheels.right_push), 0.0) + to_turn


def grip(pitch: Pitch, index: int) -> None:
    """Push each wheel towards its target speed and against skidding, as far as friction allows.

    Calling it again in the same substep corrects the pushes for what contacts have done since.
    """
    robot, wheels, materials = pitch.bodies[index], pitch.wheels[index], pitch.materials
    forward = robot.vx * robot.cos + robot.vy * robot.sin
    sideways = robot.vy * robot.cos - robot.vx * robot.sin
    swing = robot.omega * materials.half_track
    # The push that each wheel would need if the other gave none.
    left_alone = (wheels.left - forward + swing) * (1.0 / OWN_RIM)
    right_alone = (wheels.right - forward - swing) * (1.0 / OWN_RIM)
    left_alone += wheels.left_push + COUPLING * wheels.right_push
    right_alone += wheels.right_push + COUPLING * wheels.left_push
    # Solve for both at once, then let each make up for the other's slipping.
    limit, together = wheels.most_push, 1.0 / (1.0 - COUPLING * COUPLING)
    weak_motors = materials.thrust < materials.grip  # tested first, since the processor can predict it
    if weak_motors and left_alone * right_alone > 0.0 and forward * math.copysign(1.0, left_alone) > -BRAKING_SPEED:
        limit = min(limit, materials.thrust * (pitch.substep_seconds / 2.0))
    left = within((left_alone - COUPLING * right_alone) * together, limit)
    right = within((right_alone - COUPLING * left_alone) * together, limit)
    left, right = within(left_alone - COUPLING * right, limit), within(right_alone - COUPLING * left, limit)
    side = within(wheels.side_push - sideways, materials.side_grip * pitch.substep_seconds)

    more_left, more_right, more_side = left - wheels.left_push, right - wheels.right_push, side - wheels.side_push
    wheels.left_push, wheels.right_push, wheels.side_push = left, right, side
    robot.vx += (more_left + more_right) * robot.cos - more_side * robot.sin
    robot.vy += (more_left + more_right) * robot.sin + more_side * robot.cos
    robot.omega += (more_right - more_left) * pitch.turning


def roll(pitch: Pitch) -> None:
    """Slow the ball, and trade its sliding for spin until it rolls."""
    ball, materials = pitch.bodies[BALL], pitch.materials
    speed = length(ball.vx, ball.vy)
    if speed < RESTING_SPEED:
        ball.vx = ball.vy = ball.omega = pitch.roll_x = pitch.roll_y = 0.0
        return
    drag = materials.rolling_drag * pitch.substep_seconds / speed
    drag_x, drag_y = drag * ball.vx, drag * ball.vy
    slip_x, slip_y = ball.vx - pitch.roll_x, ball.vy - pitch.roll_y
    share = SPHERE_INERTIA / (1.0 + SPHERE_INERTIA)  # of the slip, which the ball's speed must give up to roll
    limit = materials.ball_grip * pitch.substep_seconds
    if share * share * (slip_x * slip_x + slip_y * slip_y) > limit * limit:
        share = limit / length(slip_x, slip_y)
    ball.vx -= share * slip_x + drag_x
    ball.vy -= share * slip_y + drag_y
    pitch.roll_x += share * slip_x * (1.0 / SPHERE_INERTIA) - drag_x
    pitch.roll_y += share * slip_y * (1.0 / SPHERE_INERTIA) - drag_y


def unslide(pitch: Pitch, seconds: float) -> None:
    """Take back what the floor has done to a sliding ball in this last stretch of time."""
    ball = pitch.bodies[BALL]
    slip_x, slip_y = ball.vx - pitch.roll_x, ball.vy - pitch.roll_y
    slip = length(slip_x, slip_y)
    if slip > RESTING_SPEED:
        share = pitch.materials.ball_grip * min(seconds, pitch.substep_seconds * 2.0) / slip
        ball.vx += share * slip_x
        ball.vy += share * slip_y
        pitch.roll_x -= share * slip_x * (1.0 / SPHERE_INERTIA)
        pitch.roll_y -= share * slip_y * (1.0 / SPHERE_INERTIA)
