"""The report on some runs. It reads their results, and never runs their code."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from qarena.views.page import framed, rendered, save_as
from qarena.views.report.curves import MEASURES, curve_figures
from qarena.views.report.evaluation import JUDGED_BY, evaluation_figures, evaluation_rows
from qarena.views.report.figure import Figure
from qarena.views.report.groups import UNSET, Source, differing, game_of, grouped, ranked
from qarena.views.report.maps import map_figures

NOTEBOOK_HEIGHT = 900


class Report:
    """It shows itself in a notebook. `figures` holds each figure by name, to be saved or to give its data."""

    suffixes: ClassVar[tuple[str, ...]] = (".html",)

    def __init__(self, sources: Iterable[Source], features: Sequence[str] | None = None) -> None:
        self._groups = grouped(sources)
        self._mapped = ranked(self._groups)[0]
        self._maps = map_figures(self._mapped.runs[0], features)
        self._curves, self._evaluations = curve_figures(self._groups), evaluation_figures(self._groups)
        maps = {f"{kind}_{x}_{y}": figure for (x, y), pair in self._maps.items() for kind, figure in pair.items()}
        self.figures: dict[str, Figure] = self._curves | self._evaluations | maps

    @functools.cached_property
    def html(self) -> str:
        groups = self._groups
        runs = [run for group in groups for run in group.runs]
        differ = differing(groups)
        return rendered(
            "report.html",
            title=", ".join(dict.fromkeys(run.recipe.name or run.name for run in runs)),
            game=game_of(runs[0]),
            runs=runs,
            groups=groups,
            curves=self._curves,
            evaluations=self._evaluations,
            results=self._results(),
            measures={name: MEASURES[name] for name in JUDGED_BY if f"evaluation_{name}" in self._evaluations},
            mapped=self._mapped,
            maps=self._maps,
            differing=differ,
            shared={key: value for key, value in groups[0].settings.items() if key not in differ},
            unset=UNSET,
        )

    def _results(self) -> dict[tuple[str, str], dict[str, Any]]:
        """For each group and opponent, best group first, its row of each measure."""
        results: dict[tuple[str, str], dict[str, Any]] = {}
        for name in JUDGED_BY:
            for row in evaluation_rows(name, ranked(self._groups)):
                results.setdefault((row["run"], row["opponent"]), {})[name] = row
        return results

    def save(self, path: str | Path) -> Path:
        return save_as(path, {".html": lambda: self.html.encode()})

    def _repr_html_(self) -> str:
        return framed(self.html, NOTEBOOK_HEIGHT)
