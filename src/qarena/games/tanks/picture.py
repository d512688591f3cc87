"""Tanks, with their guns, radars, bullets, hits and energy."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import START_ENERGY
from qarena.pictures.shapes import (
    CHALK,
    INK,
    NIGHT,
    PLAYER_COLOURS,
    Frame,
    Moment,
    Piece,
    Scene,
    Shape,
    Sprite,
    box,
    circle,
    star,
    told_apart,
)

GRID_SPACING, GRID_COLOUR, STEEL = 100, "#1f2938", "#566175"
BEAM_REACH = 200.0
BAR_LENGTH, BAR_DROP, LABEL_DROP, LABEL_ROOM = 40.0, 31.0, 45.0, 12.0
BURST_TURNS, DASHES = 8, 12
WIDEST_TO_SCALE = 1400
"""On a larger field, tanks and bullets are drawn larger than they are, or nobody could see them."""

# The sprites that all tanks share, and then each team's own.
BURST, LABEL, BAR, RADAR, FIRST_OWN = range(5)
BEAM, BODY, GUN, BULLET, ENERGY, WRECK, MESSAGE = range(OWN := 7)


def _shared_sprites() -> list[Sprite]:
    burst = (star(1.0, 8, "#ffb347"), star(0.55, 8, "#fff6d6"))
    dish = Shape(((-5, 0), (-2, -7), (4, -11), (1, -4), (1, 4), (4, 11), (-2, 7)), CHALK)
    return [burst, (), (box(0, -2, BAR_LENGTH, 2, "#39445a"),), (dish,)]


def _own_sprites(colour: str) -> list[Sprite]:
    beam = Shape(((0, 0), (1, -1), (1, 1)), f"{colour}24")
    hull = Shape(((-16, -12), (12, -12), (18, -6), (18, 6), (12, 12), (-16, 12)), colour, INK)
    body = (box(-18, -18, 18, -11, STEEL, INK), box(-18, 11, 18, 18, STEEL, INK), hull)
    gun = (box(0, -2.5, 28, 2.5, CHALK, INK), circle(0, 0, 9, "#2b3546", INK))
    bullet = (Shape(((0, -1), (0, 1), (-7, 0)), f"{colour}70"), circle(0, 0, 1, colour))
    wreck = (box(-16, -16, 16, 16, "#252d3b", colour),)
    dashes = tuple(box(n / DASHES, -1, (n + 0.4) / DASHES, 1, f"{colour}70") for n in range(DASHES))
    return [(beam,), body, gun, bullet, (box(0, -2, BAR_LENGTH, 2, colour),), wreck, dashes]


def _own(team: int, sprite: int) -> int:
    return FIRST_OWN + OWN * team + sprite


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
    team: int
    droid: bool = False


class BulletView(NamedTuple):
    """A bullet in flight."""

    owner: int
    x: float
    y: float
    angle: float
    power: float


class Hit(NamedTuple):
    """A bullet that has just struck a tank, or another bullet."""

    owner: int
    victim: int | None
    x: float
    y: float
    power: float


def hits_told(owner: int, events: Iterable[Any]) -> list[Hit]:
    """Return the hits of a tank's own bullets, from its events of this turn in either game."""
    struck = (event for event in events if event.kind in (BULLET_HIT, BULLET_HIT_BULLET))
    return [
        Hit(owner, e.other if e.kind == BULLET_HIT else None, e.bullet.x, e.bullet.y, e.bullet.power) for e in struck
    ]


class View(NamedTuple):
    """All that is drawn of one turn."""

    time: int
    tanks: list[TankView]
    bullets: list[BulletView]
    hits: list[Hit]
    messages: Sequence[tuple[int, int]] = ()  # the sender and the receiver of each


