"""Turning and driving, and running into walls and other tanks."""

import math

from qarena.core.geometry import absolute_angle, clamp, relative_angle
from qarena.games.tanks.classic.boxes import boxes_overlap, is_within, refresh_box
from qarena.games.tanks.classic.energy import kill, lose_in_action, set_energy, zap
from qarena.games.tanks.classic.order import LAST_RANK, NOBODY, line_up, tank_rank
from qarena.games.tanks.classic.scoring import score_ram
from qarena.games.tanks.classic.world import Tank, World
from qarena.games.tanks.delivery import add_event
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.events import HIT_ROBOT, HIT_WALL
from qarena.games.tanks.rules import (
    GUN_TURN_RATE,
    HALF_SIZE,
    MAX_VELOCITY,
    NEAR,
    RADAR_TURN_RATE,
    RAM_DAMAGE,
    count_down,
    max_turn_rate,
    next_velocity,
    wall_damage,
)
from qarena.games.tanks.trigonometry import tan

QUARTER_TURN = math.pi / 2.0
RAMMING_RANGE = 2.0 * (HALF_SIZE + MAX_VELOCITY) + 1.0


def move_tanks(world: World) -> None:
    """Move the tanks. Each makes all of its move before the next one starts."""
    zapping = world.idle_turns > world.inactivity_time
    first, second = world.tanks[0], world.tanks[1]
    crowded = len(world.tanks) > 2 or is_within(first.x - second.x, first.y - second.y, RAMMING_RANGE)
    if crowded:
        world.line_length = 0
        for index in range(len(world.tanks)):
            rank = tank_rank(world, index)
            if world.tanks[index].alive:  # the last place takes no sorting
                line_up(world, index, rank if zapping or _has_company(world, index) else LAST_RANK)
    for place in range(world.line_length if crowded else 2):
        index = world.line[place].index if crowded else place
        if world.tanks[index].alive:
            _move(world, index, crowded and world.line[place].rank != LAST_RANK)
            if zapping:
                zap(world, world.tanks[index])
    if crowded and world.box_follows_ram:
        for index in range(len(world.tanks)):
            if world.tanks[index].rammed:
                refresh_box(world.tanks[index])


def _has_company(world: World, index: int) -> bool:
    tank, near = world.tanks[index], 0
    for other in world.tanks:
        near += other.alive & is_within(other.x - tank.x, other.y - tank.y, RAMMING_RANGE)
    return near > 1


def _move(world: World, index: int, crowded: bool) -> None:
    tank = world.tanks[index]
    x, y, heading, gun, radar = tank.x, tank.y, tank.heading, tank.gun_heading, tank.radar_heading
    # Subtracting turn by turn rounds, so that a shot of power 1 takes 13 turns to cool, not 12.
    tank.gun_heat = max(tank.gun_heat - world.cooling_rate, 0.0)
    if tank.robot.turn_remaining != 0.0 and not tank.rammed:
        _turn_body(tank)
    _turn_gun_and_radar(tank)
    if (tank.velocity != 0.0) | (tank.robot.distance_remaining != 0.0) | tank.overshooting:
        _accelerate(tank)
        _drive(tank)
    if min(tank.x, tank.y) < HALF_SIZE or tank.x > world.width - HALF_SIZE or tank.y > world.height - HALF_SIZE:
        _hit_wall(world, tank)
    tank.rammed = False
    if crowded and tank.velocity != 0.0:
        victim = _tank_in_the_way(world, index)
        if victim != NOBODY:
            _ram(world, index, victim)

    # The radar works only if something has changed, if only in the last bit.
    turned = (tank.heading != heading) | (tank.gun_heading != gun) | (tank.radar_heading != radar)
    tank.scanning = (tank.robot.force_scan | turned | (tank.x != x) | (tank.y != y)) & (not tank.robot.droid)
    tank.sweep_start = radar
    tank.radar_on_gun = (gun == radar) & (tank.gun_heading == tank.radar_heading)


def _turn_body(tank: Tank) -> None:
    robot = tank.robot
    limit = min(math.radians(robot.max_turn_degrees), max_turn_rate(tank.velocity))
    turn = clamp(robot.turn_remaining, -limit, limit)
    robot.turn_remaining -= turn
    tank.heading = absolute_angle(tank.heading + turn)
    tank.gun_heading += turn
    tank.radar_heading += turn
    # An adjusted gun or radar has to turn back at its own rate.
    if robot.adjust_gun_for_body:
        robot.gun_turn_remaining -= turn
    if robot.adjust_radar_for_body:
        robot.radar_turn_remaining -= turn
    if robot.turn_remaining == 0.0:
        # A finished turn snaps to north, east, south or west.
        axis = math.floor(tank.heading / QUARTER_TURN + 0.5) * QUARTER_TURN
        if abs(tank.heading - axis) < NEAR:
            tank.heading = absolute_angle(axis)


