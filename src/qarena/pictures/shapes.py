"""The vocabulary of a picture. Lengths are in the game's units, y points up, and angles turn anticlockwise."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

Point = tuple[float, float]

PLAYER_COLOURS = (
    *("#56b4e9", "#e69f00", "#00b884", "#cc79a7", "#f0e442"),
    *("#e8603c", "#dddddd", "#8a8fe8", "#a3c76d", "#b08968"),
)
"""After Okabe and Ito, whose colours stay apart for colour-blind readers."""
NIGHT, INK, CHALK = "#161d29", "#0b0f16", "#e8edf4"
CIRCLE_CORNERS = 32
POINT_RADIUS = 2.0


class Shape(NamedTuple):
    """A closed polygon. Colours are #rrggbb or #rrggbbaa, and an outline is always thin."""

    points: tuple[Point, ...]
    fill: str = ""
    outline: str = ""


Sprite = tuple[Shape, ...]


class Piece(NamedTuple):
    """One of the scene's sprites: stretched, then turned, then moved."""

    sprite: int
    x: float
    y: float
    angle: float = 0.0
    length: float = 1.0  # the stretch along its own x
    width: float = 1.0
    label: str = ""  # written below it


class Scene(NamedTuple):
    """All that stays the same through a round."""

    left: float
    bottom: float
    width: float
    height: float
    backdrop: Sprite
    sprites: tuple[Sprite, ...]
    label_drop: float  # from a piece to the middle of its label
    step_seconds: float  # how long a step is shown
    lead_steps: int = 0  # how far before a moment a replay starts, to show what led to it
    tracked: Sequence[tuple[str, ...]] = ()  # for the first pieces of every frame: what a table calls x, y and angle


class Mark(NamedTuple):
    """Something that a robot has drawn. A line ends at (third, fourth), and a circle has the radius `third`."""

    kind: int  # as in core.sketch
    colour: str
    x: float
    y: float
    third: float
    fourth: float


class Moment(NamedTuple):
    """Something that has just happened. A replay marks it on the time line."""

    text: str
    player: int | None = None  # whose colour the mark has
    is_major: bool = False  # as a goal is
    is_call: bool = False  # as a foul is


class Frame(NamedTuple):
    pieces: list[Piece]  # the last is on top
    standings: list[str]  # for each player, such as its energy or its goals
    moments: Sequence[Moment] = ()
    clock: str = ""  # the game's own time, if it has more to say than the step
    marks: Sequence[Mark] = ()


class Picture(Protocol):
    scene: Scene

    def frame(self) -> Frame:
        """The world as it is now. Ask at every step to see brief events, such as hits."""


def told_apart(names: Sequence[str]) -> list[str]:
    """Add its number, as the picture shows it, to each player's name that another player has too."""
    return [f"{name} (no. {number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def box(left: float, bottom: float, right: float, top: float, fill: str = "", outline: str = "") -> Shape:
    """Return a rectangle with these sides. `fill` and `outline` are colours, and an empty one is not drawn."""
    return Shape(((left, bottom), (right, bottom), (right, top), (left, top)), fill, outline)


def circle(x: float, y: float, radius: float, fill: str = "", outline: str = "") -> Shape:
    """Return a circle round (x, y), as a shape with many corners."""
    angles = (math.tau * corner / CIRCLE_CORNERS for corner in range(CIRCLE_CORNERS))
    return Shape(tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles), fill, outline)


def star(radius: float, rays: int, fill: str) -> Shape:
    corners = ((math.pi * corner / rays, radius * (0.45 if corner % 2 else 1.0)) for corner in range(2 * rays))
    return Shape(tuple((reach * math.sin(angle), reach * math.cos(angle)) for angle, reach in corners), fill)
