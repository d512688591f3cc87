"""Results as tables for the terminal."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from qarena.cli import curve
from qarena.cli.text import harmless
from qarena.games import game_named
from qarena.games.game import Game
from qarena.games.measures import LENGTH, WINS, Measure
from qarena.lab.ranking import Estimate, Side, basis, estimate_of, shown_measures
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import RANKING, Sweep

PIPED_WIDTH = 160
SIDES: dict[Side, str] = {"trained": "trained", "control": "untrained"}
ENGINE_FAULTS = ("skipped_turns", "errors")
"""What a real engine counts for each player."""

# Names come from users, so nothing printed is ever read as markup.
console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPED_WIDTH


def _say(text: str = "", style: str | None = None) -> None:
    console.print(harmless(text), style=style, soft_wrap=True)


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[Any]], numbers_from: int | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, header in enumerate(headers):
        numeric = numbers_from is not None and number >= numbers_from
        table.add_column(harmless(header), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(harmless, row))
    _say(title, "bold")
    console.print(table)
    _say()


def _measures(game: Game) -> list[Measure]:
    """Return the measures that get a column with an interval."""
    return [measure for measure in shown_measures(game) if measure is not LENGTH]


def _with_interval(measure: Measure, estimate: Estimate) -> str:
    if not estimate.interval:
        return measure.text(estimate.mean)
    low, high = (measure.text(end).removesuffix("%") for end in estimate.interval)
    return f"{measure.text(estimate.mean)} ({low} to {high})"


def _say_why_no_interval(results: Iterable[dict[str, Any]]) -> None:
    units = (result["independent"] for result in results if "independent" in result)
    if few := next((each for each in units if each["count"] < each["needed"]), None):
        linked = ", since the rounds of a battle share a start or a robot's memory" if few["unit"] != "rounds" else ""
        _say(f"Most intervals need at least {few['needed']:,} {few['unit']}{linked}.")


def _speed(result: dict[str, Any]) -> str:
    rate = f", {result['steps'] / result['seconds']:,.0f} steps a second" if result["seconds"] else ""
    return f"{result['rounds']:,} rounds in {result['seconds']:.2f} s{rate}"


def catalogue(content: dict[str, Any]) -> None:
    if "recipes" in content:
        _table("Recipes", ("name", ""), (entry.values() for entry in content["recipes"]))
        _table("Opponents", ("name", "game", ""), (entry.values() for entry in content["opponents"]))
    rows = ((entry["name"], json.dumps(entry["value"]), entry["summary"]) for entry in content["settings"])
    _table(f"Settings, as in {content['recipe']}", ("name", "value", ""), rows)
    if "recipes" in content:
        _say("`qarena list RECIPE` shows another recipe's settings, with its features and actions.")
        return
    features = ((f["name"], "yes" if f["used"] else "", ", ".join(f["bins"]), f["unit"]) for f in content["features"])
    _table("Features", ("name", "used", "bins", "unit"), features)
    _table("Actions", ("part", "choices"), ((a["name"], ", ".join(a["choices"])) for a in content["actions"]))


def _learning_curve(run: Run) -> None:
    history = run.history(["outcome", "reward", "length"])
    lost = int(np.isnan(history["outcome"]).sum())  # the first rounds, if their files were deleted
    history = {name: column[lost:] for name, column in history.items()}
    if len(history["outcome"]) < run.tour:
        return
    curves = [
        ("Rounds won while training", history["outcome"] == WIN, ".0%"),
        ("Reward per round while training", history["reward"], ".4g"),
        ("Steps per round while training", history["length"], ".4g"),
    ]
    # Wins say little where nearly all rounds end alike.
    title, values, number_format = next((c for c in curves if c[1].std() > 0.1), curves[0])
    _say(title, "bold")
    _say("\n".join(curve.draw(values, run.tour, number_format, console.options.ascii_only, lost + 1)) + "\n")


def _fit(run: Run) -> None:
    errors = run.learner.fit_errors()
    epochs = sorted({max(1, len(errors) * tenth // 10) for tenth in range(11)})
    _table("Fit to the table", ("epoch", "RMS error"), [(n, f"{errors[n - 1]:.4g}") for n in epochs], numbers_from=0)


def trained(run: Run) -> None:
    if run.recipe.learner.source_run():
        _fit(run)
    if run.checkpoint.rounds:
        _learning_curve(run)
    measures, rows, results = _measures(run.recipe.game_and_settings()[0]), [], []
    for evaluation in run.evaluations:
        for side, label in SIDES.items():
            result, opponent = evaluation[side], evaluation["opponent"] or "none"
            cells = (_with_interval(measure, estimate_of(result, measure)) for measure in measures)
            rows.append((opponent if side == "trained" else "", label, *cells, f"{result['length_mean']:,.1f}"))
            results.append(result)
    if rows:
        title = f"Frozen evaluation, {run.recipe.evaluation_rounds:,} rounds each, with 95% intervals"
        _table(title, ("opponent", "robot", *(measure.unit for measure in measures), "steps"), rows, numbers_from=2)
    _say_why_no_interval(results)
    _say(f"Trained {_speed(run.summary())}. Saved in {run.folder}")


def _columns(result: dict[str, Any], number: int) -> dict[str, str]:
    """Return what tells how well one player did, in its game's own terms, by the heading of its column."""
    game, player = game_named(result["game"]), result["players"][number]
    shown = {each.unit: _with_interval(each, estimate_of(result, each, number)) for each in _measures(game)}
    totals = {key: f"{player[key]:,.0f}" for key in game.totals}
    counts = {key.replace("_", " "): player[key] for key in ENGINE_FAULTS if key in player}
    faults = {title: "unknown" if count is None else f"{count:,}" for title, count in counts.items()}
    won = {"wins": f"{player['wins']:,}", WINS.unit: shown.pop(WINS.unit)}
    return {"player": player["name"], **won, **totals, **shown, **faults}


