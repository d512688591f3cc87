"""Hit boxes: squares that never rotate."""

import numpy as np

from qarena.games.tanks.classic.world import Tank
from qarena.games.tanks.rules import HALF_SIZE


def refresh_box(tank: Tank) -> None:
    # Robocode keeps the box's corner in single precision, which decides near misses.
    tank.box_x = float(np.float32(tank.x - HALF_SIZE)) + HALF_SIZE
    tank.box_y = float(np.float32(tank.y - HALF_SIZE)) + HALF_SIZE


def is_within(dx: float, dy: float, reach: float) -> bool:
    """Tell whether an offset is less than `reach` along both axes."""
    return max(abs(dx), abs(dy)) < reach


def boxes_overlap(tank: Tank, other: Tank) -> bool:
    return is_within(other.box_x - tank.box_x, other.box_y - tank.box_y, 2.0 * HALF_SIZE)


def segment_hits_box(from_x: float, from_y: float, to_x: float, to_y: float, tank: Tank) -> bool:
    """Tell whether a segment touches a box. It misses only if an axis, or its own line, parts them."""
    if min(from_x, to_x) > tank.box_x + HALF_SIZE or max(from_x, to_x) < tank.box_x - HALF_SIZE:
        return False
    if min(from_y, to_y) > tank.box_y + HALF_SIZE or max(from_y, to_y) < tank.box_y - HALF_SIZE:
        return False
    dx, dy, along_x, along_y = tank.box_x - from_x, tank.box_y - from_y, to_x - from_x, to_y - from_y
    return abs(dx * along_y - dy * along_x) <= HALF_SIZE * (abs(along_x) + abs(along_y))
