"""The obstacle game: one robot drives to the ball, which marks its target, past five robots that stand still."""

import pydantic

from qarena.core.primitives import clear
from qarena.core.records import Record
from qarena.games.game import Status
from qarena.games.soccer.physics.pitch import Pitch, new_pitch
from qarena.games.soccer.physics.step import advance, command
from qarena.games.soccer.robot import Robot, feel, look
from qarena.games.soccer.rules.placement import PitchSettings, Placement, place, scatter
from qarena.games.soccer.senses import distance

TALLIES = ("collisions",)
COLLISIONS = 0
ARRIVAL_DISTANCE = 0.1
APART = 0.16  # room for the robot to turn on the spot wherever it starts


class AvoidSettings(PitchSettings):
    step_limit: int = pydantic.Field(800, ge=1, le=10**9, description="Steps after which a round is cut short.")


class Course(Record):
    pitch: Pitch
    robot: Robot
    steps: int
    collisions: int
    step_limit: int
    start: Placement


def new_course(settings: AvoidSettings, players: int) -> Course:
    return Course(pitch=new_pitch(), step_limit=settings.step_limit, start=settings.start())


def reset(course: Course, status: Status) -> None:
    if course.start.given:
        place(course.pitch, course.start)
    else:
        scatter(course.pitch, status.rng, APART)
    course.steps = course.collisions = 0
    clear(course.robot)
    look(course.robot, course.pitch, 0, 0)
    course.robot.restarted = True


def step(course: Course, status: Status) -> None:
    pitch, robot = course.pitch, course.robot
    command(pitch, 0, robot.left, robot.right)
    advance(pitch)
    look(robot, pitch, 0, 0)
    feel(robot, pitch.wheels[0].blocked)
    course.steps += 1
    course.collisions += int(robot.collided)
    robot.restarted, robot.arrived = False, distance(robot, robot.ball) < ARRIVAL_DISTANCE
    status.truncated = course.steps >= course.step_limit and not robot.arrived
    status.over = robot.arrived or status.truncated
    if status.over:
        status.results[0].tallies[COLLISIONS] = course.collisions
    if robot.arrived:
        status.winner = 0
        status.results[0].score = 1.0
