"""Robocode's numbers and formulas. The simulator runs on these, and tasks may call them to look ahead.

Lengths are in pixels, times in turns and angles in radians.
"""

import math

from qarena.core.records import Record

MAX_ROBOTS = 10
HALF_SIZE = 18.0
"""Half the side of a robot's square, which never rotates, or the radius of its circle."""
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

SURVIVAL_POINTS = 50.0
LAST_SURVIVOR_POINTS = 10.0
BULLET_KILL_SHARE = 0.2
RAM_KILL_SHARE = 0.3

NEAR = 1e-5
"""Robocode takes numbers that are closer than this for the same."""
_FULL_SPEED_DISTANCE = 20.0  # 8 + 6 + 4 + 2


class Physics(Record):
    """The rules in which the tank games differ, as far as looking ahead needs them. Today's classic has none."""

    _read_only = True

    round_hull: bool  # a tank is a circle, and not a square
    drives_first: bool  # it drives along its old heading, and then turns as far as its new velocity allows
    bullets_in_step: bool  # all bullets move at once, and not one by one in a random order
    c_library_angles: bool  # sines and their kin come from the system, and not from `trigonometry`


def bullet_speed(power: float) -> float:
    """Return how many pixels a bullet of this power flies in one turn."""
    return 20.0 - 3.0 * max(power, MIN_POWER)


def bullet_damage(power: float) -> float:
    """Return the energy that a robot loses when a bullet of this power hits it."""
    return 4.0 * power + 2.0 * (power - 1.0) if power > 1.0 else 4.0 * power


def bullet_refund(power: float) -> float:
    """Return the energy that a hit gives back to the robot that fired."""
    return 3.0 * power


def gun_heat(power: float) -> float:
    """Return the heat that a shot of this power adds to the gun."""
    return 1.0 + power / 5.0


def wall_damage(velocity: float) -> float:
    """Return the energy that a robot loses when it hits a wall at this velocity."""
    return max(abs(velocity) / 2.0 - 1.0, 0.0)


def max_turn_rate(velocity: float) -> float:
    """Return how far the body can turn in one turn at this velocity."""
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
    """Return the velocity after one more turn, with `distance` still to drive. A negative distance is backwards."""
    sign = -1.0 if distance < 0.0 else 1.0
    forward = sign * velocity
    goal = min(_stopping_speed(sign * distance), max_velocity)
    # When reversing, the part of the turn that braking does not need goes to speeding up.
    braking = max(-forward, 0.0) / DECELERATION
    gain = min(braking, 1.0) * DECELERATION + max(1.0 - braking, 0.0) * ACCELERATION
    return sign * max(forward - DECELERATION, min(goal, forward + gain))


def count_down(distance: float, velocity: float, overshooting: bool) -> tuple[float, bool]:
    """The distance still to drive after a turn at this velocity, and whether the tank is too fast to stop in it."""
    if overshooting or abs(distance) < _braking_distance(MAX_VELOCITY):
        # A tank that could not stop in time stays where it comes to rest, and does not drive back.
        if overshooting and abs(velocity) < NEAR:
            distance, overshooting = 0.0, False
        if distance * velocity >= 0.0:
            overshooting = _braking_distance(abs(velocity)) > abs(distance)
    return distance - velocity, overshooting


def _braking_distance(speed: float) -> float:
    distance = 0.0
    for turn in range(1, 4):
        distance += max(speed - turn * DECELERATION, 0.0)
    return distance
