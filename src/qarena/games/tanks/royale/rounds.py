"""Starting a round, and playing one turn of it."""

import math

from qarena.core.geometry import clamp
from qarena.core.primitives import clear, copy
from qarena.core.random import below, next_bits, uniform
from qarena.games.game import Status
from qarena.games.post import DROID
from qarena.games.tanks.royale.bullets import fly_bullets, work_gun
from qarena.games.tanks.royale.client import LEAST_ENERGY, SPARE
from qarena.games.tanks.royale.edge import enter, order, sense
from qarena.games.tanks.royale.geometry import vector_of
from qarena.games.tanks.royale.movement import move_bots
from qarena.games.tanks.royale.radar import sweep
from qarena.games.tanks.royale.scoring import count_enemies, settle
from qarena.games.tanks.royale.teams import pass_messages
from qarena.games.tanks.royale.world import Bot, World
from qarena.games.tanks.rules import HALF_SIZE, START_ENERGY, START_GUN_HEAT, ZAP_DAMAGE
from qarena.games.tanks.teams import DROID_ENERGY, introduce

CELL_SIZE = 50
"""Bots start in cells of about this size, one to a cell."""


def reset(world: World, status: Status) -> None:
    """Place the bots and play turn 1, in which no bot has an intent yet, and so guns only cool."""
    world.rng.state = next_bits(status.rng)
    world.turn, world.idle_turns, world.bullet_count, world.bullets_fired = 1, 1, 0, 0
    if status.new_battle and not world.replaying:
        _draw_order(world)
    for index in range(len(world.bots)):
        bot = world.bots[index]
        clear(bot)
        bot.arena_width, bot.arena_height, bot.gun_cooling_rate = world.width, world.height, world.cooling_rate
        bot.turn, bot.gun_heat = world.turn, max(START_GUN_HEAT - world.cooling_rate, 0.0)
        bot.robot.droid = status.variants[index] == DROID
        bot.energy = START_ENERGY + DROID_ENERGY if bot.robot.droid else START_ENERGY
        introduce(world.roster, len(world.bots), index, bot.robot)
        _place(world, index)
    count_enemies(world)
    for index in range(len(world.bots)):
        enter(world.bots[index], world.bots[index].robot)
        sense(world.bots[index], world.bots[index].robot)


def step(world: World, status: Status) -> None:
    """Play one turn. Each part of it is done for all bots before the next begins."""
    bots = world.bots
    world.turn += 1
    for index in range(len(bots)):
        if not bots[index].direct:
            order(bots[index], bots[index].robot)
    for place in range(len(bots)):
        work_gun(world, world.order[place])
    if len(bots) > 2 and world.roster.has_teams:
        pass_messages(world)
    move_bots(world)
    for index in range(len(bots)):
        sweep(world, index)
    fly_bullets(world)

    is_any_spent = False
    for index in range(len(bots)):
        if bots[index].alive:
            if world.idle_turns > world.inactivity_time:
                bots[index].energy -= ZAP_DAMAGE
            is_any_spent |= bots[index].energy < LEAST_ENERGY
    world.idle_turns += 1
    if is_any_spent:
        settle(world, status)

    for index in range(len(bots)):
        bot = bots[index]
        bot.turn = world.turn
        if len(bots) > 2:
            _shuffle_events(world, bot)
        if not bot.direct:
            sense(bot, bot.robot)


def _draw_order(world: World) -> None:
    for index in range(len(world.bots)):
        place = below(world.rng, index + 1)
        world.order[index] = world.order[place]
        world.order[place] = index


def _shuffle_events(world: World, bot: Bot) -> None:
    """Their order is the server's hash order. It decides which of several scans a bot acts on."""
    events = bot.events
    for index in range(1, bot.event_count):
        place = below(world.rng, index + 1)
        copy(events[SPARE], events[index])
        copy(events[index], events[place])
        copy(events[place], events[SPARE])


def _place(world: World, index: int) -> None:
    """A bot that has a start of its own takes it, unless another is in the way."""
    bot, entry = world.bots[index], world.entries[index]
    _draw_place(world, bot)
    if not math.isnan(entry.x):
        bot.x = clamp(entry.x, HALF_SIZE, world.width - HALF_SIZE)
    if not math.isnan(entry.y):
        bot.y = clamp(entry.y, HALF_SIZE, world.height - HALF_SIZE)
    # Bots in different cells never touch, and those in one cell always do.
    while _is_in_the_way(world, index):
        _draw_place(world, bot)
    direction = 360.0 * uniform(world.rng) if math.isnan(entry.direction) else entry.direction
    bot.direction, bot.gun_direction, bot.radar_direction = direction, direction, direction
    bot.radar_east, bot.radar_north = vector_of(direction)


def _draw_place(world: World, bot: Bot) -> None:
    bot.x, bot.y = _draw_coordinate(world, int(world.width)), _draw_coordinate(world, int(world.height))


def _draw_coordinate(world: World, side: int) -> float:
    cells = side // CELL_SIZE
    size = side // cells
    return below(world.rng, cells) * size + HALF_SIZE + uniform(world.rng) * (size - 2.0 * HALF_SIZE)


def _is_in_the_way(world: World, index: int) -> bool:
    bot, touching = world.bots[index], False
    for earlier in range(index):
        other = world.bots[earlier]
        touching |= (other.x - bot.x) ** 2 + (other.y - bot.y) ** 2 <= (2.0 * HALF_SIZE) ** 2
    return touching
