"""Driving and turning, and running into walls and other bots."""

import math

from qarena.core.geometry import clamp
from qarena.games.tanks.degrees import absolute_degrees, wrapped
from qarena.games.tanks.directions import arctan2
from qarena.games.tanks.events import HIT_ROBOT, HIT_WALL
from qarena.games.tanks.royale.client import LEAST_ENERGY, tell
from qarena.games.tanks.royale.geometry import vector_of
from qarena.games.tanks.royale.world import Bot, World
from qarena.games.tanks.rules import (
    ACCELERATION,
    DECELERATION,
    HALF_SIZE,
    MAX_TURN_DEGREES,
    MAX_VELOCITY,
    RAM_DAMAGE,
    wall_damage,
)

TURN_LOST_PER_SPEED = 0.75
MAX_GUN_DEGREES = 20.0
MAX_RADAR_DEGREES = 45.0


def next_speed(speed: float, target: float) -> float:
    """The speed after one more turn. A target of 0 stops a bot at once."""
    sign = -1.0 if speed < 0.0 else 1.0
    speed, target = sign * speed, sign * target
    if speed == 0.0:
        return clamp(target, -ACCELERATION, ACCELERATION)
    if target > 0.0:
        return sign * min(speed + clamp(target - speed, -DECELERATION, ACCELERATION), MAX_VELOCITY)
    # Reversing halves the speed and takes 1 off, however little was asked.
    return 0.0 if target == 0.0 else sign * (speed / DECELERATION - ACCELERATION)


def move_bots(world: World) -> None:
    """Move all bots, and then settle their collisions."""
    crashed = False
    for index in range(len(world.bots)):
        bot = world.bots[index]
        bot.last_x, bot.last_y, bot.turned = bot.x, bot.y, False
        if bot.energy >= LEAST_ENERGY:
            _drive(bot)
            _turn(bot)
        if _is_outside(world, bot) and bot.alive:
            _hit_wall(world, bot)
            crashed = True
        bot.reached_x, bot.reached_y, bot.reached_speed = bot.x, bot.y, bot.speed
    if len(world.bots) > 2 or _overlap(world.bots[0], world.bots[1]):
        _collide_all(world)
    if crashed:  # in a corner, backing away from one wall can leave a bot in the other
        for index in range(len(world.bots)):
            _fit(world, world.bots[index])


def _drive(bot: Bot) -> None:
    bot.speed = next_speed(bot.speed, bot.intent.target_speed)
    if bot.speed == 0.0:
        return
    if bot.course != bot.direction:
        bot.course = bot.direction
        bot.east, bot.north = vector_of(bot.direction)
    bot.x += bot.east * bot.speed
    bot.y += bot.north * bot.speed


def _turn(bot: Bot) -> None:
    """The order of these sums decides their last bits, which fire assist and the radar compare."""
    intent, limit = bot.intent, MAX_TURN_DEGREES - TURN_LOST_PER_SPEED * abs(bot.speed)
    body = clamp(intent.turn_rate, -limit, limit)
    gun = clamp(intent.gun_turn_rate, -MAX_GUN_DEGREES, MAX_GUN_DEGREES)
    radar = clamp(intent.radar_turn_rate, -MAX_RADAR_DEGREES, MAX_RADAR_DEGREES)
    bot.turn_rate, bot.gun_turn_rate, bot.radar_turn_rate = body, gun, radar
    swing = body + gun
    if intent.adjust_gun_for_body_turn:
        swing -= body
    sweep = swing + radar
    if intent.adjust_radar_for_gun_turn:
        sweep -= gun
        if intent.adjust_gun_for_body_turn:
            sweep += body
    if intent.adjust_radar_for_body_turn:
        sweep -= body

    direction, gun_direction = absolute_degrees(bot.direction + body), absolute_degrees(bot.gun_direction + swing)
    radar_direction = absolute_degrees(bot.radar_direction + sweep)
    bot.turned = (direction != bot.direction) | (gun_direction != bot.gun_direction)
    bot.sweep_east, bot.sweep_north = bot.radar_east, bot.radar_north
    if radar_direction != bot.radar_direction:
        bot.turned = True
        bot.radar_east, bot.radar_north = vector_of(radar_direction)
    bot.direction, bot.gun_direction = direction, gun_direction
    bot.radar_direction, bot.radar_sweep = radar_direction, sweep


def _is_outside(world: World, bot: Bot) -> bool:
    return min(bot.x, bot.y) < HALF_SIZE or bot.x + HALF_SIZE > world.width or bot.y + HALF_SIZE > world.height


def _fit(world: World, bot: Bot) -> None:
    """Back a bot along its track until it is in the field. In a corner only the top or bottom wall counts."""
    x, y = bot.x, bot.y
    dx, dy = x - bot.last_x, y - bot.last_y
    if x < HALF_SIZE or x + HALF_SIZE > world.width:
        bot.x = clamp(x, HALF_SIZE, world.width - HALF_SIZE)
        if dx != 0.0:
            bot.y = bot.last_y + dy * (bot.x - bot.last_x) / dx
    if y < HALF_SIZE or y + HALF_SIZE > world.height:
        bot.y = clamp(y, HALF_SIZE, world.height - HALF_SIZE)
        if dy != 0.0:
            bot.x = bot.last_x + dx * (bot.y - bot.last_y) / dy


def _hit_wall(world: World, bot: Bot) -> None:
    _fit(world, bot)
    if bot.wall_turn != world.turn - 1:  # so a bot that pushes on is told and hurt in every second turn
        bot.wall_turn = world.turn
        tell(bot, HIT_WALL)
        bot.energy -= wall_damage(bot.speed)
        bot.tallies.wall_hits += 1
    bot.speed = 0.0


def _overlap(bot: Bot, other: Bot) -> bool:
    return (other.reached_x - bot.reached_x) ** 2 + (other.reached_y - bot.reached_y) ** 2 <= (2.0 * HALF_SIZE) ** 2


def _collide_all(world: World) -> None:
    for place in range(len(world.bots)):
        for later in range(place + 1, len(world.bots)):
            first, second = world.order[place], world.order[later]
            bot, other = world.bots[first], world.bots[second]
            if _overlap(bot, other) and bot.alive and other.alive:
                _ram(world, first, second)
                _ram(world, second, first)


def _ram(world: World, index: int, victim: int) -> None:
    """One bot's half of a collision. The other is hurt and put back, whether or not this one drove into it."""
    bot, other = world.bots[index], world.bots[victim]
    direction = math.degrees(arctan2(other.reached_y - bot.reached_y, other.reached_x - bot.reached_x))
    bearing = abs(wrapped(direction - bot.direction))
    rammed = (bot.reached_speed > 0.0 and bearing < 90.0) or (bot.reached_speed < 0.0 and bearing > 90.0)
    if rammed:
        bot.speed = 0.0
        bot.harms[victim].rams += 1
        bot.harms[victim].rammed_dead |= 0.0 <= other.energy < RAM_DAMAGE
    other.energy -= RAM_DAMAGE
    other.x, other.y = other.last_x, other.last_y
    event = tell(bot, HIT_ROBOT)
    event.other, event.energy, event.x, event.y, event.rammed = victim, other.energy, other.x, other.y, rammed
    bot.tallies.collisions += 1
