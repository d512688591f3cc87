"""The blocking calls of Robocode's `Robot`, in degrees. Each gives its order and returns what it waits for."""

import math

from qarena.games.tanks.robot import (
    Robot,
    restore_amounts,
    save_amounts,
    set_ahead,
    set_fire,
    set_gun_turn,
    set_turn,
)
from qarena.games.tanks.steps import DRIVEN, GUN_TURNED, ONE_TURN, RESCAN, TURNED, WATCHED_TURN


def is_over(robot: Robot, wait: int) -> bool:
    if wait == DRIVEN:
        return robot.distance_remaining == 0.0
    if wait == GUN_TURNED:
        return robot.gun_turn_remaining == 0.0
    return wait < DRIVEN or robot.turn_remaining == 0.0


def ahead(robot: Robot, distance: float) -> int:
    set_ahead(robot, distance)
    return DRIVEN


def right(robot: Robot, angle: float) -> int:
    set_turn(robot, math.radians(angle))
    return TURNED


def wait_for_right(robot: Robot, angle: float) -> int:
    """Order a turn to the right and wait for its end, as setTurnRight and waitFor do."""
    set_turn(robot, math.radians(angle))
    return WATCHED_TURN


def gun_right(robot: Robot, angle: float) -> int:
    set_gun_turn(robot, math.radians(angle))
    return GUN_TURNED


def fire(robot: Robot, power: float) -> int:
    """Order a shot. This takes a turn whether or not the gun is ready."""
    set_fire(robot, power)
    return ONE_TURN


def rescan(robot: Robot) -> int:
    robot.force_scan = True
    return RESCAN


def stop(robot: Robot) -> int:
    save_amounts(robot, False)
    return ONE_TURN


def resume(robot: Robot) -> int:
    restore_amounts(robot)
    return ONE_TURN


def degrees(angle: float) -> float:
    """Convert an angle as Robocode's getters round it, which is not as math.degrees does."""
    return angle * 180.0 / math.pi
