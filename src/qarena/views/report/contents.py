"""What each kind of report hands to the page."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qarena.games.game import Game
from qarena.games.measures import WINS, Measure
from qarena.views.report.figure import Figure
from qarena.views.report.finding import Finding


class Contents(NamedTuple):
    """The parts that every report has, and the further `values` that its own template needs."""

    template: str
    title: str
    subtitle: Sequence[str]
    findings: Sequence[Finding]
    figures: dict[str, Figure]
    values: dict[str, Any]


def deciding_first(game: Game) -> list[Measure]:
    """Return the measures of a table of results. The one that decides comes first, where a phone shows it."""
    return list(dict.fromkeys([*game.judged_by, WINS]))


def counted(count: int, thing: str) -> str:
    """Write a number of things, as in "1 run" or "1,000 rounds"."""
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"