def _turn_gun_and_radar(tank: Tank) -> None:
    robot = tank.robot
    turn = clamp(robot.gun_turn_remaining, -GUN_TURN_RATE, GUN_TURN_RATE)
    robot.gun_turn_remaining -= turn
    tank.gun_heading = absolute_angle(tank.gun_heading + turn)
    tank.radar_heading += turn
    if robot.adjust_radar_for_gun:
        robot.radar_turn_remaining -= turn
    turn = clamp(robot.radar_turn_remaining, -RADAR_TURN_RATE, RADAR_TURN_RATE)
    robot.radar_turn_remaining -= turn
    tank.radar_heading = absolute_angle(tank.radar_heading + turn)


def _accelerate(tank: Tank) -> None:
    robot = tank.robot
    tank.velocity = next_velocity(tank.velocity, robot.distance_remaining, robot.max_velocity)
    robot.distance_remaining, tank.overshooting = count_down(robot.distance_remaining, tank.velocity, tank.overshooting)


def _drive(tank: Tank) -> None:
    if tank.velocity == 0.0:
        return
    if tank.course != tank.heading:
        tank.course = tank.heading
        tank.east, tank.north = unit_vector(tank.heading)
    tank.x += tank.velocity * tank.east
    tank.y += tank.velocity * tank.north
    refresh_box(tank)


def _hit_wall(world: World, tank: Tank) -> None:
    right, top = world.width - HALF_SIZE, world.height - HALF_SIZE
    back_x, back_y = clamp(tank.x, HALF_SIZE, right) - tank.x, clamp(tank.y, HALF_SIZE, top) - tank.y
    if back_x != 0.0 and not world.both_walls:
        back_y = 0.0
    left_or_right = 3.0 * QUARTER_TURN if back_x > 0.0 else QUARTER_TURN
    bottom_or_top = math.pi if back_y > 0.0 else 0.0
    wall = bottom_or_top if back_y != 0.0 else left_or_right
    if math.fmod(tank.heading, QUARTER_TURN) != 0.0:
        # The tank backs along its track, as far as the wall that it struck first.
        slope = tan(tank.robot, tank.heading)
        if abs(back_x / slope) > abs(back_y):
            back_y = back_x / slope
        elif abs(back_y * slope) > abs(back_x):
            back_x = back_y * slope
    tank.x, tank.y = clamp(tank.x + back_x, HALF_SIZE, right), clamp(tank.y + back_y, HALF_SIZE, top)
    refresh_box(tank)
    add_event(tank.robot, HIT_WALL).bearing = relative_angle(wall - tank.heading)
    tank.tallies.wall_hits += 1
    if not tank.robot.plain:
        set_energy(tank, tank.energy - wall_damage(tank.velocity))
    _halt(tank)


def _tank_in_the_way(world: World, index: int) -> int:
    """Only driving towards a tank is a ram. Otherwise boxes may overlap, and stay so."""
    tank = world.tanks[index]
    first, first_rank = NOBODY, LAST_RANK
    for candidate in range(len(world.tanks)):
        other = world.tanks[candidate]
        if candidate != index and boxes_overlap(tank, other) and other.alive:
            bearing = abs(relative_angle(arctan2(other.x - tank.x, other.y - tank.y) - tank.heading))
            if bearing < QUARTER_TURN if tank.velocity > 0.0 else bearing > QUARTER_TURN:
                rank = tank_rank(world, candidate)
                if rank < first_rank:
                    first, first_rank = candidate, rank
    return first


def _ram(world: World, index: int, victim: int) -> None:
    tank, other = world.tanks[index], world.tanks[victim]
    direction = arctan2(other.x - tank.x, other.y - tank.y)
    # The step is undone, but the box stays where the tank struck: in old versions, until it moves again.
    tank.x -= tank.velocity * tank.east
    tank.y -= tank.velocity * tank.north
    tank.rammed = True
    _halt(tank)
    lose_in_action(world, tank, RAM_DAMAGE)
    lose_in_action(world, other, RAM_DAMAGE)
    if other.energy == 0.0:  # the rammer itself is only ever disabled
        kill(world, other)
    score_ram(world, tank, victim)
    _tell_of_ram(tank, victim, direction, other.energy, True)
    _tell_of_ram(other, index, math.pi + direction, tank.energy, False)


def _tell_of_ram(tank: Tank, other: int, direction: float, energy: float, my_fault: bool) -> None:
    event = add_event(tank.robot, HIT_ROBOT)
    event.other, event.energy, event.my_fault = other, energy, my_fault
    event.bearing = relative_angle(direction - tank.heading)
    tank.tallies.collisions += 1


def _halt(tank: Tank) -> None:
    tank.velocity = 0.0
    tank.robot.distance_remaining = 0.0
