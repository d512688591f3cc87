"""The report on some runs. It reads their results, and never runs their code."""

from collections.abc import Iterable, Sequence

from qarena.games.measures import Measure
from qarena.lab.arena.conduct import faults_in
from qarena.lab.ranking import Conditions, basis, ranked, winner
from qarena.views.report.contents import Contents, counted, deciding_first
from qarena.views.report.curves import curve_figures
from qarena.views.report.figure import look_of
from qarena.views.report.finding import findings_of
from qarena.views.report.groups import CONTENTS, UNSET, Group, Source, differing, grouped, opened
from qarena.views.report.maps import map_sheets
from qarena.views.report.results import Result, result_figures

CAPTION = "With learning and exploration off. Rounds start as in training: at random, unless the settings fix it."


def _result(group: Group, conditions: Sequence[Conditions], measures: Sequence[Measure]) -> Result:
    opponent = group.opponent_name(conditions[0]) if len(conditions) == 1 else counted(len(conditions), "opponent")
    figures = {measure: group.estimate(measure, conditions) for measure in measures}
    controls = {measure: group.estimate(measure, conditions, "control").mean for measure in measures}
    return Result(group.look, opponent if conditions[0].opponents else "", figures, controls, len(group.seeds))


def of_runs(sources: Iterable[Source], features: Sequence[str] | None) -> Contents:
    """Return the report on runs and sweeps. All its tables and figures have the setups in the order of the ranking."""
    runs, diverged = opened(sources)
    standings = ranked(grouped(runs))
    groups = [standing.entry for standing in standings]
    for place, group in enumerate(groups):
        group.look = look_of(group.label, place)
    first, differ = groups[0], differing(groups)
    measures = deciding_first(first.game)
    further = [each for each in first.game.plotted if all(group.has_figure(each) for group in groups)]
    each_opponent = [_result(group, [each], measures) for group in groups for each in group.conditions]
    curves, evaluations = curve_figures(groups), result_figures(measures, each_opponent, "in the evaluation", CAPTION)
    maps = map_sheets(first.runs[0], features)
    named_maps = {name: figure for sheet in maps for name, figure in sheet.figures.items()}
    faults = (fault for run in runs for evaluation in run.evaluations for fault in faults_in(evaluation["trained"]))
    values = {
        "groups": groups,
        "measures": measures,
        "further": further,
        "overall": [_result(group, met, measures + further) for group, _, met in standings if met],
        "each_opponent": each_opponent,
        "evaluations": evaluations,
        "basis": basis(standings),
        "diverged": diverged,
        "faults": list(dict.fromkeys(faults)),
        "curves": curves,
        "has_seeds": len(runs) > len(groups),
        "is_first_best": winner(standings) is first,
        "maps": maps,
        "differing": differ,
        "shared": {key: value for key, value in first.settings.items() if key not in (*differ, *CONTENTS)},
        "unset": UNSET,
    }
    title = ", ".join(dict.fromkeys(run.recipe.name or run.name for run in runs))
    size = counted(len(runs), "run") + (f" in {len(groups)} setups" if groups[1:] else "")
    rounds = sum(run.checkpoint.rounds for run in runs)
    is_brought_in = not rounds and first.runs[0].checkpoint.trained
    subtitle = [
        first.game.name,
        size,
        "trained elsewhere" if is_brought_in else f"{counted(rounds, 'round')} of training",
    ]
    return Contents("runs", title, subtitle, findings_of(standings), curves | evaluations | named_maps, values)
