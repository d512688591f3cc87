"""A 3v3 match of two halves under the referee. The first player is blue, and the second yellow."""

from typing import Annotated

import pydantic

from qarena.core.primitives import clear
from qarena.core.random import below
from qarena.core.records import Record
from qarena.games.game import DRAW, Status
from qarena.games.soccer.field import ROBOTS, STEP_SECONDS, TEAM_SIZE
from qarena.games.soccer.physics.pitch import Pitch, new_pitch
from qarena.games.soccer.physics.step import advance, command
from qarena.games.soccer.robot import Robot, feel, look
from qarena.games.soccer.rules.placement import PitchSettings, Placement, place
from qarena.games.soccer.rules.referee import GOAL, KICK_OFF, PLAY_ON, Referee, judge, whistle
from qarena.games.soccer.rules.restarts import restart

TALLIES = ("goals", "points", "collisions")
GOALS, POINTS, COLLISIONS = range(len(TALLIES))
WIN_POINTS, DRAW_POINTS = 3, 1


class MatchSettings(PitchSettings):
    half_seconds: float = pydantic.Field(300.0, ge=1, le=3600, description="Playing time of each half.")


class Match(Record):
    pitch: Pitch
    robots: Annotated[list[Robot], ROBOTS]
    referee: Referee
    steps: int
    first_kicker: int
    goals: Annotated[list[int], 2]
    collisions: Annotated[list[int], 2]
    half_steps: int
    start: Placement


def new_match(settings: MatchSettings, players: int) -> Match:
    return Match(pitch=new_pitch(), half_steps=round(settings.half_seconds / STEP_SECONDS), start=settings.start())


def _show(match: Match) -> None:
    for team in range(2):
        for number in range(TEAM_SIZE):
            robot = match.robots[TEAM_SIZE * team + number]
            look(robot, match.pitch, team, number)
            robot.restarted = match.referee.call != PLAY_ON


def reset(match: Match, status: Status) -> None:
    match.steps, match.first_kicker = 0, below(status.rng, 2)
    for team in range(2):
        match.goals[team] = match.collisions[team] = 0
    for index in range(ROBOTS):
        clear(match.robots[index])
    clear(match.referee)
    whistle(match.referee, KICK_OFF, match.first_kicker)
    if match.start.given:
        place(match.pitch, match.start)
    else:
        restart(match.pitch, match.referee, status.rng)
    _show(match)


def _finish(match: Match, status: Status) -> None:
    status.over = status.truncated = True  # play is the same to the last second, so learners bootstrap
    lead = match.goals[0] - match.goals[1]
    status.winner = DRAW if lead == 0 else (0 if lead > 0 else 1)
    for team in range(2):
        result = status.results[team]
        result.score = DRAW_POINTS if lead == 0 else (WIN_POINTS if status.winner == team else 0)
        result.tallies[GOALS], result.tallies[POINTS] = match.goals[team], result.score
        result.tallies[COLLISIONS] = match.collisions[team]


def step(match: Match, status: Status) -> None:
    pitch, referee = match.pitch, match.referee
    for index in range(ROBOTS):
        command(pitch, index, match.robots[index].left, match.robots[index].right)
    advance(pitch)
    match.steps += 1
    judge(referee, pitch)
    scorer = 1 - referee.taker if referee.call == GOAL else -1
    if scorer >= 0:
        match.goals[scorer] += 1
    for index in range(ROBOTS):
        robot, team = match.robots[index], index // TEAM_SIZE
        feel(robot, pitch.wheels[index].blocked)
        robot.scored, robot.conceded = scorer == team, scorer == 1 - team
        match.collisions[team] += int(robot.collided)
    if match.steps == match.half_steps:
        whistle(referee, KICK_OFF, 1 - match.first_kicker)
    if referee.call != PLAY_ON:
        restart(pitch, referee, status.rng)
    _show(match)
    if match.steps == 2 * match.half_steps:
        _finish(match, status)
