"""A figure with the data behind it, and the look that all figures share."""

import contextlib
import functools
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine

from qarena.files.spreadsheet import csv_bytes
from qarena.views.page import save_as

WIDTH, HEIGHT = 5.0, 3.2  # inches: a column of a paper
MARGIN = 0.08  # a browser's font may be a little wider than the one that was measured
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
"""After Okabe and Ito, and Tol. Each goes with a marker, so that colour alone never tells two apart."""
MARKERS = "osD^vPX*"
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
LEGEND_LINE, LEGEND_LETTERS = 0.2, 72  # inches, and how many fit across


def printable(text: str, most: int = 60) -> str:
    """Make a label of users' text. SVG cannot hold control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return shown if len(shown) <= most else f"{shown[: most - 1]}…"


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width)


def legend_below(axes: Axes, entries: list[tuple[Any, str]]) -> None:
    """Add a legend of (artist, label) pairs, and make the figure taller by as much as it takes."""
    figure: Any = axes.figure
    labels = [printable(label) for _, label in entries]
    columns = max(1, min(len(labels), LEGEND_LETTERS // (max(map(len, labels)) + 9)))
    figure.set_figheight(figure.get_figheight() + LEGEND_LINE * math.ceil(len(labels) / columns))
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
