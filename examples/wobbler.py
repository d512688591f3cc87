"""A robot with nothing to learn. It circles its enemy, turns back at random, and aims ahead of it."""

import math

from qarena import Record, relative_angle, tanks, uniform


class Settings(Record):
    distance: float = 250
    power: float = 2
    flip: float = 0.05  # the chance in each turn that it turns back


class Memory(Record):
    way: int = 1


def steer(robot, memory, settings, rng):
    tanks.lock_radar(robot)
    enemy = robot.enemy
    if robot.hit_wall or uniform(rng) < settings.flip:
        memory.way = -memory.way
    if enemy.seen:
        sideways = enemy.velocity * math.sin(enemy.heading - enemy.direction)
        tanks.point_gun(robot, enemy.direction + sideways / 14)
        tanks.set_fire(robot, settings.power)
        inwards = memory.way * (enemy.distance - settings.distance) / 600
        tanks.set_turn(robot, relative_angle(enemy.bearing + math.pi / 2 - inwards))
        tanks.set_ahead(robot, 100 * memory.way)
