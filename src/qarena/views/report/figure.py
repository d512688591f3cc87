"""A figure with the data behind it, and the look that all figures share."""

import contextlib
import functools
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.figure
import matplotlib.style
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.layout_engine import ConstrainedLayoutEngine

from qarena.files.spreadsheet import csv_bytes
from qarena.games.measures import Measure
from qarena.views.page import save_as

WIDTH, HEIGHT = 5.0, 3.3  # inches: a column of a paper
MARGIN = 0.08  # a browser's font may be a little wider than the one that was measured
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
"""After Okabe and Ito, and Tol. Each goes with a marker, so that colour alone never tells two apart."""
MARKERS = "osD^vPX*"
SHADES = colors.LinearSegmentedColormap.from_list("shades", ("#e4eff7", "#6fb0d8", "#0a63a5", "#0b2545"))
TEXT, GREY, FAINT = "#1c2430", "#6b7585", "#c9ced6"
STYLE: Any = {
    "font.size": 9.5,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,  # a $ in a name is only a $
    "text.color": TEXT,
    "axes.labelcolor": TEXT,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": TEXT,
    "ytick.labelcolor": TEXT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "qarena",
    "savefig.dpi": 300,
}
LEGEND_LINE, LEGEND_LETTERS, TITLE_LETTERS = 0.2, 72, 52  # inches, and how many fit across
BUNCHED = 0.2
"""Figures that lie within this share of an axis cannot be told apart on it."""


class Look(NamedTuple):
    """How a setup or a player is named and drawn, in every table and figure."""

    label: str
    colour: str = FAINT
    marker: str = ""  # only the first few have one, and a colour
    is_hollow: bool = False

    def dot(self) -> dict[str, Any]:
        """Return the style of its marker alone."""
        face = "white" if self.is_hollow else self.colour
        return {
            "color": self.colour,
            "marker": self.marker,
            "markerfacecolor": face,
            "markersize": 4.5,
            "linestyle": "",
        }

    def line(self) -> dict[str, Any]:
        """Return the style of its curve."""
        return self.dot() | {"linestyle": ":" if self.is_hollow else "-", "linewidth": 1.5}


def look_of(label: str, place: int) -> Look:
    """Return the look for a place in a ranking, from 0. Each colour serves again with hollow markers."""
    turn, number = divmod(place, len(COLOURS))
    return Look(label, COLOURS[number], MARKERS[number], is_hollow=turn == 1) if turn < 2 else Look(label)


def are_bunched(values: Sequence[float], span: float) -> bool:
    """Return whether figures differ, but too little to see on an axis of this length."""
    return 0 < max(values) - min(values) < BUNCHED * span


def format_axis(axis: Axis, measure: Measure) -> None:
    """Label an axis of a measure, with as many decimals as its span needs."""
    axis.set_major_locator(ticker.MaxNLocator(6, steps=(1, 2, 5, 10)))
    axis.set_major_formatter((lambda value, _: f"{100 * value:g}%") if measure.share else "{x:,.6g}")


def printable(text: str, most: int = 300) -> str:
    """Make a label of users' text. SVG cannot hold control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return shown if len(shown) <= most else f"{shown[: most - 1]}…"


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width)


def legend_below(axes: Axes, entries: list[tuple[Any, str]]) -> None:
    """Add a legend of (artist, label) pairs, and make the figure taller by as much as it takes."""
    if not entries:
        return
    figure: Any = axes.figure
    labels = [wrapped(label, LEGEND_LETTERS - 6) for _, label in entries]
    columns = max(1, min(len(labels), LEGEND_LETTERS // (max(map(len, labels)) + 9)))
    lines = math.ceil(sum(len(label.splitlines()) for label in labels) / columns)
    figure.set_figheight(figure.get_figheight() + LEGEND_LINE * lines)
    figure.legend([artist for artist, _ in entries], labels, loc="outside lower center", ncols=columns)


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser brings its own fonts
        yield


@dataclass(frozen=True)
class Figure:
    """One figure of a report, with the data behind it."""

    title: str
    caption: str
    rows: list[dict[str, Any]]
    """Its data, as `pandas.DataFrame` takes it."""
    draw: Callable[[Axes], None]

    def image(self, kind: str) -> bytes:
        """Draw it as "svg", "png" or "pdf"."""
        with _styled():
            figure, file = matplotlib.figure.Figure((WIDTH, HEIGHT), layout="constrained"), io.BytesIO()
            figure.suptitle(wrapped(self.title, TITLE_LETTERS), x=0.01, ha="left", fontsize=11, fontweight="bold")
            self.draw(figure.add_subplot())
            ConstrainedLayoutEngine(w_pad=MARGIN).execute(figure)
            figure.set_layout_engine(None)  # or savefig would draw everything twice
            figure.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)
        return file.getvalue()

    def csv(self) -> bytes:
        """Return its data as a CSV file."""
        return csv_bytes(self.rows)

    def save(self, path: str | Path) -> Path:
        """Write it as .svg, .png or .pdf, or its data as .csv."""
        images = {f".{kind}": functools.partial(self.image, kind) for kind in ("svg", "png", "pdf")}
        return save_as(path, {**images, ".csv": self.csv})

    def _repr_svg_(self) -> str:
        return self.image("svg").decode()
