"""Things that most tanks do: keep the radar on the enemy, aim, and drive without hitting walls."""

import math

from qarena.core.geometry import clamp, length, relative_angle
from qarena.games.tanks.robot import (
    Robot,
    set_adjust_gun_for_body,
    set_adjust_radar_for_gun,
    set_ahead,
    set_fire,
    set_gun_turn,
    set_radar_turn,
    set_turn,
)
from qarena.games.tanks.rules import HALF_SIZE, bullet_speed
from qarena.games.tanks.skills.prediction import skirt_walls
from qarena.games.tanks.trigonometry import asin, atan2, cos, sin

FAR = 1000.0
WALL_PROBE = 130.0


def lock_radar(robot: Robot) -> None:
    """Keep the radar on the enemy, or sweep until it is found. The gun and the radar no longer turn with the body."""
    set_adjust_gun_for_body(robot, True)
    set_adjust_radar_for_gun(robot, True)
    if robot.enemy.seen and robot.others == 1:
        # Swinging as far again past it keeps a moving target in the beam.
        set_radar_turn(robot, 2.0 * relative_angle(robot.enemy.direction - robot.radar_heading))
    else:
        set_radar_turn(robot, math.tau)


def direction_to(robot: Robot, x: float, y: float) -> float:
    """Return the direction from the robot to the point (x, y), from -pi to pi."""
    return atan2(robot, x - robot.x, y - robot.y)


def centre_distance(robot: Robot) -> float:
    """Return the distance from the robot to the centre of the field."""
    return length(robot.x - robot.field_width / 2.0, robot.y - robot.field_height / 2.0)


def wall_distance(robot: Robot) -> float:
    """Return the distance from the robot's side to the nearest wall."""
    return min(min(robot.x, robot.field_width - robot.x), min(robot.y, robot.field_height - robot.y)) - HALF_SIZE


def room(robot: Robot, x: float, y: float, direction: float) -> float:
    """Return how far a robot at (x, y) can drive in a direction before it touches a wall."""
    east, north = sin(robot, direction), cos(robot, direction)
    across = (robot.field_width - x if east > 0.0 else x) - HALF_SIZE
    along = (robot.field_height - y if north > 0.0 else y) - HALF_SIZE
    return max(0.0, min(across / max(abs(east), 1e-9), along / max(abs(north), 1e-9)))


def enemy_sideways(robot: Robot) -> float:
    """Return the enemy's velocity across the line of sight. Clockwise is positive."""
    enemy = robot.enemy
    return enemy.velocity * sin(robot, enemy.heading - enemy.direction)


def enemy_closing(robot: Robot) -> float:
    """Return the enemy's velocity towards this robot."""
    enemy = robot.enemy
    return -enemy.velocity * cos(robot, enemy.heading - enemy.direction)


def linear_aim(robot: Robot, power: float) -> float:
    """Return the direction in which a shot meets the enemy, if the enemy keeps its velocity and heading."""
    lead = asin(robot, enemy_sideways(robot) / bullet_speed(power)) if robot.enemy.velocity != 0.0 else 0.0
    return robot.enemy.direction + lead


def circular_aim(robot: Robot, power: float, velocity: float, turn_rate: float) -> float:
    """Return the direction in which a shot meets an enemy that keeps this velocity and turn rate, up to a wall."""
    enemy = robot.enemy
    x, y = enemy.x, enemy.y
    for _ in range(3):  # the flight time and the meeting point settle on each other
        turns = length(x - robot.x, y - robot.y) / bullet_speed(power)
        swing = turn_rate * turns / 2.0
        chord = velocity * turns * (sin(robot, swing) / swing if abs(swing) > 1e-6 else 1.0)
        x = clamp(enemy.x + chord * sin(robot, enemy.heading + swing), HALF_SIZE, robot.field_width - HALF_SIZE)
        y = clamp(enemy.y + chord * cos(robot, enemy.heading + swing), HALF_SIZE, robot.field_height - HALF_SIZE)
    return direction_to(robot, x, y)


def point_gun(robot: Robot, direction: float) -> None:
    """Turn the gun to a direction, by the shorter way round."""
    set_gun_turn(robot, relative_angle(direction - robot.gun_heading))


def shoot(robot: Robot, direction: float, power: float, tolerance: float) -> None:
    """Turn the gun to a direction, and fire if it is within `tolerance` of it already."""
    point_gun(robot, direction)
    if abs(robot.gun_turn_remaining) < tolerance:
        set_fire(robot, power)


def drive_towards(robot: Robot, direction: float) -> None:
    """Drive in a direction at full speed, backwards if that needs less turning."""
    turn = relative_angle(direction - robot.heading)
    backwards = abs(turn) > math.pi / 2.0
    set_turn(robot, relative_angle(turn + math.pi) if backwards else turn)
    set_ahead(robot, -FAR if backwards else FAR)


def along_walls(robot: Robot, direction: float, side: float) -> float:
    """Return `direction`, turned just enough to run along the walls. `side` is 1 to turn it clockwise, or -1."""
    east, north = skirt_walls(robot, robot.x, robot.y, sin(robot, direction), cos(robot, direction), side, WALL_PROBE)
    return atan2(robot, east, north)


def orbit(robot: Robot, side: float, closing: float) -> None:
    """Drive round the enemy, clockwise if `side` is 1 and the other way if -1. `closing` is an angle towards it."""
    drive_towards(robot, along_walls(robot, robot.enemy.direction - side * (math.pi / 2.0 - closing), side))
