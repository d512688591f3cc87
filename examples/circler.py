"""A course robot with 625 states and five whole manoeuvres as its actions."""

import math

from qarena import Range, tanks

STATE = {
    "energy": Range(0, 100, bins=5),
    "enemy_energy": Range(0, 100, bins=5),
    "distance": Range(0, 750, bins=5, unit="px"),
    "centre_distance": Range(0, 500, bins=5, unit="px"),
}
ACTIONS = ["circle", "retreat", "advance", "fire", "centre"]


def state(robot):
    return robot.energy, robot.enemy.energy, robot.enemy.distance, tanks.centre_distance(robot)


def steer(robot, action):
    tanks.lock_radar(robot)
    tanks.point_gun(robot, robot.enemy.direction)
    if action == "circle":
        tanks.orbit(robot, 1.0, 0.0)
    elif action == "retreat":
        tanks.drive_towards(robot, robot.enemy.direction + math.pi)
    elif action == "advance":
        tanks.drive_towards(robot, robot.enemy.direction)
    elif action == "centre":
        tanks.drive_towards(robot, tanks.direction_to(robot, robot.field_width / 2, robot.field_height / 2))
    else:
        tanks.set_ahead(robot, 0)
        tanks.set_fire(robot, 3)


def reward(robot):
    bullets = (1 if robot.hit > 0 else 0) - (0.25 if robot.hit_by > 0 else 0)
    return bullets + (2 if robot.won else 0) - (0.5 if robot.died else 0)
