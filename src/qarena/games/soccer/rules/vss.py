"""The game of rSoccer's VSS-v0: blue 0 tries to score while the other robots wander, with no referee."""

import math
from typing import Annotated

import pydantic

from qarena.core.random import Rng, normal
from qarena.games.game import Status
from qarena.games.soccer.field import MAX_ROBOTS, TOP_SPEED
from qarena.games.soccer.physics.pitch import BALL, vary
from qarena.games.soccer.physics.step import advance_with, command
from qarena.games.soccer.placement import lay_out_or_scatter
from qarena.games.soccer.robot import feel
from qarena.games.soccer.settings import PlacedSettings, Span, dead_zone_of
from qarena.games.soccer.world import World, begin, new_world, send, show_alone

TALLIES = ("goals", "conceded")
GOALS, CONCEDED = range(len(TALLIES))
APART = 0.1
DEAD_SPEED = 0.05
# Each wandering wheel follows an Ornstein-Uhlenbeck process.
WANDER_DECAY, WANDER_NOISE = 0.17, 0.5


class VssSettings(PlacedSettings):
    dead_zone: Span = dead_zone_of(DEAD_SPEED)
    step_limit: int = pydantic.Field(400, ge=1, le=10**9, description="Steps after which a round is cut short.")
    variation: float = pydantic.Field(
        0.0, ge=0, le=1, description="Each round's contact frictions are off by up to this share, and grip by less."
    )


class Episode(World):
    wander: Annotated[list[float], 2 * MAX_ROBOTS]  # left and right for each robot; blue 0's are unused
    step_limit: int
    variation: float


def new_episode(settings: VssSettings, players: int) -> Episode:
    return new_world(Episode, settings, step_limit=settings.step_limit, variation=settings.variation)


def past_dead_zone(speed: float) -> float:
    """Return the speed that a wheel really takes in rSoccer's VSS-v0. A very slow command stops it."""
    return 0.0 if abs(speed) < DEAD_SPEED / TOP_SPEED else speed


def _wander(episode: Episode, wheel: int, rng: Rng) -> float:
    seconds = episode.reality.step_seconds
    decay, noise = WANDER_DECAY * seconds, WANDER_NOISE * math.sqrt(seconds)
    episode.wander[wheel] += noise * normal(rng) - decay * episode.wander[wheel]
    return episode.wander[wheel]


def _show(episode: Episode, rng: Rng) -> None:
    show_alone(episode, rng, episode.step_limit)
    opponents = episode.robots[0].opponents
    for number in range(len(opponents)):  # rSoccer does not tell their headings, so no task may come to rely on them
        opponents[number].cos, opponents[number].sin = 1.0, 0.0


def reset(episode: Episode, status: Status) -> None:
    begin(episode, status.rng)
    lay_out_or_scatter(episode.pitch, episode.start, status.rng, APART)
    vary(episode.pitch.materials, episode.variation, status.rng)
    for wheel in range(len(episode.wander)):
        episode.wander[wheel] = 0.0
    _show(episode, status.rng)


def step(episode: Episode, status: Status) -> None:
    pitch, robot = episode.pitch, episode.robots[0]
    send(episode, 0)
    for index in range(1, pitch.robots):
        command(pitch, index, _wander(episode, 2 * index, status.rng), _wander(episode, 2 * index + 1, status.rng))
    advance_with(pitch, len(episode.robots))
    episode.steps += 1
    _show(episode, status.rng)
    feel(robot, pitch.wheels[0].blocked)
    ball_x, end = pitch.bodies[BALL].x, pitch.field.half_length
    robot.scored, robot.conceded = ball_x > end, ball_x < -end
    status.over = robot.scored or robot.conceded or episode.steps >= episode.step_limit
    status.truncated = status.over and not (robot.scored or robot.conceded)
    result = status.results[0]
    result.tallies[GOALS], result.tallies[CONCEDED] = robot.scored, robot.conceded
    result.score = result.tallies[GOALS] - result.tallies[CONCEDED]
    if robot.scored:
        status.winner = 0
