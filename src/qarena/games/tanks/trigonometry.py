"""Sines and their kin in plain arithmetic, which gives the same bits on every system.

Each system's C library rounds these in its own way, and one bit can change a battle. The rules of Robocode 1.9.3.9
still use the C library, because stored runs were trained so.
"""

import math

from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.robot import Robot


def sin(robot: Robot, angle: float) -> float:
    if robot.physics.c_library_angles:
        return math.sin(angle)
    return math.copysign(1.0, angle) * unit_vector(abs(angle))[0]


def cos(robot: Robot, angle: float) -> float:
    return math.cos(angle) if robot.physics.c_library_angles else unit_vector(abs(angle))[1]


def tan(robot: Robot, direction: float) -> float:
    if robot.physics.c_library_angles:
        return math.tan(direction)
    east, north = unit_vector(direction)
    return east / north


def asin(robot: Robot, sine: float) -> float:
    return math.asin(sine) if robot.physics.c_library_angles else arctan2(sine, math.sqrt((1.0 - sine) * (1.0 + sine)))


def atan2(robot: Robot, east: float, north: float) -> float:
    return math.atan2(east, north) if robot.physics.c_library_angles else arctan2(east, north)
