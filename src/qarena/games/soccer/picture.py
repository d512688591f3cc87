"""The soccer field, with each robot's skill, the score and the referee's calls."""

import functools
import math
from typing import Any

from qarena.games.soccer import field
from qarena.games.soccer.field import HALF_LENGTH, HALF_WIDTH, ROBOTS, STEP_SECONDS, TEAM_SIZE
from qarena.games.soccer.physics.pitch import BALL, Body
from qarena.games.soccer.robot import NO_SKILL
from qarena.games.soccer.rules.match import Match
from qarena.games.soccer.rules.referee import CALLS, FREE_BALL, GOAL, KICK_OFF, PLAY_ON
from qarena.games.soccer.skills import SKILLS
from qarena.pictures.shapes import (
    CHALK,
    INK,
    NIGHT,
    PLAYER_COLOURS,
    Frame,
    Moment,
    Piece,
    Scene,
    Shape,
    Sprite,
    box,
    circle,
)

TEAMS = ("blue", "yellow")
TURF, LINE = "#1e2a39", "#7d8ba1"
MARGIN, CENTRE_RADIUS, LABEL_DROP = 0.05, 0.2, 0.075
LEAD_STEPS = round(3.0 / STEP_SECONDS)
BENCH_HEIGHT, BENCH_SPACING, BENCH_Y = 0.16, 0.29, -HALF_WIDTH - 0.085
LABELS = {NO_SKILL: ""} | {number: name.replace("_", " ") for number, name in enumerate(SKILLS)}


def _robot(index: int) -> Sprite:
    """It has from one to three dots, which tell team-mates apart."""
    half, dots = field.ROBOT_SIZE / 2, index % TEAM_SIZE + 1
    wheels = (box(-0.6 * half, side * 0.7 * half, 0.6 * half, side * half, INK) for side in (-1, 1))
    marks = (circle(0.58 * half * (dot - (dots - 1) / 2), 0, 0.21 * half, INK) for dot in range(dots))
    return (box(-half, -half, half, half, PLAYER_COLOURS[index // TEAM_SIZE], INK), *wheels, *marks)


def _scene(bench: float) -> Scene:
    """`bench` is the room below the field."""
    goal_x, goal_y, cut = HALF_LENGTH + field.GOAL_DEPTH, field.GOAL_HALF_WIDTH, field.CORNER_CUT
    right, top = goal_x + MARGIN, HALF_WIDTH + MARGIN
    corner = ((HALF_LENGTH, HALF_WIDTH - cut), (HALF_LENGTH - cut, HALF_WIDTH))
    upper = (*corner, *((-x, y) for x, y in reversed(corner)))
    backdrop = [
        box(-right, -top - bench, right, top, NIGHT),
        Shape((*upper, *((-x, -y) for x, y in upper)), TURF, LINE),
    ]
    for side, colour in zip((-1, 1), PLAYER_COLOURS, strict=False):
        area_x, area_y = side * (HALF_LENGTH - field.AREA_DEPTH), field.AREA_HALF_WIDTH
        backdrop.append(box(area_x, -area_y, side * HALF_LENGTH, area_y, outline=LINE))
        backdrop.append(box(side * HALF_LENGTH, -goal_y, side * goal_x, goal_y, f"{colour}38", LINE))
    backdrop += [box(0, -HALF_WIDTH, 0, HALF_WIDTH, outline=LINE), circle(0, 0, CENTRE_RADIUS, outline=LINE)]
    sprites = (*map(_robot, range(ROBOTS)), (circle(0, 0, field.BALL_RADIUS, CHALK, INK),))
    area = (-right, -top - bench, 2 * right, 2 * top + bench)
    return Scene(*area, tuple(backdrop), sprites, LABEL_DROP, STEP_SECONDS, LEAD_STEPS)


def _pieces(bodies: list[Body]) -> list[Piece]:
    """Sprites are numbered as the bodies are."""
    return [Piece(index, body.x, body.y, math.atan2(body.sin, body.cos)) for index, body in enumerate(bodies)]


@functools.cache
def _on_bench(index: int, skill: int) -> Piece:
    """Skills are named below the field, since labels in a scrum would cover each other."""
    return Piece(index, BENCH_SPACING * (index - (ROBOTS - 1) / 2), BENCH_Y, label=LABELS[skill])


class MatchPicture:
    scene = _scene(BENCH_HEIGHT)

    def __init__(self, match: Match) -> None:
        self.match, self.bodies, self.robots = match, match.pitch.bodies[: BALL + 1], match.robots[:]

    def frame(self) -> Frame:
        standings = ["1 goal" if goals == 1 else f"{goals} goals" for goals in self.match.goals[:]]
        bench = [_on_bench(index, robot.skill) for index, robot in enumerate(self.robots)]
        return Frame(_pieces(self.bodies) + bench, standings, self._calls(), self._clock())

    def _clock(self) -> str:
        steps, half = self.match.steps, self.match.half_steps
        minutes, seconds = divmod(int(round(steps * STEP_SECONDS, 6)), 60)
        return f"{minutes}:{seconds:02}, {'first' if steps < half else 'second'} half"

    def _calls(self) -> list[Moment]:
        call, taker = self.match.referee.call, self.match.referee.taker
        if call == PLAY_ON:
            return []
        name = CALLS[call].capitalize()
        if call == FREE_BALL:
            return [Moment(name)]
        if call == KICK_OFF and self.match.steps > 0:
            return [Moment(f"Half time. {name} for {TEAMS[taker]}", is_major=True)]
        team = 1 - taker if call == GOAL else taker
        return [Moment(f"{name} for {TEAMS[team]}", team, is_major=call == GOAL)]


class DrillPicture:
    """For the games in which one robot plays, and the other five are part of the field."""

    scene = _scene(bench=0.0)

    def __init__(self, drill: Any) -> None:
        self.robot, self.bodies = drill.robot, drill.pitch.bodies[: BALL + 1]

    def frame(self) -> Frame:
        pieces = _pieces(self.bodies)
        pieces[0] = pieces[0]._replace(label=LABELS[self.robot.skill] or "player")
        goals = ((self.robot.scored, Moment("Goal", 0, True)), (self.robot.conceded, Moment("Goal against", 1, True)))
        return Frame(pieces, [""], [moment for happened, moment in goals if happened])
