"""What the picture of tanks shows of a round of Tank Royale."""

import math

from qarena.games.tanks.picture import BulletView, TankPicture, TankView, View, hits_told, messages_told
from qarena.games.tanks.royale.world import Bot, World


def picture_of(world: World) -> TankPicture:
    """Return a live picture of the world."""
    return TankPicture(world.width, world.height, lambda: _view(world))


def _view(world: World) -> View:
    bullets = (world.bullets[index] for index in range(world.bullet_count))
    flying = [BulletView(b.owner, b.x, b.y, math.radians(b.direction), b.power) for b in bullets]
    hits = [hit for owner, bot in enumerate(world.bots) for hit in hits_told(owner, bot.events[: bot.event_count])]
    tanks = list(map(_tank, world.bots, world.roster.teams))
    return View(world.turn, tanks, flying, hits, messages_told([bot.robot for bot in world.bots]))


def _tank(bot: Bot, team: int) -> TankView:
    body, gun, radar = map(math.radians, (bot.direction, bot.gun_direction, bot.radar_direction))
    sweep = math.radians(bot.radar_sweep) if bot.scanning else None
    return TankView(bot.alive, bot.x, bot.y, body, gun, radar, sweep, bot.energy, team, bot.robot.droid)
