"""A descendant of the classic robot, with 640 states. It must also learn when to fire."""

import math

from qarena import Angle, Flag, Range, Record, tanks

STATE = {"heading": Angle(4), "distance": Range(0, 1000, bins=10, unit="px"), "bearing": Angle(4)}
STATE |= {"hit_wall": Flag, "hit_by_bullet": Flag}
ACTIONS = ["ahead", "back", "ahead-left", "ahead-right", "back-left", "back-right", "fire"]
DRIVE = [300, -300, 300, 300, -300, -300, 0]
TURN = [0, 0, -30, 30, -30, 30, 0]
FIRE = 6


class Memory(Record):
    hit_wall: bool
    hit_by_bullet: bool


def observe(robot, memory):
    memory.hit_wall = memory.hit_wall or robot.hit_wall
    memory.hit_by_bullet = memory.hit_by_bullet or robot.hit_by > 0


def state(robot, memory):
    return robot.heading, robot.enemy.distance, robot.enemy.bearing, memory.hit_wall, memory.hit_by_bullet


def act(robot, action, memory):
    memory.hit_wall = memory.hit_by_bullet = False
    if action == FIRE:
        tanks.set_fire(robot, 2)
    else:
        tanks.set_ahead(robot, DRIVE[action])
        tanks.set_turn(robot, math.radians(TURN[action]))


def steer(robot):
    tanks.lock_radar(robot)
    tanks.point_gun(robot, tanks.linear_aim(robot, 2))


def reward(robot):
    bullets = 9 * robot.hit - 7.5 * robot.missed - 6 * robot.hit_by
    return bullets - 10 * robot.hit_wall - 6 * robot.collided + 100 * robot.won - 20 * robot.died
