"""What the picture of tanks shows of a round of classic Robocode."""

import math

from qarena.core.geometry import relative_angle
from qarena.games.tanks.classic.world import Tank, World
from qarena.games.tanks.picture import BulletView, TankPicture, TankView, View, hits_told, messages_told


def picture_of(world: World) -> TankPicture:
    """Return a live picture of the world."""
    return TankPicture(world.width, world.height, lambda: _view(world))


def _view(world: World) -> View:
    bullets = (world.bullets[index] for index in range(world.bullet_count))
    flying = [BulletView(b.owner, b.x, b.y, _angle(b.heading), b.power) for b in bullets if not b.ended]
    robots = enumerate(tank.robot for tank in world.tanks)
    hits = [hit for owner, robot in robots for hit in hits_told(owner, robot.events[: robot.event_count])]
    tanks = list(map(_tank, world.tanks, world.roster.teams))
    return View(world.time, tanks, flying, hits, messages_told([tank.robot for tank in world.tanks]))


def _tank(tank: Tank, team: int) -> TankView:
    body, gun, radar = map(_angle, (tank.heading, tank.gun_heading, tank.radar_heading))
    sweep = relative_angle(tank.sweep_start - tank.radar_heading) if tank.scanning else None
    return TankView(tank.alive, tank.x, tank.y, body, gun, radar, sweep, tank.energy, team, tank.robot.droid)


def _angle(heading: float) -> float:
    """Robocode's headings go clockwise from north."""
    return math.pi / 2 - heading
