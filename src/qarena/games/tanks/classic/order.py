"""Who goes first.

Robocode shuffles robots and bullets anew for every loop over them, and the order decides rams and kills.
Giving each a random rank comes to the same, and costs nothing for those whose order cannot matter.
"""

from qarena.core.primitives import copy, shr64
from qarena.core.random import next_bits
from qarena.games.tanks.classic.world import Bullet, World

NOBODY = -1
LAST_RANK = 2**62


def tank_rank(world: World, index: int) -> int:
    """Return a tank's place in one loop, which is below LAST_RANK. The lowest goes first."""
    return world.tank_ranks[index] if world.replaying else shr64(next_bits(world.rng), 2)


def bullet_rank(world: World, bullet: Bullet) -> int:
    return world.bullet_ranks[bullet.number] if world.replaying else shr64(next_bits(world.rng), 2)


def rival(world: World, index: int, offset: int) -> int:
    """Offsets from 1 to the number of rivals give every other tank, without a test that is hard to predict."""
    other = index + offset
    return other - len(world.tanks) if other >= len(world.tanks) else other


def line_up(world: World, index: int, rank: int) -> None:
    """Put a tank or a bullet into `world.line`, which is kept in order of rank."""
    line, place = world.line, world.line_length
    while place > 0 and line[place - 1].rank > rank:
        copy(line[place], line[place - 1])
        place -= 1
    line[place].rank, line[place].index = rank, index
    world.line_length += 1
