from __future__ import annotations

from enum import IntEnum
from math import inf, nan
from typing import Annotated

from qarena import Angle, Choice, Range, Record


STATE = {'distance': Range(low=0, high=800, bins=3, unit=''), 'gun': Angle(bins=4, centred=True), 'wall': Range(low=0, high=300, bins=(80,), unit='')}


ACTIONS = ('clockwise', 'anticlockwise', 'either', )


from qarena.games.tanks.trails import Trails as Trails


from qarena.games.tanks.waves import Wave as Wave


from qarena.games.tanks.prediction import Motion as Motion


from qarena.learn.cases.neighbours import Neighbours as Neighbours


class Memory(Record):
    side: float = 1.0
    closing: float
    flying: bool
    distance: float
    sideways: float
    trails: Trails
    mine: Wave
    theirs: Wave
    imagined: Motion
    found: Neighbours


from qarena.learn.cases.tree import Node as Node


class KeptSituations(Record):
    count: int
    added: int
    root: int
    made: Annotated[list[int], 2]
    spare: Annotated[list[int], 2]
    leaves: Annotated[list[int], 48]
    nodes: Annotated[list[Node], 12]
    boxes: Annotated[list[float], 48]
    members: Annotated[list[int], 384]
    columns: Annotated[list[float], 768]
    moving: Annotated[list[float], 2]


class Battle(Record):
    shots: KeptSituations
    factors: Annotated[list[float], 48]


def reward(robot):
    return robot.damage_dealt - robot.damage_taken


from qarena.kernel.geometry import relative_angle as relative_angle


from qarena.games.tanks.skills import wall_distance as wall_distance


def state(robot):
    return robot.enemy.distance, relative_angle(robot.gun_heading - robot.heading), wall_distance(robot)


from qarena.kernel.random import below as below


from qarena.kernel.geometry import clamp as clamp


from qarena.kernel.random import normal as normal


from qarena.games.tanks.robot import set_max_velocity as set_max_velocity


from qarena.kernel.random import uniform as uniform


def act(robot, action, memory, rng):
    memory.side = 1.0 - 2.0 * (below(rng, 2) if action == 2 else action)
    memory.closing = clamp(0.2 + 0.2 * normal(rng), -0.3, 0.6)
    set_max_velocity(robot, 5.0 + 3.0 * uniform(rng))


WEIGHTS = (0.01, 0.25, )


from qarena.games.tanks.prediction import advance as advance


from qarena.games.tanks.rules import bullet_speed as bullet_speed


from qarena.kernel.primitives import clear as clear


from qarena.games.tanks.waves import enemy_bullet as enemy_bullet


from qarena.games.tanks.skills import enemy_sideways as enemy_sideways


from qarena.games.tanks.waves import factor_at as factor_at


from qarena.learn.cases.neighbours import find_nearest as find_nearest


import gunnery as gunnery


from qarena.games.tanks.waves import has_passed as has_passed


from qarena.games.tanks.waves import is_on_wave as is_on_wave


from qarena.games.tanks.trails import keep_trails as keep_trails


from qarena.games.tanks.waves import launch as launch


from qarena.games.tanks.trails import launch_enemy_wave as launch_enemy_wave


from qarena.games.tanks.skills import lock_radar as lock_radar


from qarena.games.tanks.skills import orbit as orbit


from qarena.learn.cases.neighbours import remember as remember


from qarena.games.tanks.prediction import set_motion as set_motion


from qarena.games.tanks.skills import shoot as shoot


def steer(robot, memory, battle):
    lock_radar(robot)
    enemy = robot.enemy
    if not enemy.known:
        return
    keep_trails(robot, memory.trails)
    if enemy.fired > 0.0:
        launch_enemy_wave(robot, memory.trails, memory.theirs, enemy.fired)
    for i in range(robot.event_count):
        if is_on_wave(memory.theirs, enemy_bullet(robot.events[i]), robot.time):
            memory.side = -memory.side
    clear(memory.imagined)
    set_motion(memory.imagined, robot.x, robot.y, robot.heading, robot.velocity)
    advance(robot, memory.imagined, 1.0, 0.0, True)
    orbit(robot, memory.side, memory.closing if memory.imagined.x < 600.0 else 0.0)
    power = gunnery.power_for(robot)
    if memory.flying and has_passed(memory.mine, enemy.x, enemy.y, robot.time):
        case = remember(battle.shots, (memory.distance, memory.sideways), WEIGHTS)
        battle.factors[case], memory.flying = factor_at(memory.mine, enemy.x, enemy.y), False
    if not memory.flying:
        launch(memory.mine, robot.x, robot.y, robot.time, power, enemy.direction, 1.0)
        memory.flying, memory.distance, memory.sideways = True, enemy.distance, enemy_sideways(robot)
    find_nearest(battle.shots, (enemy.distance, enemy_sideways(robot)), WEIGHTS, 3, memory.found)
    factor = battle.factors[memory.found.cases[0]] if memory.found.count > 0 else 0.0
    shoot(robot, enemy.direction + factor * 8.0 / bullet_speed(power), power, 0.1)
