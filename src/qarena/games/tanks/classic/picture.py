"""Tanks, with their guns, radars, bullets, hits and energy."""

import math

from qarena.core.geometry import relative_angle
from qarena.games.tanks.classic.world import Tank, World
from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET
from qarena.games.tanks.rules import START_ENERGY
from qarena.pictures.shapes import (
    CHALK,
    INK,
    NIGHT,
    PLAYER_COLOURS,
    Frame,
    Piece,
    Scene,
    Shape,
    Sprite,
    box,
    circle,
    star,
)

GRID_SPACING, GRID_COLOUR, STEEL = 100, "#1f2938", "#566175"
BEAM_REACH = 200.0
BAR_LENGTH, BAR_DROP, LABEL_DROP = 40.0, 31.0, 45.0
BURST_TURNS = 8

# The sprites that all tanks share, and then each player's own.
BURST, WRECK, BAR, RADAR, FIRST_OWN = range(5)
BEAM, BODY, GUN, BULLET, ENERGY = range(OWN := 5)


def _shared_sprites() -> list[Sprite]:
    burst = (star(1.0, 8, "#ffb347"), star(0.55, 8, "#fff6d6"))
    dish = Shape(((-5, 0), (-2, -7), (4, -11), (1, -4), (1, 4), (4, 11), (-2, 7)), CHALK)
    return [burst, (box(-16, -16, 16, 16, "#252d3b", STEEL),), (box(0, -2, BAR_LENGTH, 2, "#39445a"),), (dish,)]


def _own_sprites(colour: str) -> list[Sprite]:
    beam = Shape(((0, 0), (1, -1), (1, 1)), f"{colour}24")
    hull = Shape(((-16, -12), (12, -12), (18, -6), (18, 6), (12, 12), (-16, 12)), colour, INK)
    body = (box(-18, -18, 18, -11, STEEL, INK), box(-18, 11, 18, 18, STEEL, INK), hull)
    gun = (box(0, -2.5, 28, 2.5, CHALK, INK), circle(0, 0, 9, "#2b3546", INK))
    bullet = (Shape(((0, -1), (0, 1), (-7, 0)), f"{colour}70"), circle(0, 0, 1, colour))
    return [(beam,), body, gun, bullet, (box(0, -2, BAR_LENGTH, 2, colour),)]


def _own(player: int, sprite: int) -> int:
    return FIRST_OWN + OWN * player + sprite


def _angle(heading: float) -> float:
    """Robocode's headings go clockwise from north."""
    return math.pi / 2 - heading


class TankPicture:
    def __init__(self, world: World) -> None:
        self.world, self.tanks = world, list(world.tanks)
        self._bursts: dict[tuple[int, float, float], float] = {}  # the size of each, by its time and place
        width, height = world.width, world.height
        lines = [box(x, 0, x, height, outline=GRID_COLOUR) for x in range(GRID_SPACING, int(width), GRID_SPACING)]
        lines += [box(0, y, width, y, outline=GRID_COLOUR) for y in range(GRID_SPACING, int(height), GRID_SPACING)]
        own = (sprite for colour in PLAYER_COLOURS[: len(self.tanks)] for sprite in _own_sprites(colour))
        backdrop = (box(0, 0, width, height, NIGHT), *lines)
        self.scene = Scene(0, 0, width, height, backdrop, (*_shared_sprites(), *own), LABEL_DROP, step_seconds=0.025)

    def frame(self) -> Frame:
        living = [(player, tank) for player, tank in enumerate(self.tanks) if tank.alive]
        pieces = [Piece(WRECK, tank.x, tank.y, _angle(tank.heading)) for tank in self.tanks if not tank.alive]
        pieces += [_beam(player, tank) for player, tank in living if tank.scanning]
        pieces += [piece for player, tank in living for piece in _tank(player, tank, numbered=len(self.tanks) > 2)]
        standings = [f"energy {tank.energy:.1f}" if tank.alive else "destroyed" for tank in self.tanks]
        return Frame([*pieces, *self._bullets(), *self._hits()], standings)

    def _bullets(self) -> list[Piece]:
        pieces = []
        for bullet in (self.world.bullets[index] for index in range(self.world.bullet_count)):
            if not bullet.ended:
                radius, sprite = 2.0 + bullet.power, _own(bullet.owner, BULLET)
                pieces.append(Piece(sprite, bullet.x, bullet.y, _angle(bullet.heading), radius, radius))
        return pieces

    def _hits(self) -> list[Piece]:
        now = self.world.time
        self._bursts = {burst: size for burst, size in self._bursts.items() if 0 < now - burst[0] < BURST_TURNS}
        for tank in self.tanks:
            for event in tank.robot.events[: tank.robot.event_count]:
                if event.kind in (BULLET_HIT, BULLET_HIT_BULLET):
                    self._bursts[now, event.bullet.x, event.bullet.y] = 10.0 + 5.0 * event.bullet.power
            if not tank.alive and tank.death_time == now:
                self._bursts[now, tank.x, tank.y] = 42.0
        sizes = ((x, y, size * (1.0 - (now - time) / BURST_TURNS)) for (time, x, y), size in self._bursts.items())
        return [Piece(BURST, x, y, 0.0, size, size) for x, y, size in sizes]


def _beam(player: int, tank: Tank) -> Piece:
    half = relative_angle(tank.radar_heading - tank.sweep_start) / 2.0
    width = max(BEAM_REACH * abs(math.sin(half)), 3.0)
    return Piece(
        _own(player, BEAM), tank.x, tank.y, _angle(tank.sweep_start + half), BEAM_REACH * math.cos(half), width
    )


def _tank(player: int, tank: Tank, numbered: bool) -> list[Piece]:
    x, y, label = tank.x, tank.y, f"no. {player + 1}" if numbered else f"{tank.energy:.0f}"
    return [
        Piece(_own(player, BODY), x, y, _angle(tank.heading), label=label),
        Piece(_own(player, GUN), x, y, _angle(tank.gun_heading)),
        Piece(RADAR, x, y, _angle(tank.radar_heading)),
        Piece(BAR, x - BAR_LENGTH / 2, y - BAR_DROP),
        Piece(_own(player, ENERGY), x - BAR_LENGTH / 2, y - BAR_DROP, length=min(tank.energy / START_ENERGY, 1.0)),
    ]
