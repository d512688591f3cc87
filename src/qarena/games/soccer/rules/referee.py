"""The calls of the league's automatic referee. Teams are numbered 0 for blue and 1 for yellow."""

from typing import Annotated

from qarena.core.geometry import length
from qarena.core.primitives import clear
from qarena.core.records import Record
from qarena.games.soccer.field import BALL_RADIUS, MAX_ROBOTS, in_big_area, in_goal_area
from qarena.games.soccer.physics.pitch import BALL, NOBODY, Body, Pitch
from qarena.games.soccer.robot import FREE_BALL, GOAL_KICK, KICK_OFF, PENALTY, PLAY_ON

STUCK_SPEED = 0.1
STUCK_SECONDS, FOUL_SECONDS = 5.0, 3.0
DISPUTE_DISTANCE = 0.1125
MOST_IN_GOAL_AREA = 1
MOST_DEFENDERS_IN_BIG_AREA, MOST_ATTACKERS_IN_BIG_AREA = 4, 3


class Crowding(Record):
    """For how many steps a team has had too many robots in the area that holds the ball."""

    steps: int
    unbroken: int


class Referee(Record):
    is_first_version: bool  # it judges as that of qarena 0.1.0 did, which differed from the league's in four scenes
    stuck_limit: int  # in steps
    foul_limit: int
    # What it made of the last step.
    call: int  # one of CALLS
    taker: int  # the team that takes the restart; for a free ball, the one in whose half it is
    scorer: int = NOBODY  # a team
    offender: int = NOBODY
    slow_steps: int
    ball_in_goal_area: bool
    defenders: int  # whose area holds the ball, or held it last
    by_defenders: Crowding
    by_attackers: Crowding
    area_steps: Annotated[list[int], MAX_ROBOTS]  # how long each robot has been in its own goal area


def appoint(referee: Referee, step_seconds: float, is_first_version: bool) -> None:
    """Prepare a referee for a round."""
    clear(referee)
    referee.is_first_version = is_first_version
    referee.stuck_limit, referee.foul_limit = round(STUCK_SECONDS / step_seconds), round(FOUL_SECONDS / step_seconds)


def _in_goal_area_of(pitch: Pitch, team: int, body: Body) -> bool:
    return in_goal_area(pitch.field, -body.x if team else body.x, body.y)


def _in_big_area_of(pitch: Pitch, team: int, body: Body) -> bool:
    return in_big_area(pitch.field, -body.x if team else body.x, body.y)


def _crowds(referee: Referee, pitch: Pitch, team: int, most_in_big_area: int) -> bool:
    size, in_goal, in_big = pitch.field.team_size, 0, 0
    for index in range(size * team, size * (team + 1)):
        in_goal += int(_in_goal_area_of(pitch, referee.defenders, pitch.bodies[index]))
        in_big += int(_in_big_area_of(pitch, referee.defenders, pitch.bodies[index]))
    return (in_goal > MOST_IN_GOAL_AREA and referee.ball_in_goal_area) or in_big > most_in_big_area


def _time_crowding(referee: Referee, crowding: Crowding, crowds: bool) -> None:
    if crowds:
        crowding.steps += 1
    goes_on = crowds or (referee.is_first_version and crowding.steps > 0)
    crowding.unbroken = crowding.unbroken + 1 if goes_on else 0


def _is_disputed(pitch: Pitch) -> bool:
    ball, size, blue, yellow = pitch.bodies[BALL], pitch.field.team_size, False, False
    for index in range(pitch.robots):
        if length(pitch.bodies[index].x - ball.x, pitch.bodies[index].y - ball.y) < DISPUTE_DISTANCE:
            blue, yellow = blue or index < size, yellow or index >= size
    return blue and yellow


def is_over_the_line(pitch: Pitch) -> bool:
    """Return whether the whole ball is in a goal."""
    return abs(pitch.bodies[BALL].x) > pitch.field.half_length + BALL_RADIUS


def keeper_of(referee: Referee, team: int, size: int) -> int:
    """The number, in its team, of the robot that has spent longest in its own goal area."""
    keeper, first = 0, size * team
    for number in range(1, size):
        if referee.area_steps[first + number] > referee.area_steps[first + keeper]:
            keeper = number
    return keeper


def whistle(referee: Referee, call: int, taker: int) -> None:
    referee.call, referee.taker, referee.slow_steps = call, taker, 0
    clear(referee.by_defenders)
    clear(referee.by_attackers)


def _punish(referee: Referee, offender: int) -> None:
    referee.offender = offender
    whistle(referee, PENALTY if offender == referee.defenders else GOAL_KICK, 1 - offender)


def _keep_time(referee: Referee, pitch: Pitch, half: int, is_near_goal: bool) -> None:
    ball, size = pitch.bodies[BALL], pitch.field.team_size
    in_area = is_near_goal and _in_goal_area_of(pitch, half, ball)
    if in_area != referee.ball_in_goal_area and not referee.is_first_version:
        referee.slow_steps = 0
    referee.ball_in_goal_area = in_area
    referee.slow_steps = referee.slow_steps + 1 if ball.vx**2 + ball.vy**2 <= STUCK_SPEED**2 else 0
    for index in range(pitch.robots):
        if _in_goal_area_of(pitch, int(index >= size), pitch.bodies[index]):
            referee.area_steps[index] += 1
    if is_near_goal:
        referee.defenders = half
        _time_crowding(referee, referee.by_defenders, _crowds(referee, pitch, half, MOST_DEFENDERS_IN_BIG_AREA))
        _time_crowding(referee, referee.by_attackers, _crowds(referee, pitch, 1 - half, MOST_ATTACKERS_IN_BIG_AREA))


def _offender(referee: Referee, play_has_ended: bool) -> int:
    """Return the team whose crowding is to be called now, or NOBODY. Of two, it is the one that crowded for longer."""
    defending, attacking, defenders = referee.by_defenders, referee.by_attackers, referee.defenders
    is_overdue = max(defending.unbroken, attacking.unbroken) >= referee.foul_limit
    if is_overdue and not referee.is_first_version:
        return 1 - defenders if attacking.unbroken > defending.unbroken else defenders
    if is_overdue or (play_has_ended and defending.steps + attacking.steps > 0):
        return 1 - defenders if attacking.steps > defending.steps else defenders
    return NOBODY


def _call_stuck_ball(referee: Referee, pitch: Pitch, half: int) -> None:
    if not referee.ball_in_goal_area:
        whistle(referee, FREE_BALL, half)
    elif _is_disputed(pitch):
        whistle(referee, FREE_BALL if referee.is_first_version else GOAL_KICK, half)
    else:
        _punish(referee, half)


def judge(referee: Referee, pitch: Pitch) -> None:
    """Watch one step, and set `referee.call`."""
    ball = pitch.bodies[BALL]
    half = int(ball.x > 0.0)
    is_near_goal, over_the_line = _in_big_area_of(pitch, half, ball), is_over_the_line(pitch)
    _keep_time(referee, pitch, half, is_near_goal)
    offender = _offender(referee, over_the_line or not is_near_goal)
    is_void = offender == 1 - half if referee.is_first_version else referee.by_attackers.steps > 0
    referee.call, referee.scorer, referee.offender = PLAY_ON, NOBODY, NOBODY
    if over_the_line and not is_void:
        referee.scorer = 1 - half
        whistle(referee, KICK_OFF, half)
    elif offender != NOBODY:
        _punish(referee, offender)
    elif referee.slow_steps >= referee.stuck_limit:
        _call_stuck_ball(referee, pitch, half)
