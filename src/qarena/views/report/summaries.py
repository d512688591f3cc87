"""Reading the summary that a series or a tuning has stored. Each number is checked as it is taken out."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import pydantic

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.games.measures import Measure
from qarena.lab.differences import Difference
from qarena.lab.ranking import Estimate
from qarena.lab.runs.store import read_json

_Number = Annotated[float, pydantic.Field(ge=-1e15, le=1e15)]


@contextlib.contextmanager
def reading(path: Path) -> Iterator[dict[str, Any]]:
    """Give the file's content. Whatever turns out to be missing from it, or of the wrong kind, names the file."""
    summary = read_json(path)
    try:
        yield summary
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration) as error:
        cause = error if isinstance(error, InputError) else f"it is damaged, or not qarena's ({error!r})."
        raise InputError(f"{path}: {cause}") from None


def number(value: Any) -> float:
    """Return a number that a figure can show."""
    return float(validated(_Number, value, "a figure"))


def checked(mean: Any, interval: Any) -> Estimate:
    """Return a mean with its interval."""
    return Estimate(number(mean), validated(tuple[_Number, _Number] | None, interval, "an interval"))


def figures_in(summary: dict[str, Any], measures: Sequence[Measure]) -> dict[Measure, Estimate]:
    """Return the pooled figures of one player."""
    return {measure: checked(summary[measure.key], summary[f"{measure.key}_interval"]) for measure in measures}


def difference_in(comparison: dict[str, Any], measures: Sequence[Measure]) -> Difference:
    """Return the second player's figure minus the first's."""
    measure = next(each for each in measures if each.key == comparison["measure"])
    return Difference(measure, *checked(comparison["difference"], comparison["interval"])[:2])