def played(result: dict[str, Any]) -> None:
    rows = [_columns(result, number) for number in range(len(result["players"]))]
    _table("Results, with 95% intervals", list(rows[0]), (list(row.values()) for row in rows), numbers_from=1)
    for player in result["players"]:
        for message in player.get("messages", ()):
            _say(f"{player['name']}: {message}")
    _say_why_no_interval([result])
    _say(f"Played {_speed(result)}. Draws: {result['draws']:,}.")


def _with_reach(measure: Measure, estimate: Estimate) -> str:
    reach = "" if estimate.reach is None else f" ± {measure.text(estimate.reach).removesuffix('%')}"
    return measure.text(estimate.mean) + reach


def swept(sweep: Sweep) -> None:
    standings = sweep.standings()
    measures = shown_measures(sweep.runs[0].recipe.game_and_settings()[0]) if sweep.runs else [WINS]
    columns = [(side, measure) for side in SIDES for measure in measures]
    rows = []
    for entry, _, conditions in standings:
        cells = ["diverged"] if entry.diverged else []
        if conditions:
            cells = [_with_reach(measure, entry.estimate(measure, conditions, side)) for side, measure in columns]
        rows.append([*entry.settings.values(), *cells])
    seeds = max((len(standing.entry.runs) for standing in standings), default=0)
    title = f"Frozen evaluation: means of {seeds} seeds, with 95% intervals" if seeds > 1 else "Frozen evaluation"
    headers = (measure.unit if side == "trained" else f"untrained: {measure.unit}" for side, measure in columns)
    _table(title, (*sweep.keys, *headers), rows, numbers_from=len(sweep.keys))
    if said := basis(standings):
        _say(said)
    if sweep.diverged:
        _say(f"Runs that diverged: {len(sweep.diverged):,}. The first said: {sweep.diverged[0]['diverged']}")
    _say(f"Saved in {sweep.folder}, with this table as {RANKING}")


def verified(verdicts: Sequence[Any]) -> None:
    for verdict in verdicts:
        _say(f"{'ok  ' if verdict.ok else 'FAIL'}  {verdict}")
    ties = sum(getattr(verdict, "ties", 0) for verdict in verdicts)
    _say(f"{sum(verdict.ok for verdict in verdicts)} of {len(verdicts)} match. Last-bit ties: {ties}.")
