"""Lines, tables and figures as the terminal shows them."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from qarena.cli.text import harmless
from qarena.games.game import Game
from qarena.games.measures import LENGTH, Measure
from qarena.lab.ranking import Estimate, shown_measures

PIPED_WIDTH = 160

# Names come from users, so nothing printed is ever read as markup.
console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPED_WIDTH


def say(text: str = "", style: str | None = None) -> None:
    console.print(harmless(text), style=style, soft_wrap=True)


def table(title: str, headers: Sequence[str], rows: Iterable[Sequence[Any]], numbers_from: int | None = None) -> None:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, header in enumerate(headers):
        numeric = numbers_from is not None and number >= numbers_from
        drawn.add_column(harmless(header), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*map(harmless, row))
    say(title, "bold")
    console.print(drawn)
    say()


def measures_of(game: Game) -> list[Measure]:
    """Return the measures that get a column with an interval."""
    return [measure for measure in shown_measures(game) if measure is not LENGTH]


def with_interval(measure: Measure, estimate: Estimate) -> str:
    if not estimate.interval:
        return measure.text(estimate.mean)
    low, high = (measure.text(end).removesuffix("%") for end in estimate.interval)
    return f"{measure.text(estimate.mean)} ({low} to {high})"


def say_why_no_interval(results: Iterable[dict[str, Any]]) -> None:
    units = (result["independent"] for result in results if "independent" in result)
    if few := next((each for each in units if each["count"] < each["needed"]), None):
        linked = ", since the rounds of a battle share a start or a robot's memory" if few["unit"] != "rounds" else ""
        say(f"Most intervals need at least {few['needed']:,} {few['unit']}{linked}.")
