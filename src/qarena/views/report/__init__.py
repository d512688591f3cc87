"""The report on some runs, on a series or on a tuning. It reads their results, and never runs their code."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from qarena.errors import InputError
from qarena.lab.series.running import BATTLES
from qarena.lab.series.running import SUMMARY as SERIES
from qarena.lab.tuning.tuning import SUMMARY as TUNING
from qarena.lab.tuning.tuning import TRIALS
from qarena.views.page import framed, rendered, save_as
from qarena.views.report.contents import Contents
from qarena.views.report.figure import Figure
from qarena.views.report.groups import Source
from qarena.views.report.runs import of_runs
from qarena.views.report.series import of_series
from qarena.views.report.tuning import of_tuning

NOTEBOOK_HEIGHT = 900
STUDIES = ((BATTLES, SERIES, of_series), (TRIALS, TUNING, of_tuning))
"""For each: the file by which its folder is known, its summary, and what makes a report of that."""


def _contents(sources: Sequence[Source], features: Sequence[str] | None) -> Contents:
    for folder in (Path(source) for source in sources if isinstance(source, str | Path)):
        for ledger, summary, of_study in STUDIES:
            if not (folder / ledger).is_file():
                continue
            if sources[1:] or features:
                raise InputError(f"{folder} is a series or a tuning, so report it alone, and without --features.")
            if not (folder / summary).is_file():
                raise InputError(f"{folder} has not finished. Repeat its command to do what is missing.")
            return of_study(folder / summary)
    return of_runs(sources, features)


class Report:
    """A page of figures and tables about some runs, a series or a tuning, as `qarena.report` returns it.

    A notebook shows it inline. `finding` is the text with which it opens. `figures` holds each figure by its name, such
    as "wins". A figure has its data in `rows`, and its method `save` writes it as a picture or as CSV.
    """

    suffixes: ClassVar[tuple[str, ...]] = (".html",)

    def __init__(self, sources: Sequence[Source], features: Sequence[str] | None = None) -> None:
        self._contents = _contents(list(sources), features)
        self.finding = " ".join(sentence for finding in self._contents.findings for sentence in finding)
        self.figures: dict[str, Figure] = self._contents.figures

    @functools.cached_property
    def html(self) -> str:
        """The whole page, which needs no other file."""
        contents = self._contents
        return rendered(f"report/{contents.template}.html", **contents._asdict(), **contents.values)

    def save(self, path: str | Path) -> Path:
        """Write the page to a .html file, and return its path."""
        return save_as(path, {".html": lambda: self.html.encode()})

    def _repr_html_(self) -> str:
        return framed(self.html, NOTEBOOK_HEIGHT)
