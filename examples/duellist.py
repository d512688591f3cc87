"""A course robot with 108 states. The gun follows the enemy by itself, and firing is one of the six actions."""

import math

from qarena import Angle, Range, Record, tanks

STATE = {
    "distance": Range(0, 800, bins=[150, 400], unit="px"),
    "bearing": Angle(4, centred=False),
    "energy": Range(0, 100, bins=[30, 70]),
    "enemy_energy": Range(0, 100, bins=[30, 70]),
}
ACTIONS = ["forward", "back", "left", "right", "fire", "face"]


class Settings(Record):
    intermediate: bool = True  # Pay for hits, walls and collisions too, not only for how the round ends.


def state(robot):
    return robot.enemy.distance, robot.enemy.bearing, robot.energy, robot.enemy.energy


def act(robot, action):
    if action in ("forward", "back"):
        tanks.set_ahead(robot, 100 if action == "forward" else -100)
    elif action in ("left", "right"):
        tanks.set_turn(robot, math.radians(45 if action == "right" else -45))
    elif action == "fire":
        tanks.set_fire(robot, 3)
    else:
        tanks.set_turn(robot, robot.enemy.bearing)


def steer(robot):
    tanks.lock_radar(robot)
    tanks.point_gun(robot, robot.enemy.direction)


def reward(robot, settings):
    ending = (100 if robot.won else 0) - (100 if robot.died else 0)
    bullets = (10 if robot.hit > 0 else 0) - (10 if robot.hit_by > 0 else 0)
    crashes = (5 if robot.hit_wall else 0) + (3 if robot.collided else 0)
    return ending + bullets - crashes if settings.intermediate else ending
