"""The report on some runs. It reads their results, and never runs their code."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from qarena.lab.ranking import basis, ranked, shown_measures, winner
from qarena.views.page import framed, rendered, save_as
from qarena.views.report.curves import curve_figures
from qarena.views.report.evaluation import evaluation_figures, evaluation_rows
from qarena.views.report.figure import Figure
from qarena.views.report.groups import CONTENTS, UNSET, Source, differing, give_colours, grouped, opened
from qarena.views.report.maps import map_figures

NOTEBOOK_HEIGHT = 900


class Report:
    """A page of figures and tables about some runs, as `qarena.report` returns it.

    A notebook shows it inline. `figures` holds each figure by its name, such as "wins". A figure has its data in
    `rows`, and its method `save` writes it as a picture or as CSV.
    """

    suffixes: ClassVar[tuple[str, ...]] = (".html",)

    def __init__(self, sources: Iterable[Source], features: Sequence[str] | None = None) -> None:
        runs, self._diverged = opened(sources)
        self._groups = grouped(runs)
        self._standings = ranked(self._groups)
        give_colours(self._groups, self._standings)
        self._mapped = self._standings[0].entry
        self._maps = map_figures(self._mapped.runs[0], features)
        self._curves, self._evaluations = curve_figures(self._groups), evaluation_figures(self._groups)
        maps = {f"{kind}_{x}_{y}": figure for (x, y), pair in self._maps.items() for kind, figure in pair.items()}
        self.figures: dict[str, Figure] = self._curves | self._evaluations | maps

    @functools.cached_property
    def html(self) -> str:
        """The whole page, which needs no other file."""
        groups = self._groups
        runs = [run for group in groups for run in group.runs]
        differ = differing(groups)
        return rendered(
            "report.html",
            title=", ".join(dict.fromkeys(run.recipe.name or run.name for run in runs)),
            game=groups[0].game.name,
            runs=runs,
            groups=groups,
            curves=self._curves,
            evaluations=self._evaluations,
            results=self._results(),
            measures=shown_measures(groups[0].game),
            basis=basis(self._standings),
            diverged=self._diverged,
            mapped=self._mapped,
            mapped_is_best=winner(self._standings) is self._mapped,
            maps=self._maps,
            differing=differ,
            shared={key: value for key, value in groups[0].settings.items() if key not in (*differ, *CONTENTS)},
            unset=UNSET,
        )

    def _results(self) -> list[tuple[dict[str, Any], ...]]:
        """Return a line for each group and opponent, in the order of the ranking, with a row for each measure."""
        groups = [standing.entry for standing in self._standings]
        return list(zip(*(evaluation_rows(measure, groups) for measure in shown_measures(groups[0].game)), strict=True))

    def save(self, path: str | Path) -> Path:
        """Write the page to a .html file, and return its path."""
        return save_as(path, {".html": lambda: self.html.encode()})

    def _repr_html_(self) -> str:
        return framed(self.html, NOTEBOOK_HEIGHT)
