"""The soccer field, with each robot's skill, the score and the referee's calls."""

import functools
import math

from qarena.games.soccer.field import BALL_RADIUS, CORNER_CUT, Field
from qarena.games.soccer.physics.pitch import BALL, NOBODY
from qarena.games.soccer.placement import TEAMS
from qarena.games.soccer.robot import CALLS, FREE_BALL, KICK_OFF, NO_SKILL, PLAY_ON, REFUSALS
from qarena.games.soccer.rules.match import Match
from qarena.games.soccer.skills import SKILLS
from qarena.games.soccer.world import World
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

TURF, LINE = "#1e2a39", "#7d8ba1"
MARGIN, LABEL_DROP = 0.05, 0.075
LEAD_SECONDS = 3.0
BENCH_HEIGHT, BENCH_DROP = 0.16, 0.085
BENCH_SPREAD = 2.36  # half-lengths of the field, which reach to the backs of both goals
LABELS = {NO_SKILL: ""} | {number: name.replace("_", " ") for number, name in enumerate(SKILLS)}
DOTS = (
    ((0, 0),),
    ((-0.5, 0), (0.5, 0)),
    ((-1, 0), (0, 0), (1, 0)),
    ((-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)),
    ((-1, -0.6), (1, -0.6), (0, 0), (-1, 0.6), (1, 0.6)),
)
"""What tells team-mates apart."""


def _robot(team: int, number: int, half: float) -> Sprite:
    wheels = (box(-0.6 * half, side * 0.7 * half, 0.6 * half, side * half, INK) for side in (-1, 1))
    marks = (circle(0.58 * half * x, 0.58 * half * y, 0.21 * half, INK) for x, y in DOTS[number])
    return (box(-half, -half, half, half, PLAYER_COLOURS[team], INK), *wheels, *marks)


def _markings(field: Field) -> list[Shape]:
    end, width, post = field.half_length, field.half_width, field.goal_half_width
    corner = ((end, width - CORNER_CUT), (end - CORNER_CUT, width))
    upper = (*corner, *((-x, y) for x, y in reversed(corner)))
    shapes = [Shape((*upper, *((-x, -y) for x, y in upper)), TURF, LINE)]
    areas = {(field.area_depth, field.area_half_width), (field.big_area_depth, field.big_area_half_width)}
    for side, colour in zip((-1, 1), PLAYER_COLOURS, strict=False):
        shapes += [box(side * (end - depth), -y, side * end, y, outline=LINE) for depth, y in sorted(areas)]
        shapes.append(box(side * end, -post, side * (end + field.goal_depth), post, f"{colour}38", LINE))
    return [*shapes, box(0, -width, 0, width, outline=LINE), circle(0, 0, field.centre_radius, outline=LINE)]


class _Picture:
    bench_height = 0.0

    def __init__(self, world: World) -> None:
        self.world, self.size = world, world.pitch.field.team_size
        self.present = [index for index in range(2 * self.size) if not world.start.zones[index].absent]
        self.bodies = [(index, world.pitch.bodies[index]) for index in self.present]
        self.bodies.append((2 * self.size, world.pitch.bodies[BALL]))
        self.scene = self._scene()

    def _scene(self) -> Scene:
        field, reality, bench = self.world.pitch.field, self.world.nominal, self.bench_height
        right, top = field.half_length + field.goal_depth + MARGIN, field.half_width + MARGIN
        backdrop = (box(-right, -top - bench, right, top, NIGHT), *_markings(field))
        robots = (_robot(*divmod(index, self.size), reality.robot_size / 2) for index in range(2 * self.size))
        sprites = (*robots, (circle(0, 0, BALL_RADIUS, CHALK, INK),))
        area, step = (-right, -top - bench, 2 * right, 2 * top + bench), reality.step_seconds
        names = (f"{TEAMS[index // self.size]}{index % self.size}" for index in self.present)
        tracked = (*((f"{name}_x", f"{name}_y", f"{name}_heading") for name in names), ("ball_x", "ball_y"))
        return Scene(*area, backdrop, sprites, LABEL_DROP, step, round(LEAD_SECONDS / step), tracked)

    def _pieces(self) -> list[Piece]:
        return [Piece(sprite, body.x, body.y, math.atan2(body.sin, body.cos)) for sprite, body in self.bodies]


@functools.cache
def _on_bench(index: int, skill: int, robots: int, half_length: float, half_width: float) -> Piece:
    """Skills are named below the field, since labels in a scrum would cover each other."""
    x = BENCH_SPREAD * half_length / robots * (index - (robots - 1) / 2)
    return Piece(index, x, -half_width - BENCH_DROP, label=LABELS[skill])


class MatchPicture(_Picture):
    """For a match or a drill."""

    bench_height = BENCH_HEIGHT

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.match, self.robots, self.teams = match, match.robots[:], match.sheet.teams[:]
        self.sizes = (2 * self.size, match.pitch.field.half_length, match.pitch.field.half_width)
        self.counted = [(0, 0, 0), (0, 0, 0)]

    def frame(self) -> Frame:
        players = [team for team, seats in zip(self.teams, self.match.seats, strict=True) if seats]
        standings = ["1 goal" if team.goals == 1 else f"{team.goals} goals" for team in players]
        bench = [_on_bench(index, self.robots[index].skill, *self.sizes) for index in self.present]
        return Frame(self._pieces() + bench, standings, self._figures() + self._calls(), self._clock())

    def _clock(self) -> str:
        match = self.match
        seconds = round(match.steps * match.reality.step_seconds, 6)
        if match.is_drill:
            return f"{seconds:.2f} s"
        half = "first" if match.steps < match.half_steps else "second"
        return f"{int(seconds // 60)}:{int(seconds % 60):02}, {half} half"

    def _figures(self) -> list[Moment]:
        """Tell what has been counted since the last frame."""
        moments = []
        for team, figures in enumerate(self.teams):
            shots, saves, refusals = self.counted[team]
            self.counted[team] = figures.shots, figures.saves, figures.refusals
            if figures.shots > shots:
                moments.append(Moment(f"Shot by {TEAMS[team]}", team))
            if figures.saves > saves:
                moments.append(Moment(f"Saved by {TEAMS[team]}", team))
            if figures.refusals > refusals:
                robot = next(each for each in self.robots[self.size * team :] if each.refusal)
                why = f"the place of its robot {robot.number} {REFUSALS[robot.refusal]}"
                moments.append(Moment(f"Default places for {TEAMS[team]}: {why}", team))
        return moments

    def _calls(self) -> list[Moment]:
        call, taker, scorer = self.match.referee.call, self.match.referee.taker, self.match.referee.scorer
        if scorer != NOBODY:
            return [Moment(f"Goal for {TEAMS[scorer]}", scorer, is_major=True)]
        if call == PLAY_ON:
            return []
        name = CALLS[call].capitalize()
        if call == FREE_BALL:
            return [Moment(name, is_call=True)]
        if call == KICK_OFF and self.match.steps > 0:
            return [Moment(f"Half time. {name} for {TEAMS[taker]}", is_major=True)]
        return [Moment(f"{name} for {TEAMS[taker]}", taker, is_call=True)]


class SoloPicture(_Picture):
    """For the games in which one robot plays, and the others are part of the field."""

    def frame(self) -> Frame:
        robot, pieces = self.world.robots[0], self._pieces()
        pieces[0] = pieces[0]._replace(label=LABELS[robot.skill] or "player")
        goals = ((robot.scored, Moment("Goal", 0, True)), (robot.conceded, Moment("Goal against", 1, True)))
        return Frame(pieces, [""], [moment for happened, moment in goals if happened])
