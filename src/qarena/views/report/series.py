"""The report on a series of battles, in the simulator or in a real game."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qarena.games import game_named
from qarena.games.measures import Measure
from qarena.lab.arena.conduct import faults_in
from qarena.lab.ranking import estimate_of
from qarena.views.report.contents import Contents, counted, deciding_first
from qarena.views.report.figure import Look, look_of
from qarena.views.report.finding import Finding, averages, judged
from qarena.views.report.results import Result, result_figures
from qarena.views.report.summaries import checked, difference_in, figures_in, reading

CAPTION = "With 95% intervals over battles. The easiest opponent comes first."


def _pairing(look: Look, pairing: dict[str, Any], measures: Sequence[Measure]) -> Result:
    figures = {measure: checked(*estimate_of(pairing, measure)[:2]) for measure in measures}
    return Result(look, str(pairing["players"][1]["name"]), figures, {})


def _showing(overall: Result, pairings: Sequence[Result], measure: Measure) -> Finding:
    mean, interval, _ = overall.figures[measure]
    claim = f"{overall.look.label} {averages(measure, mean)} against {overall.opponent}."
    grounds = ["The battles are too few or too alike for an interval."]
    if interval:
        grounds = ["Its 95% interval is {} to {}.".format(*map(measure.text, interval))]
    if pairings[1:]:
        best, worst = (f"{p.opponent} ({measure.text(p.figures[measure].mean)})" for p in (pairings[0], pairings[-1]))
        grounds.append(f"It does best against {best}, and worst against {worst}.")
    return Finding(claim, " ".join(grounds))


def _comparison(comparison: dict[str, Any], overall: Sequence[Result], measures: Sequence[Measure]) -> Finding:
    difference = difference_in(comparison, measures)
    measure, (ahead, behind) = difference.measure, overall[::-1] if difference.is_gain else overall
    claim = f"{ahead.look.label} is better than {behind.look.label}."
    figures = f"{ahead.look.label} {averages(measure, ahead.figures[measure].mean)} on paired battles"
    grounds = f"{figures}, against {measure.text(behind.figures[measure].mean)}."
    grounds += " " + judged(difference, "More --battles would tell.")
    return Finding(claim if difference.is_clear else "Neither is clearly better.", grounds)


def of_series(path: Path) -> Contents:
    """Return the report on the series whose summary this is."""
    with reading(path) as summary:
        game, showings = game_named(summary["game"]), [summary, *([summary["second"]] if "second" in summary else [])]
        measures, played = deciding_first(game), [pairing for each in showings for pairing in each["pairings"]]
        overall, pairings = [], list[list[Result]]()
        for place, showing in enumerate(showings):
            look = look_of(str(showing["player"]), place)
            pairings.append(own := [_pairing(look, pairing, measures) for pairing in showing["pairings"]])
            met = counted(len(own), "opponent") if own[1:] else own[0].opponent
            overall.append(Result(look, met, figures_in(showing, measures), {}))
        by_opponent = sorted(
            zip(*pairings, strict=True),
            key=lambda results: results[0].figures[measures[0]].mean,
            reverse=not measures[0].lower_is_better,
        )
        each_opponent = [result for results in by_opponent for result in results]
        finding = _showing(overall[0], each_opponent, measures[0])
        if "second" in summary:
            finding = _comparison(summary["comparison"], overall, measures)
        where = (
            f"the real game, version {played[0]['engine_version']}" if "engine_version" in played[0] else "simulator"
        )
        subtitle = [game.name, where, counted(summary["battles"], "melee" if summary["melee"] else "battle")]
        faults = [fault for pairing in played for fault in faults_in(pairing)]
    figures = result_figures(measures, each_opponent, "against each opponent", CAPTION)
    values = {"measures": measures, "overall": overall, "each_opponent": each_opponent, "faults": faults}
    title = " and ".join(result.look.label for result in overall) + " in a series"
    return Contents("series", title, subtitle, [finding], figures, values | {"is_melee": bool(summary["melee"])})
