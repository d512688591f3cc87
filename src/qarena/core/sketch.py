"""What a robot draws on the field. Nothing is written down unless somebody looks."""

from qarena.core.ambient import ambient
from qarena.core.records import Buffer, Record

POINT, LINE, CIRCLE = range(3)
MARK_NUMBERS, MAX_MARKS = 6, 500
WHITE = 0xFFFFFF


class Sketch(Record):
    """The marks of one turn. Whoever looks gives it room, and sets `used` back to 0 after each turn."""

    numbers: Buffer[float]  # for each mark: its kind, its colour, and four coordinates
    used: int


def draw_point(x: float, y: float, colour: int = WHITE) -> None:
    """Show a dot for this turn, in a replay and in Robocode's paint view. Write a colour as in 0xFF8800."""
    _mark(POINT, colour, x, y, 0.0, 0.0)


def draw_line(x: float, y: float, to_x: float, to_y: float, colour: int = WHITE) -> None:
    """Show a line for this turn, in a replay and in Robocode's paint view."""
    _mark(LINE, colour, x, y, to_x, to_y)


def draw_circle(x: float, y: float, radius: float, colour: int = WHITE) -> None:
    """Show a circle for this turn, in a replay and in Robocode's paint view."""
    _mark(CIRCLE, colour, x, y, abs(radius), 0.0)


def _mark(kind: int, colour: int, x: float, y: float, third: float, fourth: float) -> None:
    sketch = ambient(Sketch)
    at = sketch.used
    if at + MARK_NUMBERS <= len(sketch.numbers):
        sketch.numbers[at], sketch.numbers[at + 1] = float(kind), float(colour & WHITE)
        sketch.numbers[at + 2], sketch.numbers[at + 3] = x, y
        sketch.numbers[at + 4], sketch.numbers[at + 5] = third, fourth
        sketch.used += MARK_NUMBERS