class TankPicture:
    """The picture of a round in any tank game. `look` returns the present turn."""

    def __init__(self, width: float, height: float, look: Callable[[], View]) -> None:
        self._look = look
        self._wrecks: set[int] = set()
        self._bursts: dict[tuple[int, float, float], float] = {}  # the size of each, by its time and place
        self._zoom = max(1.0, max(width, height) / WIDEST_TO_SCALE)
        spacing = GRID_SPACING * round(self._zoom)
        lines = [box(x, 0, x, height, outline=GRID_COLOUR) for x in range(spacing, int(width), spacing)]
        lines += [box(0, y, width, y, outline=GRID_COLOUR) for y in range(spacing, int(height), spacing)]
        own = (sprite for colour in PLAYER_COLOURS[: len(look().tanks)] for sprite in _own_sprites(colour))
        backdrop, sprites = (box(0, 0, width, height, NIGHT), *lines), (*_shared_sprites(), *own)
        self.scene = Scene(0, 0, width, height, backdrop, sprites, 0.0, step_seconds=0.025)

    def frame(self) -> Frame:
        """Draw the present turn."""
        view = self._look()
        tanks = list(enumerate(view.tanks))
        teams = [tank.team for tank in view.tanks]
        numbers = _numbers(teams)
        living, wrecks = [tank for tank in view.tanks if tank.alive], {n for n, tank in tanks if not tank.alive}
        fallen, self._wrecks = sorted(wrecks - self._wrecks), wrecks
        pieces = [self._zoomed(_own(t.team, WRECK), t.x, t.y, t.body) for t in view.tanks if not t.alive]
        pieces += [self._message(view.tanks[one], view.tanks[other]) for one, other in dict.fromkeys(view.messages)]
        pieces += [_beam(tank, tank.sweep) for tank in living if tank.sweep is not None]
        pieces += [piece for tank in living for piece in self._tank(tank)]
        pieces += [self._label(numbers[n], tank, numbered=len(tanks) > 2) for n, tank in tanks]
        pieces += [self._zoomed(_own(teams[b.owner], BULLET), b.x, b.y, b.angle, 2.0 + b.power) for b in view.bullets]
        standings = [_standing([tank for tank in view.tanks if tank.team == team]) for team in dict.fromkeys(teams)]
        return Frame([*pieces, *self._bursts_of(view, fallen)], standings, _moments(view.hits, fallen, teams))

    def _zoomed(self, sprite: int, x: float, y: float, angle: float = 0.0, size: float = 1.0) -> Piece:
        return Piece(sprite, x, y, angle, size * self._zoom, size * self._zoom)

    def _beside(self, tank: TankView, drop: float) -> float:
        """Return the y of something below a tank, or above it where the bottom wall leaves no room."""
        has_room = tank.y > (LABEL_DROP + LABEL_ROOM) * self._zoom
        return tank.y + (-drop if has_room else drop) * self._zoom

    def _message(self, sender: TankView, receiver: TankView) -> Piece:
        dx, dy = receiver.x - sender.x, receiver.y - sender.y
        return Piece(_own(sender.team, MESSAGE), sender.x, sender.y, math.atan2(dy, dx), math.hypot(dx, dy), self._zoom)

    def _tank(self, tank: TankView) -> list[Piece]:
        parts = [(_own(tank.team, BODY), tank.body), (_own(tank.team, GUN), tank.gun)]
        if not tank.droid:
            parts.append((RADAR, tank.radar))
        bar = self._zoomed(BAR, tank.x - self._zoom * BAR_LENGTH / 2, self._beside(tank, BAR_DROP))
        length = bar.length * min(tank.energy / START_ENERGY, 1.0)
        energy = bar._replace(sprite=_own(tank.team, ENERGY), length=length)
        return [*(self._zoomed(sprite, tank.x, tank.y, angle) for sprite, angle in parts), bar, energy]

    def _label(self, number: str, tank: TankView, numbered: bool) -> Piece:
        text = f"no. {number}" if numbered or not tank.alive else f"{tank.energy:.0f}"
        return Piece(LABEL, tank.x, self._beside(tank, LABEL_DROP), label=text)

    def _bursts_of(self, view: View, fallen: Iterable[int]) -> list[Piece]:
        now = view.time
        self._bursts = {burst: size for burst, size in self._bursts.items() if 0 <= now - burst[0] < BURST_TURNS}
        self._bursts |= {(now, hit.x, hit.y): 10.0 + 5.0 * hit.power for hit in view.hits}
        self._bursts |= {(now, view.tanks[number].x, view.tanks[number].y): 42.0 for number in fallen}
        sizes = ((x, y, size * (1.0 - (now - time) / BURST_TURNS)) for (time, x, y), size in self._bursts.items())
        return [self._zoomed(BURST, x, y, size=size) for x, y, size in sizes]


def _standing(team: list[TankView]) -> str:
    energies = " + ".join(f"{tank.energy:.1f}" for tank in team if tank.alive)
    return f"energy {energies}" if energies else "destroyed"


def survivor(view: View, names: Sequence[str]) -> str | None:
    """Return the name of the team that is the only one left, if there is one."""
    living = {tank.team for tank in view.tanks if tank.alive}
    return told_apart(names)[living.pop()] if len(living) == 1 else None


def messages_told(robots: Sequence[Robot]) -> list[tuple[int, int]]:
    """Return the sender and the receiver of each message of this turn, in either game."""
    return [
        (sender, receiver)
        for receiver, robot in enumerate(robots)
        for letter in robot.inbox.letters[: robot.inbox.count]
        for sender, mate in enumerate(robots)
        if robot.is_mate[sender] and mate.number == letter.member
    ]


def _numbers(teams: Sequence[int]) -> list[str]:
    """Return what each tank is called. In a team, that is as in "2.1" for the first robot of the second team."""
    return [
        f"{team + 1}.{teams[:place].count(team) + 1}" if teams.count(team) > 1 else f"{team + 1}"
        for place, team in enumerate(teams)
    ]


def _moments(hits: Iterable[Hit], fallen: Iterable[int], teams: Sequence[int]) -> list[Moment]:
    """A hit has the colour of the tank that fired."""
    numbers = _numbers(teams)
    moments = [
        Moment(f"No. {numbers[hit.owner]} hits no. {numbers[hit.victim]} with power {hit.power:.2g}", teams[hit.owner])
        for hit in hits
        if hit.victim is not None
    ]
    return moments + [Moment(f"No. {numbers[n]} is destroyed", teams[n], is_major=True) for n in fallen]


def _beam(tank: TankView, sweep: float) -> Piece:
    half = sweep / 2.0
    width = max(BEAM_REACH * abs(math.sin(half)), 3.0)
    return Piece(_own(tank.team, BEAM), tank.x, tank.y, tank.radar - half, BEAM_REACH * math.cos(half), width)
