"""A descendant of the classic robot, with 640 states. It must also learn when to fire."""

import math

from qarena import Angle, Flag, Range, Record, tanks

STATE = {"heading": Angle(4), "distance": Range(0, 1000, bins=10, unit="px"), "bearing": Angle(4)}
STATE |= {"hit_wall": Flag, "hit_by_bullet": Flag}
MOVES = {"ahead": (300, 0), "back": (-300, 0), "ahead-left": (300, -30), "ahead-right": (300, 30)}
MOVES |= {"back-left": (-300, -30), "back-right": (-300, 30)}
ACTIONS = [*MOVES, "fire"]


class Memory(Record):
    hit_wall: bool
    hit_by_bullet: bool


def on_hit_wall(robot, memory):
    memory.hit_wall = True


def on_hit_by_bullet(robot, memory):
    memory.hit_by_bullet = True


def state(robot, memory):
    return robot.heading, robot.enemy.distance, robot.enemy.bearing, memory.hit_wall, memory.hit_by_bullet


def act(robot, action, memory):
    memory.hit_wall = memory.hit_by_bullet = False
    if action == "fire":
        tanks.set_fire(robot, 2)
    else:
        distance, degrees = MOVES[action]
        tanks.set_ahead(robot, distance)
        tanks.set_turn(robot, math.radians(degrees))


def steer(robot):
    tanks.lock_radar(robot)
    tanks.point_gun(robot, tanks.linear_aim(robot, 2))


def reward(robot):
    bullets = 9 * robot.hit - 7.5 * robot.missed - 6 * robot.hit_by
    return bullets - 10 * robot.hit_wall - 6 * robot.collided + 100 * robot.won - 20 * robot.died
