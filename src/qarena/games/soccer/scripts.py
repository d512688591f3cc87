"""The built-in players. Learners are measured against these, so a change here changes every published figure."""

from collections.abc import Callable

from qarena.core.random import below
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Script
from qarena.games.soccer.field import in_own_area
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.senses import distance
from qarena.games.soccer.skills import INTERCEPT, KEEP_GOAL, SHOOT, SKILLS, TARGET_X, perform, push

RANDOM_HOLD = 4  # steps


class SkillChoice(Record):
    skill: int
    steps_left: int


def scripted(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    nearer = distance(robot, robot.ball) <= distance(robot.mates[1], robot.ball)  # than the other field player
    if robot.number == 0:
        choice.skill = KEEP_GOAL
    elif nearer and not in_own_area(robot.ball.x, robot.ball.y):
        choice.skill = SHOOT
    else:
        choice.skill = INTERCEPT
    perform(robot, choice.skill)


def random_skill(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    if seat.new_round or choice.steps_left == 0:
        choice.skill, choice.steps_left = below(seat.rng, len(SKILLS)), RANDOM_HOLD
    choice.steps_left -= 1
    perform(robot, choice.skill)


def _always(skill: int) -> Callable[[Robot, SkillChoice, Seat], None]:
    def fixed_skill(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
        perform(robot, skill)

    return fixed_skill


def pusher(robot: Robot, choice: SkillChoice, seat: Seat) -> None:
    push(robot, TARGET_X, 0.0)


TEAMS = {
    "scripted": Script(scripted, SkillChoice, "A keeper; of the others, the nearer shoots and the further intercepts."),
    "random": Script(random_skill, SkillChoice, "Each robot draws a new skill ten times a second."),
    **{
        name: Script(_always(skill), SkillChoice, f"All three robots always {name.replace('_', ' ')}.")
        for skill, name in enumerate(SKILLS)
    },
}
STRIKERS = {"pusher": Script(pusher, SkillChoice, "Curves in behind the ball and pushes it at the goal.")}
