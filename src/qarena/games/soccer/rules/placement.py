"""Where a round starts: by lot, or where the user says."""

import itertools
import math
from typing import Annotated

import pydantic

from qarena.core.geometry import length
from qarena.core.random import Rng
from qarena.core.records import Record
from qarena.games.game import GameSettings
from qarena.games.soccer.field import GOAL_DEPTH, GOAL_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH, ROBOTS, TEAM_SIZE
from qarena.games.soccer.physics.overlaps import find_contacts
from qarena.games.soccer.physics.pitch import BALL, Pitch, either_way, new_pitch, place_ball, place_robot

SCATTER_X, SCATTER_Y = 0.65, 0.55
CLOSEST_ROBOTS = 0.0825  # the league's referee refuses centres that are nearer
NAMES = (*(f"{team} {number}" for team in ("blue", "yellow") for number in range(TEAM_SIZE)), "the ball")


class Pose(Record):
    x: float
    y: float
    heading: float


class Placement(Record):
    given: bool
    poses: Annotated[list[Pose], ROBOTS + 1]  # numbered as the bodies are


def place(pitch: Pitch, placement: Placement) -> None:
    for index in range(ROBOTS):
        pose = placement.poses[index]
        place_robot(pitch, index, pose.x, pose.y, pose.heading)
    place_ball(pitch, placement.poses[BALL].x, placement.poses[BALL].y)


def _is_crowded(pitch: Pitch, x: float, y: float, placed: int, apart: float) -> bool:
    for index in range(placed + 1):
        body = pitch.bodies[BALL if index == placed else index]
        if length(body.x - x, body.y - y) < apart:
            return True
    return False


def scatter(pitch: Pitch, rng: Rng, apart: float) -> None:
    """Place the ball and then each robot by lot, with centres at least `apart` from each other."""
    place_ball(pitch, either_way(rng, SCATTER_X), either_way(rng, SCATTER_Y))
    placed = 0
    while placed < ROBOTS:
        x, y = either_way(rng, SCATTER_X), either_way(rng, SCATTER_Y)
        if not _is_crowded(pitch, x, y, placed, apart):
            place_robot(pitch, placed, x, y, either_way(rng, math.pi))
            placed += 1


def _placement(rows: list[list[float]] | None) -> Placement:
    placement = Placement(given=rows is not None)
    for index, row in enumerate(rows or ()):
        pose = placement.poses[index - 1 if index else BALL]
        pose.x, pose.y, pose.heading = (*row, 0.0)[:3]
    return placement


def _check(placement: Placement) -> None:
    for name, pose in zip(NAMES, placement.poses, strict=True):
        end = HALF_LENGTH + (GOAL_DEPTH if abs(pose.y) < GOAL_HALF_WIDTH else 0.0)
        if abs(pose.x) >= end or abs(pose.y) >= HALF_WIDTH:
            raise ValueError(f"{name} at ({pose.x:g}, {pose.y:g}) lies off the field")
    for first, second in itertools.combinations(range(ROBOTS), 2):
        a, b = placement.poses[first], placement.poses[second]
        if length(a.x - b.x, a.y - b.y) < CLOSEST_ROBOTS:
            raise ValueError(f"{NAMES[first]} overlaps {NAMES[second]}: keep centres {CLOSEST_ROBOTS} m apart")
    pitch = new_pitch()
    place(pitch, placement)
    find_contacts(pitch)
    if pitch.contact_count:
        first, second = sorted((pitch.contacts[0].first, pitch.contacts[0].second))
        raise ValueError(f"{NAMES[first]} overlaps {'a wall' if second > BALL else NAMES[second]}")


class PitchSettings(GameSettings):
    battle_rounds: int = pydantic.Field(1, ge=1, le=10**9, description="Rounds against one opponent in a row.")
    placement: list[list[float]] | None = pydantic.Field(
        None,
        description="Where each round starts: [x, y] of the ball, then [x, y, heading] of three blue and three "
        "yellow robots.",
    )

    @pydantic.field_validator("placement")
    @classmethod
    def _fits_the_field(cls, rows: list[list[float]] | None) -> list[list[float]] | None:
        if rows is not None:
            if list(map(len, rows)) != [2, *[3] * ROBOTS]:
                raise ValueError(f"give [x, y] for the ball, then [x, y, heading] for each of {ROBOTS} robots")
            _check(_placement(rows))
        return rows

    def start(self) -> Placement:
        return _placement(self.placement)
