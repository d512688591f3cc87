"""Robocode's numbers and formulas. The simulator runs on these, and tasks may call them to look ahead.

Lengths are in pixels, times in turns and angles in radians.
"""

import math

MAX_ROBOTS = 10
HALF_SIZE = 18.0
"""A robot is a square of twice this side, which never rotates."""
START_ENERGY = 100.0
START_GUN_HEAT = 3.0

MAX_VELOCITY = 8.0
ACCELERATION = 1.0
DECELERATION = 2.0
MAX_TURN_DEGREES = 10.0
MAX_TURN_RATE = math.radians(MAX_TURN_DEGREES)
GUN_TURN_RATE = math.radians(20.0)
RADAR_TURN_RATE = math.radians(45.0)
RADAR_RANGE = 1200.0

MIN_POWER = 0.1
MAX_POWER = 3.0
RAM_DAMAGE = 0.6
"""What each robot loses in a collision."""
ZAP_DAMAGE = 0.1
"""What each robot loses per turn once the round has been quiet for too long."""

_FULL_SPEED_DISTANCE = 20.0  # 8 + 6 + 4 + 2


def bullet_speed(power: float) -> float:
    return 20.0 - 3.0 * max(power, MIN_POWER)


def bullet_damage(power: float) -> float:
    return 4.0 * power + 2.0 * (power - 1.0) if power > 1.0 else 4.0 * power


def bullet_refund(power: float) -> float:
    """The energy that a hit gives back to the robot that fired."""
    return 3.0 * power


def gun_heat(power: float) -> float:
    return 1.0 + power / 5.0


def wall_damage(velocity: float) -> float:
    return max(abs(velocity) / 2.0 - 1.0, 0.0)


def max_turn_rate(velocity: float) -> float:
    """How far the body can turn in one turn at this velocity."""
    return (0.4 + 0.6 * (1.0 - abs(velocity) / MAX_VELOCITY)) * MAX_TURN_RATE


def _stopping_speed(distance: float) -> float:
    """The highest speed from which a robot can still stop after exactly `distance`."""
    if distance >= _FULL_SPEED_DISTANCE:
        return MAX_VELOCITY
    if distance <= DECELERATION:
        return distance
    turns = float(math.ceil((math.sqrt(4.0 * distance + 1.0) - 1.0) / 2.0))
    return (turns - 1.0) * DECELERATION + (distance - turns * (turns - 1.0)) / turns


def next_velocity(velocity: float, distance: float, max_velocity: float) -> float:
    """The velocity after one more turn, with `distance` still to drive (negative is backwards)."""
    sign = -1.0 if distance < 0.0 else 1.0
    forward = sign * velocity
    goal = min(_stopping_speed(sign * distance), max_velocity)
    # When reversing, the part of the turn that braking does not need goes to speeding up.
    braking = max(-forward, 0.0) / DECELERATION
    gain = min(braking, 1.0) * DECELERATION + max(1.0 - braking, 0.0) * ACCELERATION
    return sign * max(forward - DECELERATION, min(goal, forward + gain))
