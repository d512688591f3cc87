"""The game of rSoccer's VSS-v0: blue 0 tries to score while five robots wander, with no referee."""

import math
from typing import Annotated

import pydantic

from qarena.core.primitives import clear
from qarena.core.random import Rng, normal
from qarena.core.records import Record
from qarena.games.game import Status
from qarena.games.soccer.field import HALF_LENGTH, ROBOTS, STEP_SECONDS, TEAM_SIZE, TOP_SPEED
from qarena.games.soccer.physics.pitch import Pitch, new_pitch, vary
from qarena.games.soccer.physics.step import advance, command
from qarena.games.soccer.robot import Robot, feel, look
from qarena.games.soccer.rules.placement import PitchSettings, Placement, place, scatter

TALLIES = ("goals", "conceded")
GOALS, CONCEDED = range(len(TALLIES))
APART = 0.1
DEAD_ZONE = 0.05 / TOP_SPEED
# Each wandering wheel follows an Ornstein-Uhlenbeck process.
WANDER_DECAY, WANDER_NOISE = 0.17 * STEP_SECONDS, 0.5 * math.sqrt(STEP_SECONDS)


class VssSettings(PitchSettings):
    step_limit: int = pydantic.Field(400, ge=1, le=10**9, description="Steps after which a round is cut short.")
    variation: float = pydantic.Field(
        0.0, ge=0, le=1, description="Each round's contact frictions are off by up to this share, and grip by less."
    )


class Drill(Record):
    pitch: Pitch
    robot: Robot
    wander: Annotated[list[float], 2 * ROBOTS]  # left and right for each robot; blue 0's are unused
    steps: int
    step_limit: int
    variation: float
    start: Placement


def new_drill(settings: VssSettings, players: int) -> Drill:
    return Drill(
        pitch=new_pitch(), step_limit=settings.step_limit, variation=settings.variation, start=settings.start()
    )


def past_dead_zone(speed: float) -> float:
    """Return the speed that a wheel really takes in the game `vss`. A very slow command stops it."""
    return 0.0 if abs(speed) < DEAD_ZONE else speed


def _wander(drill: Drill, wheel: int, rng: Rng) -> float:
    drill.wander[wheel] += WANDER_NOISE * normal(rng) - WANDER_DECAY * drill.wander[wheel]
    return past_dead_zone(drill.wander[wheel])


def _show(drill: Drill) -> None:
    look(drill.robot, drill.pitch, 0, 0)
    for number in range(TEAM_SIZE):  # rSoccer does not tell their headings, so no task may come to rely on them
        drill.robot.opponents[number].cos, drill.robot.opponents[number].sin = 1.0, 0.0


def reset(drill: Drill, status: Status) -> None:
    if drill.start.given:
        place(drill.pitch, drill.start)
    else:
        scatter(drill.pitch, status.rng, APART)
    vary(drill.pitch.materials, drill.variation, status.rng)
    drill.steps = 0
    for wheel in range(len(drill.wander)):
        drill.wander[wheel] = 0.0
    clear(drill.robot)
    _show(drill)
    drill.robot.restarted = True


def step(drill: Drill, status: Status) -> None:
    pitch, robot = drill.pitch, drill.robot
    command(pitch, 0, past_dead_zone(robot.left), past_dead_zone(robot.right))
    for index in range(1, ROBOTS):
        command(pitch, index, _wander(drill, 2 * index, status.rng), _wander(drill, 2 * index + 1, status.rng))
    advance(pitch)
    _show(drill)
    feel(robot, pitch.wheels[0].blocked)
    drill.steps += 1
    robot.restarted, robot.scored, robot.conceded = False, robot.ball.x > HALF_LENGTH, robot.ball.x < -HALF_LENGTH
    status.over = robot.scored or robot.conceded or drill.steps >= drill.step_limit
    status.truncated = status.over and not (robot.scored or robot.conceded)
    result = status.results[0]
    result.tallies[GOALS], result.tallies[CONCEDED] = robot.scored, robot.conceded
    result.score = result.tallies[GOALS] - result.tallies[CONCEDED]
    if robot.scored:
        status.winner = 0
