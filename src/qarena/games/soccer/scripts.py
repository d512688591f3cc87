"""The built-in players. Learners are measured against these, so a change here changes every published figure."""

import math
from collections.abc import Callable

from qarena.core.random import below
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Script
from qarena.games.soccer.field import in_goal_area
from qarena.games.soccer.prediction import predict
from qarena.games.soccer.robot import NO_SKILL, Robot
from qarena.games.soccer.senses import distance
from qarena.games.soccer.skills import INTERCEPT, KEEP_GOAL, SHOOT, SKILLS, perform, push, take_post, target_x

RANDOM_HOLD = 4  # steps
WING_DEPTH = 0.15  # a robot on a wing stays this far behind the ball for each field player that is nearer to it


class SkillChoice(Record):
    skill: int
    steps_left: int


def _nearer_field_players(robot: Robot) -> int:
    own, count = distance(robot, robot.ball), 0
    for mate in range(1, len(robot.mates)):
        if distance(robot.mates[mate], robot.ball) < own:
            count += 1
    return count


def scripted(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    predict(robot)
    rank, ball = _nearer_field_players(robot) if robot.number > 0 else 0, robot.ball
    if rank > 1:  # only with five a side
        robot.skill = NO_SKILL
        x = max(ball.x - WING_DEPTH * rank, WING_DEPTH * rank - robot.field.half_length)
        take_post(robot, x, math.copysign(robot.field.half_width / 2.0, robot.y))
        return
    if robot.number == 0:
        choice.skill = KEEP_GOAL
    elif rank == 0 and not in_goal_area(robot.field, ball.x, ball.y):
        choice.skill = SHOOT
    else:
        choice.skill = INTERCEPT
    perform(robot, choice.skill)


def random_skill(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    if seat.new_round or choice.steps_left == 0:
        choice.skill, choice.steps_left = below(seat.rng, len(SKILLS)), RANDOM_HOLD
    choice.steps_left -= 1
    predict(robot)
    perform(robot, choice.skill)


def _always(skill: int) -> Callable[[Robot, SkillChoice, Seat], None]:
    def fixed_skill(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
        predict(robot)
        perform(robot, skill)

    return fixed_skill


def pusher(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    predict(robot)
    push(robot, target_x(robot), 0.0)


TEAMS = {
    "scripted": Script(scripted, SkillChoice, "A keeper; of the others, the nearest shoots and the next intercepts."),
    "random": Script(random_skill, SkillChoice, "Each robot draws a new skill ten times a second."),
    **{
        name: Script(_always(skill), SkillChoice, f"Its robots always {name.replace('_', ' ')}.")
        for skill, name in enumerate(SKILLS)
    },
}
STRIKERS = {"pusher": Script(pusher, SkillChoice, "Curves in behind the ball and pushes it at the goal.")}
