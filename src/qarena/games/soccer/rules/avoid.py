"""The obstacle game: one robot drives to the ball, which marks its target, past robots that stand still."""

import pydantic

from qarena.core.geometry import length
from qarena.games.game import Status
from qarena.games.soccer.physics.pitch import BALL
from qarena.games.soccer.physics.step import advance_with
from qarena.games.soccer.placement import lay_out_or_scatter
from qarena.games.soccer.robot import feel
from qarena.games.soccer.settings import PlacedSettings
from qarena.games.soccer.world import World, begin, new_world, send, show_alone

TALLIES = ("collisions",)
COLLISIONS = 0
ARRIVAL_DISTANCE = 0.1
APART = 0.16  # room for the robot to turn on the spot wherever it starts


class AvoidSettings(PlacedSettings):
    step_limit: int = pydantic.Field(800, ge=1, le=10**9, description="Steps after which a round is cut short.")


class Course(World):
    collisions: int
    step_limit: int


def new_course(settings: AvoidSettings, players: int) -> Course:
    return new_world(Course, settings, step_limit=settings.step_limit)


def reset(course: Course, status: Status) -> None:
    begin(course, status.rng)
    lay_out_or_scatter(course.pitch, course.start, status.rng, APART)
    course.collisions = 0
    show_alone(course, status.rng, course.step_limit)


def step(course: Course, status: Status) -> None:
    pitch, robot = course.pitch, course.robots[0]
    send(course, 0)
    advance_with(pitch, len(course.robots))
    course.steps += 1
    show_alone(course, status.rng, course.step_limit)
    feel(robot, pitch.wheels[0].blocked)
    course.collisions += int(robot.collided)
    body, ball = pitch.bodies[0], pitch.bodies[BALL]
    robot.arrived = length(ball.x - body.x, ball.y - body.y) < ARRIVAL_DISTANCE
    status.truncated = course.steps >= course.step_limit and not robot.arrived
    status.over = robot.arrived or status.truncated
    if status.over:
        status.results[0].tallies[COLLISIONS] = course.collisions
    if robot.arrived:
        status.winner = 0
        status.results[0].score = 1.0
