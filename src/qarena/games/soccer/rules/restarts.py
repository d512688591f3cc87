"""Where the robots stand after a call: at the league's default places, or where they ask to."""

import math
from collections.abc import Sequence
from typing import Annotated

from qarena.core.primitives import copy, fail
from qarena.core.random import Rng, below
from qarena.core.records import Record
from qarena.games.soccer.field import MAX_TEAM_SIZE
from qarena.games.soccer.physics.pitch import BALL, NOBODY, Body, Pitch, either_way, place_ball, place_robot
from qarena.games.soccer.placement import OUTSIDE, obstacle
from qarena.games.soccer.robot import (
    ACCEPTED,
    CALLS,
    FREE_BALL,
    GOAL_KICK,
    IN_A_WALL,
    KICK_OFF,
    OFF_THE_FIELD,
    ON_THE_BALL,
    PENALTY,
    PLAY_ON,
    TOO_NEAR,
)
from qarena.games.soccer.rules.referee import Referee, keeper_of
from qarena.games.soccer.world import World

# Robots are never put down exactly. Without this, two teams that draw no lots would repeat one match for ever.
PLACE_ERROR, HEADING_ERROR = 0.003, 0.03

_KICK_OFF_OF_THREE = ((-0.675, 0.0), (-0.20, 0.0), (-0.40, 0.0))
_KICK_OFF_OF_FIVE = ((-1.1, 0.0), (-0.30, 0.0), (-0.70, 0.0), (-0.45, -0.20), (-0.45, 0.20))
Place = tuple[float, float]
DEFAULTS: dict[int, dict[int, tuple[Place, Sequence[Place], Sequence[Place]]]] = {
    3: {
        KICK_OFF: ((0.0, 0.0), _KICK_OFF_OF_THREE, _KICK_OFF_OF_THREE),
        FREE_BALL: (
            (-0.375, 0.40),
            ((-0.675, 0.0), (-0.575, 0.40), (-0.30, -0.10)),
            ((-0.675, 0.0), (0.175, 0.40), (0.10, -0.20)),
        ),
        PENALTY: (
            (0.375, 0.0),
            ((-0.65, 0.0), (0.30, 0.0), (-0.10, 0.40)),
            ((-0.7125, 0.0), (0.10, 0.25), (0.10, -0.40)),
        ),
        GOAL_KICK: (
            (-0.60, 0.3535),
            ((-0.675, 0.27), (-0.45, 0.32), (-0.30, -0.47)),
            ((-0.675, 0.0), (0.225, 0.10), (0.15, -0.32)),
        ),
    },
    5: {
        KICK_OFF: ((0.0, 0.0), _KICK_OFF_OF_FIVE, _KICK_OFF_OF_FIVE),
        FREE_BALL: (
            (-0.55, 0.60),
            ((-1.03, 0.0), (-0.80, 0.60), (-0.30, -0.50), (0.40, 0.0), (-0.40, -0.10)),
            ((-1.03, 0.0), (0.30, 0.60), (-0.40, 0.60), (-0.40, -0.60), (0.70, -0.10)),
        ),
        PENALTY: (
            (0.725, 0.0),
            ((-1.03, 0.0), (0.60, 0.0), (-0.30, 0.55), (-0.30, 0.05), (-0.30, -0.45)),
            ((-1.0625, 0.0), (0.30, -0.70), (0.30, 0.80), (0.30, 0.30), (0.30, -0.20)),
        ),
        GOAL_KICK: (
            (-0.95, 0.0),
            ((-1.03, 0.0), (0.45, 0.45), (-0.40, -0.50), (0.20, -0.40), (0.40, 0.20)),
            ((-1.03, 0.0), (-0.15, 0.0), (-0.60, -0.60), (-0.50, -0.30), (-0.20, 0.40)),
        ),
    },
}
"""For each team size and call: the ball, the team that takes it, and the other team. The keeper comes first.

Each team's x is as if its own goal were at -x, and the ball's is the taker's.
"""


class Point(Record):
    x: float
    y: float


class Formation(Record):
    ball: Point
    taking: Annotated[list[Point], MAX_TEAM_SIZE]
    facing: Annotated[list[Point], MAX_TEAM_SIZE]


class Restarts(Record):
    formations: Annotated[list[Formation], len(CALLS)]
    before: Annotated[list[Body], MAX_TEAM_SIZE]  # a team's default places, while its own are tried


def new_restarts(team_size: int) -> Restarts:
    """Return the default places. A drill that starts with no call has those of a kick-off."""
    restarts, defaults = Restarts(), DEFAULTS[team_size]
    for call, formation in enumerate(restarts.formations):
        ball, taking, facing = defaults[KICK_OFF if call == PLAY_ON else call]
        formation.ball.x, formation.ball.y = ball
        for role in range(team_size):
            formation.taking[role].x, formation.taking[role].y = taking[role]
            formation.facing[role].x, formation.facing[role].y = facing[role]
    return restarts


def restart(pitch: Pitch, restarts: Restarts, referee: Referee, rng: Rng) -> None:
    """Put everything in its default place for the referee's call."""
    call, size, formation = referee.call, pitch.field.team_size, restarts.formations[referee.call]
    wing = math.copysign(1.0, pitch.bodies[BALL].y) if call == FREE_BALL else 1.0 - 2.0 * below(rng, 2)
    ball_x, ball_y = formation.ball.x, wing * formation.ball.y if formation.ball.y else 0.0
    place_ball(pitch, -ball_x if referee.taker else ball_x, ball_y)
    for team in range(2):
        side, taking, keeper = 1.0 - 2.0 * team, team == referee.taker, keeper_of(referee, team, size)
        for role in range(size):
            spot = formation.taking[role] if taking else formation.facing[role]
            kicks_out = call == GOAL_KICK and taking and role == 0
            x, y = spot.x, wing * spot.y if call == FREE_BALL or kicks_out else spot.y
            heading = math.atan2(ball_y - y, side * (ball_x - x)) if kicks_out else math.pi * team
            x, y = side * x + either_way(rng, PLACE_ERROR), y + either_way(rng, PLACE_ERROR)
            place_robot(pitch, size * team + (keeper + role) % size, x, y, heading + either_way(rng, HEADING_ERROR))


def _refusal(pitch: Pitch, index: int) -> int:
    found = obstacle(pitch, index)
    if found == NOBODY:
        return ACCEPTED
    if found == OUTSIDE:
        return OFF_THE_FIELD
    return TOO_NEAR if found < BALL else ON_THE_BALL if found == BALL else IN_A_WALL


def take_spots(world: World, restarts: Restarts, team: int) -> bool:
    """Move a team's robots to where they ask to be, or leave them all if one may not. Return whether they moved."""
    pitch, side, size = world.pitch, 1.0 - 2.0 * team, world.pitch.field.team_size
    first, is_legal = size * team, True
    for number in range(size):
        spot = world.robots[first + number].spot
        copy(restarts.before[number], pitch.bodies[first + number])
        if spot.given:
            if not math.isfinite(spot.heading):
                fail("place_at() needs a heading that is a finite number, not {}.", spot.heading)
            place_robot(pitch, first + number, side * spot.x, side * spot.y, spot.heading + math.pi * team)
    for index in range(first, first + size):
        robot = world.robots[index]
        robot.refusal = _refusal(pitch, index) if robot.spot.given else ACCEPTED
        robot.spot.given, is_legal = False, is_legal and robot.refusal == ACCEPTED
    if not is_legal:
        for number in range(size):
            copy(pitch.bodies[first + number], restarts.before[number])
    return is_legal
