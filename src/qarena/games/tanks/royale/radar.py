"""The radar sees every bot that touches the sector which it has just swept. Nothing blocks its view."""

from qarena.games.tanks.degrees import absolute_degrees
from qarena.games.tanks.events import SCANNED_ROBOT
from qarena.games.tanks.royale.client import tell
from qarena.games.tanks.royale.geometry import touches, vector_of
from qarena.games.tanks.royale.world import Bot, World
from qarena.games.tanks.rules import HALF_SIZE, RADAR_RANGE


def sweep(world: World, index: int) -> None:
    """Tell a bot whom it sees. Its radar works only if something about it has changed, or if it asks."""
    bot = world.bots[index]
    is_active = bot.turned | bot.intent.rescan | (bot.x != bot.last_x) | (bot.y != bot.last_y)
    bot.scanning = is_active and bot.alive and not bot.robot.droid
    if not bot.scanning:
        return
    for target in range(len(world.bots)):
        other = world.bots[target]
        if target != index and other.alive and _sees(bot, other):
            event = tell(bot, SCANNED_ROBOT)
            event.other, event.energy, event.x, event.y = target, other.energy, other.x, other.y
            event.direction, event.speed = other.direction, other.speed


def _sees(bot: Bot, other: Bot) -> bool:
    dx, dy = other.x - bot.x, other.y - bot.y
    # How far the other's centre lies to the left of each edge.
    from_start = bot.sweep_east * dy - bot.sweep_north * dx
    from_end = bot.radar_east * dy - bot.radar_north * dx
    is_between = from_start > 0.0 >= from_end if bot.radar_sweep >= 0.0 else from_end > 0.0 >= from_start
    if is_between:
        return dx * dx + dy * dy <= (RADAR_RANGE + HALF_SIZE) ** 2
    if min(abs(from_start), abs(from_end)) > HALF_SIZE + 1.0:
        return False
    if _beam_touches(bot, bot.radar_east, bot.radar_north, other):
        return True
    east, north = vector_of(absolute_degrees(bot.radar_direction - bot.radar_sweep))  # the server's own last bits
    return _beam_touches(bot, east, north, other)


def _beam_touches(bot: Bot, east: float, north: float, other: Bot) -> bool:
    return touches(bot.x, bot.y, bot.x + east * RADAR_RANGE, bot.y + north * RADAR_RANGE, other.x, other.y)
