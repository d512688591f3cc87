from __future__ import annotations

from enum import IntEnum
from math import inf, nan
from typing import Annotated

from qarena import Angle, Choice, Range, Record


STATE = {'ball': Range(low=0, high=1, bins=(0.15, 0.4), unit=''), 'bearing': Angle(bins=4, centred=True), 'place': Choice(cases=3), 'gap': Range(low=0, high=0.5, bins=(0.1,), unit='')}


ACTIONS = ('push', 'post', 'chase', 'skill', )


from qarena.games.soccer.robot import Mover as Mover


class Memory(Record):
    ball: Mover


from qarena.games.soccer.field import in_own_area as in_own_area


def reward(robot):
    return int(robot.scored) - int(robot.conceded) + 0.01 * robot.ball.vx - 0.001 * in_own_area(robot.x, robot.y)


from qarena.games.soccer.senses import bearing as bearing


from qarena.games.soccer.senses import distance as distance


from qarena.games.soccer.senses import gaps as gaps


from qarena.games.soccer.senses import mates_nearer_ball as mates_nearer_ball


def state(robot):
    ahead, _, _, _ = gaps(robot)
    return distance(robot, robot.ball), bearing(robot, robot.ball), mates_nearer_ball(robot), ahead


HALF_LENGTH = 0.75


TOP_SPEED = 1.1979939985689079


from qarena.games.soccer.senses import ahead_of as ahead_of


from qarena.kernel.geometry import clamp as clamp


from qarena.kernel.primitives import copy as copy


from qarena.games.soccer.skills import drive as drive


from qarena.games.soccer.senses import gap_towards as gap_towards


from qarena.games.soccer.senses import left_of as left_of


from qarena.games.soccer.senses import mates_further_back as mates_further_back


from qarena.games.soccer.senses import other_robot as other_robot


from qarena.games.soccer.skills import perform as perform


from qarena.games.soccer.skills import push as push


from qarena.games.soccer.skills import spin_kick as spin_kick


from qarena.games.soccer.skills import take_post as take_post


def steer(robot, action, memory):
    copy(memory.ball, robot.ball)
    dx, dy = memory.ball.x - robot.x, memory.ball.y - robot.y
    if distance(robot, memory.ball) < 0.07 and abs(left_of(robot, dx, dy)) > abs(ahead_of(robot, dx, dy)):
        spin_kick(robot, HALF_LENGTH, 0.0)
    elif action == 0:
        push(robot, HALF_LENGTH, 0.0)
    elif action == 1:
        take_post(robot, -0.5 + 0.3 * mates_further_back(robot), clamp(other_robot(robot, 0).y, -0.3, 0.3))
    elif action == 2:
        drive(robot, dx, dy, TOP_SPEED * clamp(5.0 * gap_towards(robot, robot.cos, robot.sin), 0.3, 0.8))
    else:
        perform(robot, 0)
