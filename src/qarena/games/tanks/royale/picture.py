"""What the picture of tanks shows of a round of Tank Royale."""

import math

from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET
from qarena.games.tanks.picture import BulletView, TankPicture, TankView, View
from qarena.games.tanks.royale.world import Bot, World


def picture_of(world: World) -> TankPicture:
    """Return a live picture of the world."""
    return TankPicture(world.width, world.height, lambda: _view(world))


def _view(world: World) -> View:
    bullets = (world.bullets[index] for index in range(world.bullet_count))
    flying = [BulletView(b.owner, b.x, b.y, math.radians(b.direction), b.power) for b in bullets]
    events = (event for bot in world.bots for event in bot.events[: bot.event_count])
    hits = [(e.bullet.x, e.bullet.y, e.bullet.power) for e in events if e.kind in (BULLET_HIT, BULLET_HIT_BULLET)]
    return View(world.turn, list(map(_tank, world.bots)), flying, hits)


def _tank(bot: Bot) -> TankView:
    body, gun, radar = map(math.radians, (bot.direction, bot.gun_direction, bot.radar_direction))
    sweep = math.radians(bot.radar_sweep) if bot.scanning else None
    return TankView(bot.alive, bot.x, bot.y, body, gun, radar, sweep, bot.energy)
