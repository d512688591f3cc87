"""The league's default placements, which both teams take after each call."""

import math

from qarena.core.random import Rng, below
from qarena.games.soccer.field import TEAM_SIZE
from qarena.games.soccer.physics.pitch import BALL, Pitch, either_way, place_ball, place_robot
from qarena.games.soccer.rules.referee import FREE_BALL, GOAL_KICK, PENALTY, Referee, keeper_of

# Robots are never put down exactly. Without this, two teams that draw no lots would repeat one match for ever.
PLACE_ERROR, HEADING_ERROR = 0.003, 0.03


def _ball_spot(call: int, wing: float) -> tuple[float, float]:
    """For a taker whose own goal is at -x."""
    if call == PENALTY:
        return 0.375, 0.0
    if call == GOAL_KICK:
        return -0.60, 0.3535 * wing
    return (-0.375, 0.40 * wing) if call == FREE_BALL else (0.0, 0.0)


def _spots(call: int, taking: bool, wing: float) -> tuple[tuple[float, float], ...]:
    """The keeper's, the second robot's and the third's, for a team whose own goal is at -x."""
    if call == PENALTY and taking:
        return (-0.65, 0.0), (0.30, 0.0), (-0.10, 0.40)
    if call == PENALTY:
        return (-0.7125, 0.0), (0.10, 0.25), (0.10, -0.40)
    if call == GOAL_KICK and taking:
        return (-0.675, 0.27 * wing), (-0.45, 0.32), (-0.30, -0.47)
    if call == GOAL_KICK:
        return (-0.675, 0.0), (0.225, 0.10), (0.15, -0.32)
    if call == FREE_BALL and taking:
        return (-0.675, 0.0), (-0.575, 0.40 * wing), (-0.30, -0.10 * wing)
    if call == FREE_BALL:
        return (-0.675, 0.0), (0.175, 0.40 * wing), (0.10, -0.20 * wing)
    return (-0.675, 0.0), (-0.20, 0.0), (-0.40, 0.0)


def restart(pitch: Pitch, referee: Referee, rng: Rng) -> None:
    """Put everything in place for the referee's call."""
    call = referee.call
    wing = math.copysign(1.0, pitch.bodies[BALL].y) if call == FREE_BALL else 1.0 - 2.0 * below(rng, 2)
    ball_x, ball_y = _ball_spot(call, wing)
    place_ball(pitch, -ball_x if referee.taker else ball_x, ball_y)
    for team in range(2):
        side, taking, keeper = 1.0 - 2.0 * team, team == referee.taker, keeper_of(referee, team)
        spots = _spots(call, taking, wing)
        for role in range(TEAM_SIZE):
            x, y = spots[role]
            facing_ball = call == GOAL_KICK and taking and role == 0
            heading = math.atan2(ball_y - y, side * (ball_x - x)) if facing_ball else math.pi * team
            x, y = side * x + either_way(rng, PLACE_ERROR), y + either_way(rng, PLACE_ERROR)
            index = TEAM_SIZE * team + (keeper + role) % TEAM_SIZE
            place_robot(pitch, index, x, y, heading + either_way(rng, HEADING_ERROR))
