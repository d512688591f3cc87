"""The radar sees every box that touches the sector it has just swept. Nothing blocks its view."""

from qarena.games.tanks.boxes import reach_to_the_right, segment_hits_box
from qarena.games.tanks.directions import direction_of
from qarena.games.tanks.events import SCANNED_ROBOT
from qarena.games.tanks.order import line_up, tank_rank
from qarena.games.tanks.reports import add_event
from qarena.games.tanks.rules import HALF_SIZE, RADAR_RANGE
from qarena.games.tanks.world import Tank, World, point
from qarena.kernel.geometry import clamp, length, relative_angle

SURELY_IN_RANGE = RADAR_RANGE - 2.0 * HALF_SIZE

Edges = tuple[float, float, float, float]
"""The unit vectors of a sector's left and right edge: x and y of one, then of the other."""


def sweep(world: World, index: int) -> None:
    tank = world.tanks[index]
    edges = _swept_edges(tank)
    world.line_length = 0
    for target in range(world.tank_count):
        other = world.tanks[target]
        if target != index and other.alive and _sector_touches(tank, edges, other):
            line_up(world, target, tank_rank(world, target))
    for place in range(world.line_length):
        target = world.line[place].index
        other = world.tanks[target]
        dx, dy = other.x - tank.x, other.y - tank.y
        event = add_event(tank, SCANNED_ROBOT)
        event.other, event.distance = target, length(dx, dy)
        event.bearing = relative_angle(direction_of(dx, dy) - tank.heading)
        event.heading, event.velocity, event.energy = other.heading, other.velocity, other.energy


def _swept_edges(tank: Tank) -> Edges:
    ray = tank.radar_ray
    point(ray, tank.sweep_start)
    start_x, start_y = ray.x, ray.y
    point(ray, tank.radar_heading)
    clockwise = ray.x * start_y > ray.y * start_x
    return (start_x, start_y, ray.x, ray.y) if clockwise else (ray.x, ray.y, start_x, start_y)


def _sector_touches(tank: Tank, edges: Edges, other: Tank) -> bool:
    dx, dy = other.box_x - tank.x, other.box_y - tank.y
    if not _wedge_touches(edges, dx, dy):
        return False
    return dx * dx + dy * dy < SURELY_IN_RANGE * SURELY_IN_RANGE or _rim_touches(tank, edges, other)


def _wedge_touches(edges: Edges, dx: float, dy: float) -> bool:
    """The test for a sector without end: it misses a box only if one of its edges, or an axis, parts them."""
    left_x, left_y, right_x, right_y = edges
    if min(reach_to_the_right(dx, dy, left_x, left_y), reach_to_the_right(dx, dy, -right_x, -right_y)) < 0.0:
        return False
    behind_in_x = (abs(dx) > HALF_SIZE) & (max(dx * left_x, dx * right_x) <= 0.0)
    behind_in_y = (abs(dy) > HALF_SIZE) & (max(dy * left_y, dy * right_y) <= 0.0)
    return not (behind_in_x | behind_in_y)


def _rim_touches(tank: Tank, edges: Edges, other: Tank) -> bool:
    """The nearest point that box and wedge share is the box's own nearest, or else lies on an edge."""
    left_x, left_y, right_x, right_y = edges
    x = clamp(tank.x, other.box_x - HALF_SIZE, other.box_x + HALF_SIZE) - tank.x
    y = clamp(tank.y, other.box_y - HALF_SIZE, other.box_y + HALF_SIZE) - tank.y
    if x * left_y >= y * left_x and x * right_y <= y * right_x:
        return length(x, y) <= RADAR_RANGE
    return _beam_hits(tank, left_x, left_y, other) or _beam_hits(tank, right_x, right_y, other)


def _beam_hits(tank: Tank, x: float, y: float, other: Tank) -> bool:
    return segment_hits_box(tank.x, tank.y, tank.x + RADAR_RANGE * x, tank.y + RADAR_RANGE * y, other)
