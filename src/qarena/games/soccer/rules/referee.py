"""The calls of the league's automatic referee. Teams are numbered 0 for blue and 1 for yellow."""

from typing import Annotated

from qarena.core.geometry import length
from qarena.core.records import Record
from qarena.games.soccer.field import BALL_RADIUS, HALF_LENGTH, ROBOTS, STEP_SECONDS, TEAM_SIZE, in_own_area
from qarena.games.soccer.physics.pitch import BALL, Body, Pitch

CALLS = ("play on", "kick-off", "goal", "free ball", "penalty", "goal kick")
PLAY_ON, KICK_OFF, GOAL, FREE_BALL, PENALTY, GOAL_KICK = range(len(CALLS))

GOAL_X = HALF_LENGTH + BALL_RADIUS  # the whole ball must be over the line
STUCK_SPEED = 0.1
STUCK_STEPS = round(5.0 / STEP_SECONDS)
FOUL_STEPS = round(3.0 / STEP_SECONDS)
DISPUTE_DISTANCE = 0.1125


class Referee(Record):
    call: int  # one of CALLS, made after the last step
    taker: int  # the team that takes the restart; after a goal, the one that conceded
    slow_steps: int
    # Crowding in the goal area that holds the ball.
    defenders: int  # whose area it is
    foul_steps: int  # since the first foul
    defenders_foul: int  # for how many steps each team has fouled
    attackers_foul: int
    area_steps: Annotated[list[int], ROBOTS]  # how long each robot has been in its own goal area


def _in_area_of(team: int, body: Body) -> bool:
    return in_own_area(-body.x if team else body.x, body.y)


def _robots_in_area(pitch: Pitch, team: int, area: int) -> int:
    count = 0
    for number in range(TEAM_SIZE):
        if _in_area_of(area, pitch.bodies[TEAM_SIZE * team + number]):
            count += 1
    return count


def _is_disputed(pitch: Pitch) -> bool:
    ball, blue, yellow = pitch.bodies[BALL], False, False
    for index in range(ROBOTS):
        if length(pitch.bodies[index].x - ball.x, pitch.bodies[index].y - ball.y) < DISPUTE_DISTANCE:
            blue, yellow = blue or index < TEAM_SIZE, yellow or index >= TEAM_SIZE
    return blue and yellow


def keeper_of(referee: Referee, team: int) -> int:
    """The number, in its team, of the robot that has spent longest in its own goal area."""
    keeper, first = 0, TEAM_SIZE * team
    for number in range(1, TEAM_SIZE):
        if referee.area_steps[first + number] > referee.area_steps[first + keeper]:
            keeper = number
    return keeper


def whistle(referee: Referee, call: int, taker: int) -> None:
    referee.call, referee.taker = call, taker
    referee.slow_steps = referee.foul_steps = referee.defenders_foul = referee.attackers_foul = 0


def _keep_time(referee: Referee, pitch: Pitch, in_area: bool) -> None:
    ball = pitch.bodies[BALL]
    referee.slow_steps = referee.slow_steps + 1 if ball.vx**2 + ball.vy**2 <= STUCK_SPEED**2 else 0
    for index in range(ROBOTS):
        if _in_area_of(index // TEAM_SIZE, pitch.bodies[index]):
            referee.area_steps[index] += 1
    if in_area:
        referee.defenders = int(ball.x > 0.0)
        if _robots_in_area(pitch, referee.defenders, referee.defenders) > 1:
            referee.defenders_foul += 1
        if _robots_in_area(pitch, 1 - referee.defenders, referee.defenders) > 1:
            referee.attackers_foul += 1
    if referee.defenders_foul > 0 or referee.attackers_foul > 0:
        referee.foul_steps += 1


def judge(referee: Referee, pitch: Pitch) -> None:
    """Watch one step, and set `referee.call`."""
    ball = pitch.bodies[BALL]
    in_area = _in_area_of(int(ball.x > 0.0), ball)
    _keep_time(referee, pitch, in_area)
    defenders, over_the_line = referee.defenders, abs(ball.x) > GOAL_X
    foul_is_due = referee.foul_steps >= FOUL_STEPS or (referee.foul_steps > 0 and not in_area)
    if (over_the_line or foul_is_due) and referee.attackers_foul > referee.defenders_foul:
        whistle(referee, GOAL_KICK, defenders)
    elif over_the_line:
        whistle(referee, GOAL, defenders)
    elif foul_is_due:
        whistle(referee, PENALTY, 1 - defenders)
    elif referee.slow_steps < STUCK_STEPS:
        referee.call = PLAY_ON
    elif in_area and not _is_disputed(pitch):
        whistle(referee, PENALTY, 1 - defenders)
    else:
        whistle(referee, FREE_BALL, int(ball.x > 0.0))  # the team in whose half it is
