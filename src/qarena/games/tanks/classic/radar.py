"""The radar sees every box that touches the sector it has just swept. Nothing blocks its view."""

import math

import numpy as np

from qarena.core.geometry import clamp, length, relative_angle
from qarena.games.tanks.classic.boxes import segment_hits_box
from qarena.games.tanks.classic.order import line_up, rival, tank_rank
from qarena.games.tanks.classic.world import Tank, World
from qarena.games.tanks.delivery import add_event
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.events import SCANNED_ROBOT
from qarena.games.tanks.rules import HALF_SIZE, RADAR_RANGE

BOX_RADIUS = 26.0
"""More than from a box's centre to its corner."""
COMPASS_POINTS = 1024
COMPASS = np.sin(np.arange(COMPASS_POINTS) * (math.tau / COMPASS_POINTS))
COMPASS_ERROR = 1.01 * math.pi / COMPASS_POINTS
TANGENT_BOUND = 1.25
"""tan(a) lies between a and this many times a, for up to half of the widest sweep, which is 75 degrees."""


def sweep(world: World, index: int) -> None:
    """Tell a tank of every other that its radar has passed over in this turn."""
    tank = world.tanks[index]
    turned = relative_angle(tank.radar_heading - tank.sweep_start)
    point = int((tank.sweep_start + turned / 2.0) * (COMPASS_POINTS / math.tau) + (COMPASS_POINTS + 0.5))
    east, north = COMPASS[point % COMPASS_POINTS], COMPASS[(point + COMPASS_POINTS // 4) % COMPASS_POINTS]
    world.line_length = 0
    for offset in range(1, len(world.tanks)):
        target = rival(world, index, offset)
        if world.tanks[target].alive and _sees(tank, turned, east, north, world.tanks[target]):
            line_up(world, target, tank_rank(world, target) if len(world.tanks) > 2 else 0)
    for place in range(world.line_length):
        target = world.line[place].index
        other = world.tanks[target]
        dx, dy = other.x - tank.x, other.y - tank.y
        event = add_event(tank.robot, SCANNED_ROBOT)
        event.other, event.bearing = target, relative_angle(arctan2(dx, dy) - tank.heading)
        event.distance = length(dx, dy)
        event.heading, event.velocity, event.energy = other.heading, other.velocity, other.energy


def _sees(tank: Tank, turned: float, east: float, north: float, other: Tank) -> bool:
    """Nearly every box is clearly in or out, as seen along the compass point nearest to the sweep's middle."""
    dx, dy = other.box_x - tank.x, other.box_y - tank.y
    along, spread = dx * east + dy * north, abs(turned) / 2.0
    aside = abs(dx * north - dy * east) - HALF_SIZE * (abs(east) + abs(north))
    nearest, farthest = along - BOX_RADIUS, along + BOX_RADIUS
    if max(-farthest, aside - farthest * (TANGENT_BOUND * (spread + COMPASS_ERROR))) > 0.0:  # one test, seldom false
        return False
    in_range = nearest > 0.0 and dx * dx + dy * dy < (RADAR_RANGE - BOX_RADIUS) ** 2
    if in_range and aside < nearest * spread - farthest * COMPASS_ERROR:
        return True
    left, right = (tank.sweep_start, tank.radar_heading) if turned > 0.0 else (tank.radar_heading, tank.sweep_start)
    return _sector_touches(tank, left, right, other)


def _sector_touches(tank: Tank, left: float, right: float, other: Tank) -> bool:
    """The exact test. If neither edge hits the box, it is wholly outside, or its nearest point is inside."""
    left_x, left_y = unit_vector(left)
    right_x, right_y = unit_vector(right)
    if _beam_hits(tank, left_x, left_y, other) or _beam_hits(tank, right_x, right_y, other):
        return True
    x = clamp(tank.x, other.box_x - HALF_SIZE, other.box_x + HALF_SIZE) - tank.x
    y = clamp(tank.y, other.box_y - HALF_SIZE, other.box_y + HALF_SIZE) - tank.y
    return x * left_y > y * left_x and x * right_y < y * right_x and length(x, y) <= RADAR_RANGE


def _beam_hits(tank: Tank, x: float, y: float, other: Tank) -> bool:
    return segment_hits_box(tank.x, tank.y, tank.x + RADAR_RANGE * x, tank.y + RADAR_RANGE * y, other)
