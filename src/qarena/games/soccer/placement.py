"""Where a round starts: by lot, or where the user says. And whether a body may stand where it does."""

import math
from typing import Annotated

from qarena.core.geometry import length
from qarena.core.primitives import fail
from qarena.core.random import Rng
from qarena.core.records import Record
from qarena.games.soccer.field import MAX_ROBOTS, is_on_field
from qarena.games.soccer.physics.overlaps import overlap
from qarena.games.soccer.physics.pitch import (
    BALL,
    NOBODY,
    WALLS_PER_QUADRANT,
    Pitch,
    bench_robot,
    either_way,
    first_wall_near,
    new_pitch,
    place_ball,
    place_robot,
)
from qarena.games.soccer.reality import between

TEAMS = ("blue", "yellow")
SCATTER_MARGIN = 0.1  # from the walls
CLOSEST_ROBOTS = 1.1 * (1.0 - 1e-9)  # the league's referee refuses centres that are nearer than this many robot sizes
OUTSIDE = -2  # in place of a body's number
MOST_DRAWS = 10_000


class Interval(Record):
    low: float
    high: float


class Zone(Record):
    """The ranges from which a body's start is drawn."""

    given: bool
    absent: bool
    x: Interval
    y: Interval
    heading: Interval


class Start(Record):
    zones: Annotated[list[Zone], MAX_ROBOTS + 1]  # numbered as the bodies are
    # How the ball rolls. Unless it is aimed at a point, it follows its zone's heading.
    speed: Interval
    aim: Zone


def _draw(rng: Rng, interval: Interval) -> float:
    return between(rng, interval.low, interval.high)


def obstacle(pitch: Pitch, index: int) -> int:
    """Return the number of a body that stands in the way of this one, or OUTSIDE, or NOBODY."""
    body = pitch.bodies[index]
    if not is_on_field(pitch.field, body.x, body.y):
        return OUTSIDE
    for other in range(pitch.robots):
        apart = length(pitch.bodies[other].x - body.x, pitch.bodies[other].y - body.y)
        is_near = index != BALL and apart < CLOSEST_ROBOTS * pitch.robot_size
        if other != index and (is_near or overlap(pitch, other, index)):
            return other
    walls = first_wall_near(body.x, body.y)
    for wall in range(walls, walls + WALLS_PER_QUADRANT):
        if overlap(pitch, wall, index):
            return wall
    return BALL if index != BALL and overlap(pitch, index, BALL) else NOBODY


def _draw_places(pitch: Pitch, start: Start, rng: Rng) -> None:
    for index in range(pitch.robots):
        zone = start.zones[index]
        if zone.absent:
            bench_robot(pitch, index)
        elif zone.given:
            place_robot(pitch, index, _draw(rng, zone.x), _draw(rng, zone.y), _draw(rng, zone.heading))
    if start.zones[BALL].given:
        place_ball(pitch, _draw(rng, start.zones[BALL].x), _draw(rng, start.zones[BALL].y))


def _first_misplaced(pitch: Pitch, start: Start) -> int:
    for index in range(BALL + 1):
        if start.zones[index].given and obstacle(pitch, index) != NOBODY:
            return index
    return NOBODY


def _set_rolling(pitch: Pitch, start: Start, rng: Rng) -> None:
    ball, speed, heading = pitch.bodies[BALL], _draw(rng, start.speed), _draw(rng, start.zones[BALL].heading)
    if start.aim.given:
        heading = math.atan2(_draw(rng, start.aim.y) - ball.y, _draw(rng, start.aim.x) - ball.x)
    ball.vx = pitch.roll_x = speed * math.cos(heading)
    ball.vy = pitch.roll_y = speed * math.sin(heading)
    step_seconds = pitch.substeps * pitch.substep_seconds
    ball.moved_x, ball.moved_y = ball.vx * step_seconds, ball.vy * step_seconds  # so that the first frame shows it


def lay_out(pitch: Pitch, start: Start, rng: Rng) -> None:
    """Move the bodies that `start` has a zone for, and draw again until nothing is in their way."""
    for _ in range(MOST_DRAWS):
        _draw_places(pitch, start, rng)
        if _first_misplaced(pitch, start) == NOBODY:
            if start.speed.high > 0.0:
                _set_rolling(pitch, start, rng)
            return
    fail("In {} draws of a start, something always overlapped or lay off the field. Leave more room.", MOST_DRAWS)


def _is_crowded(pitch: Pitch, x: float, y: float, placed: int, apart: float) -> bool:
    for index in range(placed + 1):
        body = pitch.bodies[BALL if index == placed else index]
        if length(body.x - x, body.y - y) < apart:
            return True
    return False


def scatter(pitch: Pitch, rng: Rng, apart: float) -> None:
    """Place the ball and then each robot by lot, with centres at least `apart` from each other."""
    most_x, most_y = pitch.field.half_length - SCATTER_MARGIN, pitch.field.half_width - SCATTER_MARGIN
    place_ball(pitch, either_way(rng, most_x), either_way(rng, most_y))
    placed = 0
    while placed < pitch.robots:
        x, y = either_way(rng, most_x), either_way(rng, most_y)
        if not _is_crowded(pitch, x, y, placed, apart):
            place_robot(pitch, placed, x, y, either_way(rng, math.pi))
            placed += 1


def lay_out_or_scatter(pitch: Pitch, start: Start, rng: Rng, apart: float) -> None:
    """Start a round of a game that has no referee."""
    if start.zones[BALL].given:
        lay_out(pitch, start, rng)
    else:
        scatter(pitch, rng, apart)


def given_start(rows: list[list[float]]) -> Start:
    """Return the start that has the ball at the first row's place, and the robots at those of the others."""
    start = Start()
    for number, row in enumerate(rows):
        x, y, heading = (Interval(low=value, high=value) for value in (*row, 0.0)[:3])
        start.zones[number - 1 if number else BALL] = Zone(given=True, x=x, y=y, heading=heading)
    return start


def body_name(index: int, team_size: int) -> str:
    """Return what messages call a body."""
    if index >= BALL:
        return "the ball" if index == BALL else "a wall"
    return f"{TEAMS[index // team_size]} {index % team_size}"


def check_start(start: Start, team_size: int, robot_size: float) -> None:
    """Raise a ValueError that says what is wrong with a start that gives each body one place."""
    pitch = new_pitch(team_size)
    pitch.robot_size = robot_size
    _draw_places(pitch, start, Rng())
    if (index := _first_misplaced(pitch, start)) == NOBODY:
        return
    body, other, name = pitch.bodies[index], obstacle(pitch, index), body_name(index, team_size)
    if other == OUTSIDE:
        raise ValueError(f"{name} at ({body.x:g}, {body.y:g}) lies off the field")
    advice = f": keep centres {CLOSEST_ROBOTS * robot_size:.4g} m apart" if max(index, other) < BALL else ""
    raise ValueError(f"{name} overlaps {body_name(other, team_size)}{advice}")
