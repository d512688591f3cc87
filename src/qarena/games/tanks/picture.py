"""Tanks, with their guns, radars, bullets, hits and energy."""

import math
from collections.abc import Callable
from typing import NamedTuple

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


class TankView(NamedTuple):
    """A tank in one turn. Its angles are the picture's: radians, anticlockwise from east."""

    alive: bool
    x: float
    y: float
    body: float
    gun: float
    radar: float
    sweep: float | None  # how far the radar has just turned, if it is scanning
    energy: float


class BulletView(NamedTuple):
    """A bullet in flight."""

    owner: int
    x: float
    y: float
    angle: float
    power: float


class View(NamedTuple):
    """All that is drawn of one turn."""

    time: int
    tanks: list[TankView]
    bullets: list[BulletView]
    hits: list[tuple[float, float, float]]  # the place and the power of each bullet that has just struck something


class TankPicture:
    """The picture of a round in any tank game. `look` returns the present turn."""

    def __init__(self, width: float, height: float, look: Callable[[], View]) -> None:
        self._look = look
        self._wrecks: set[int] = set()
        self._bursts: dict[tuple[int, float, float], float] = {}  # the size of each, by its time and place
        lines = [box(x, 0, x, height, outline=GRID_COLOUR) for x in range(GRID_SPACING, int(width), GRID_SPACING)]
        lines += [box(0, y, width, y, outline=GRID_COLOUR) for y in range(GRID_SPACING, int(height), GRID_SPACING)]
        own = (sprite for colour in PLAYER_COLOURS[: len(look().tanks)] for sprite in _own_sprites(colour))
        backdrop = (box(0, 0, width, height, NIGHT), *lines)
        self.scene = Scene(0, 0, width, height, backdrop, (*_shared_sprites(), *own), LABEL_DROP, step_seconds=0.025)

    def frame(self) -> Frame:
        """Draw the present turn."""
        view = self._look()
        living = [(player, tank) for player, tank in enumerate(view.tanks) if tank.alive]
        pieces = [Piece(WRECK, tank.x, tank.y, tank.body) for tank in view.tanks if not tank.alive]
        pieces += [_beam(player, tank, tank.sweep) for player, tank in living if tank.sweep is not None]
        pieces += [piece for player, tank in living for piece in _tank(player, tank, numbered=len(view.tanks) > 2)]
        standings = [f"energy {tank.energy:.1f}" if tank.alive else "destroyed" for tank in view.tanks]
        return Frame([*pieces, *map(_bullet, view.bullets), *self._hits(view)], standings)

    def _hits(self, view: View) -> list[Piece]:
        now, wrecks = view.time, {player for player, tank in enumerate(view.tanks) if not tank.alive}
        self._bursts = {burst: size for burst, size in self._bursts.items() if 0 <= now - burst[0] < BURST_TURNS}
        self._bursts |= {(now, x, y): 10.0 + 5.0 * power for x, y, power in view.hits}
        self._bursts |= {(now, view.tanks[new].x, view.tanks[new].y): 42.0 for new in wrecks - self._wrecks}
        self._wrecks = wrecks
        sizes = ((x, y, size * (1.0 - (now - time) / BURST_TURNS)) for (time, x, y), size in self._bursts.items())
        return [Piece(BURST, x, y, 0.0, size, size) for x, y, size in sizes]


def _bullet(bullet: BulletView) -> Piece:
    radius = 2.0 + bullet.power
    return Piece(_own(bullet.owner, BULLET), bullet.x, bullet.y, bullet.angle, radius, radius)


def _beam(player: int, tank: TankView, sweep: float) -> Piece:
    half = sweep / 2.0
    width = max(BEAM_REACH * abs(math.sin(half)), 3.0)
    return Piece(_own(player, BEAM), tank.x, tank.y, tank.radar - half, BEAM_REACH * math.cos(half), width)


def _tank(player: int, tank: TankView, numbered: bool) -> list[Piece]:
    x, y, label = tank.x, tank.y, f"no. {player + 1}" if numbered else f"{tank.energy:.0f}"
    return [
        Piece(_own(player, BODY), x, y, tank.body, label=label),
        Piece(_own(player, GUN), x, y, tank.gun),
        Piece(RADAR, x, y, tank.radar),
        Piece(BAR, x - BAR_LENGTH / 2, y - BAR_DROP),
        Piece(_own(player, ENERGY), x - BAR_LENGTH / 2, y - BAR_DROP, length=min(tank.energy / START_ENERGY, 1.0)),
    ]
