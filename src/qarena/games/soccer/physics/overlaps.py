"""Find where bodies overlap: cheap tests list the pairs that might, and exact ones make the contacts."""

import math

from qarena.core.geometry import clamp, length
from qarena.games.soccer.field import BALL_RADIUS, CORNER_CUT
from qarena.games.soccer.physics.contacts import add_contact
from qarena.games.soccer.physics.pitch import (
    BALL,
    CORNER_PIECE,
    END_WALL,
    GOAL_BACK,
    SIDE_WALL,
    Body,
    Pitch,
    first_wall_near,
)


def _add_pair(pitch: Pitch, first: int, second: int) -> None:
    pair = pitch.pairs[pitch.pair_count]
    pair.first, pair.second = first, second
    pitch.pair_count += 1


def _list_pairs(pitch: Pitch, index: int, earlier_robots: int, reach: float, extent: float) -> None:
    """Pair a body with what it may touch. `extent` is how far it reaches along the axes."""
    body, field = pitch.bodies[index], pitch.field
    for other in range(earlier_robots):
        dx, dy = body.x - pitch.bodies[other].x, body.y - pitch.bodies[other].y
        if dx * dx + dy * dy < reach * reach:
            _add_pair(pitch, other, index)
    far_x, far_y = abs(body.x) + extent, abs(body.y) + extent
    if far_y > field.half_width:
        _add_pair(pitch, first_wall_near(body.x, body.y) + SIDE_WALL, index)
    if far_x > field.half_length:
        _add_pair(pitch, first_wall_near(body.x, body.y) + END_WALL, index)
        if far_x > field.half_length + field.goal_depth:
            _add_pair(pitch, first_wall_near(body.x, body.y) + GOAL_BACK, index)
    if far_x + far_y > field.half_length + field.half_width - CORNER_CUT:
        _add_pair(pitch, first_wall_near(body.x, body.y) + CORNER_PIECE, index)


def _face_towards(square: Body, dx: float, dy: float) -> tuple[float, float]:
    """The outward normal of the face that looks most nearly along (dx, dy)."""
    ahead, left = dx * square.cos + dy * square.sin, dy * square.cos - dx * square.sin
    if abs(ahead) >= abs(left):
        sign = math.copysign(1.0, ahead)
        return sign * square.cos, sign * square.sin
    sign = math.copysign(1.0, left)
    return -sign * square.sin, sign * square.cos


def _touch_ball(pitch: Pitch, index: int) -> None:
    square, ball = pitch.bodies[index], pitch.bodies[BALL]
    dx, dy = ball.x - square.x, ball.y - square.y
    normal_x, normal_y = _face_towards(square, dx, dy)
    gap = dx * normal_x + dy * normal_y - square.half_size
    if gap >= BALL_RADIUS:
        return
    along = dy * normal_x - dx * normal_y
    past = along - clamp(along, -square.half_size, square.half_size)
    if past != 0.0:  # a corner is nearest
        dx, dy = gap * normal_x - past * normal_y, gap * normal_y + past * normal_x
        gap = length(dx, dy)
        normal_x, normal_y = dx / gap, dy / gap
    if gap < BALL_RADIUS:
        x, y = ball.x - BALL_RADIUS * normal_x, ball.y - BALL_RADIUS * normal_y
        add_contact(pitch, index, BALL, x, y, normal_x, normal_y, BALL_RADIUS - gap)


def _separation(square: Body, other: Body) -> float:
    """The widest gap between a face of `square` and all of `other`. It is negative if there is none."""
    dx, dy = other.x - square.x, other.y - square.y
    centres = max(abs(dx * square.cos + dy * square.sin), abs(dy * square.cos - dx * square.sin))
    cos, sin = square.cos * other.cos + square.sin * other.sin, square.cos * other.sin - square.sin * other.cos
    return centres - square.half_size - other.half_size * (abs(cos) + abs(sin))


def _touch_squares(pitch: Pitch, first: int, second: int) -> None:
    """Take the face that is entered least deeply, and clip to it the other square's nearest edge."""
    from_first = _separation(pitch.bodies[first], pitch.bodies[second])
    from_second = _separation(pitch.bodies[second], pitch.bodies[first])
    if max(from_first, from_second) >= 0.0:
        return
    if from_second > from_first:
        first, second = second, first
    square, other = pitch.bodies[first], pitch.bodies[second]
    dx, dy = other.x - square.x, other.y - square.y
    normal_x, normal_y = _face_towards(square, dx, dy)
    back_x, back_y = _face_towards(other, -normal_x, -normal_y)
    # The edge's middle and its slope, measured out from the face and along it.
    dx, dy = dx + other.half_size * back_x, dy + other.half_size * back_y
    out, along = dx * normal_x + dy * normal_y, dy * normal_x - dx * normal_y
    facing = -(back_x * normal_x + back_y * normal_y)
    slope = (back_y * normal_x - back_x * normal_y) / facing
    for end in range(-1, 2, 2):
        end_along = clamp(along + end * other.half_size * facing, -square.half_size, square.half_size)
        end_out = out + (end_along - along) * slope
        if end_out < square.half_size:
            x = square.x + end_out * normal_x - end_along * normal_y
            y = square.y + end_out * normal_y + end_along * normal_x
            add_contact(pitch, first, second, x, y, normal_x, normal_y, square.half_size - end_out)


def overlap(pitch: Pitch, square: int, other: int) -> bool:
    """Return whether a robot or a wall overlaps another body."""
    a, b = pitch.bodies[square], pitch.bodies[other]
    if other != BALL:
        return max(_separation(a, b), _separation(b, a)) < 0.0
    ahead, left = (b.x - a.x) * a.cos + (b.y - a.y) * a.sin, (b.y - a.y) * a.cos - (b.x - a.x) * a.sin
    return length(max(abs(ahead) - a.half_size, 0.0), max(abs(left) - a.half_size, 0.0)) < BALL_RADIUS


def find_contacts(pitch: Pitch, robots: int) -> None:
    """Make the contacts of a substep. In each pair a wall comes first and the ball second."""
    pitch.pair_count = pitch.contact_count = 0
    corner = pitch.robot_size * math.sqrt(0.5)
    for index in range(robots):
        robot = pitch.bodies[index]
        _list_pairs(pitch, index, index, 2.0 * corner, robot.half_size * (abs(robot.cos) + abs(robot.sin)))
    _list_pairs(pitch, BALL, robots, corner + BALL_RADIUS, BALL_RADIUS)
    for index in range(pitch.pair_count):
        pair = pitch.pairs[index]
        if pair.second == BALL:
            _touch_ball(pitch, pair.first)
        else:
            _touch_squares(pitch, pair.first, pair.second)
