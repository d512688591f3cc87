"""Beyond 250 pixels asin() is out of its domain. That gives a NaN, which set_turn ignores."""

import math

from qarena import Angle, Range, tanks

STATE = {"distance": Range(0, 800, bins=[250, 450]), "bearing": Angle(4)}
ACTIONS = ["ahead", "back", "left", "right"]


def state(robot):
    return robot.enemy.distance, robot.enemy.bearing


def act(robot, action):
    tanks.set_ahead(robot, -100 if action == 1 else 100)
    if action >= 2:
        tanks.set_turn(robot, (2 * action - 5) * math.asin(robot.enemy.distance / 250))


def steer(robot):
    tanks.lock_radar(robot)
    if robot.enemy.seen:
        tanks.shoot(robot, tanks.linear_aim(robot, 2.0), 2.0, 0.1)


def reward(robot):
    return robot.damage_dealt - robot.damage_taken - robot.wall_damage
