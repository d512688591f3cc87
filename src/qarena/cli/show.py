"""Results as tables for the terminal."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from qarena.cli import curve
from qarena.cli.tables import console, measures_of, say, say_why_no_interval, table, with_interval
from qarena.games import game_named
from qarena.games.measures import WINS, Measure
from qarena.lab.arena.conduct import ENGINE_FAULTS
from qarena.lab.ranking import Estimate, Side, basis, estimate_of, shown_measures
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import RANKING, Sweep

SIDES: dict[Side, str] = {"trained": "trained", "control": "untrained"}


def _speed(result: dict[str, Any]) -> str:
    rate = f", {result['steps'] / result['seconds']:,.0f} steps a second" if result["seconds"] else ""
    return f"{result['rounds']:,} rounds in {result['seconds']:.2f} s{rate}"


def catalogue(content: dict[str, Any]) -> None:
    if "recipes" in content:
        table("Recipes", ("name", ""), (entry.values() for entry in content["recipes"]))
        table("Opponents", ("name", "game", ""), (entry.values() for entry in content["opponents"]))
    rows = ((entry["name"], json.dumps(entry["value"]), entry["summary"]) for entry in content["settings"])
    table(f"Settings, as in {content['recipe']}", ("name", "value", ""), rows)
    if "recipes" in content:
        say("`qarena list RECIPE` shows another recipe's settings, with its features and actions.")
        return
    features = (
        (f["name"], "yes" if f["used"] else "", ", ".join(f["bins"]), f["unit"], f["meaning"])
        for f in content["features"]
    )
    table("Features", ("name", "used", "bins", "unit", ""), features)
    actions = ((part["name"], ", ".join(part["choices"]), part["meaning"]) for part in content["actions"])
    table("Actions", ("part", "choices", ""), actions)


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
    say(title, "bold")
    say("\n".join(curve.draw(values, run.tour, number_format, console.options.ascii_only, lost + 1)) + "\n")


def _fit(run: Run) -> None:
    errors = run.learner.fit_errors()
    epochs = sorted({max(1, len(errors) * tenth // 10) for tenth in range(11)})
    table("Fit to the table", ("epoch", "RMS error"), [(n, f"{errors[n - 1]:.4g}") for n in epochs], numbers_from=0)


def trained(run: Run) -> None:
    if run.recipe.learner.source_run():
        _fit(run)
    if run.checkpoint.rounds:
        _learning_curve(run)
    evaluations(run)
    if (kept := run.checkpoint.kept) not in (None, run.checkpoint.rounds):
        say(f"It plays with the values of round {kept:,}, which did clearly better in the checks than the later ones.")
    say(f"Trained {_speed(run.summary())}. Saved in {run.folder}")


def evaluations(run: Run) -> None:
    measures, rows, results = measures_of(run.recipe.game_and_settings()[0]), [], []
    for evaluation in run.evaluations:
        for side, label in SIDES.items():
            result, opponent = evaluation[side], evaluation["opponent"] or "none"
            cells = (with_interval(measure, estimate_of(result, measure)) for measure in measures)
            rows.append((opponent if side == "trained" else "", label, *cells, f"{result['length_mean']:,.1f}"))
            results.append(result)
    if rows:
        title = f"Frozen evaluation, {run.recipe.evaluation_rounds:,} rounds each, with 95% intervals"
        table(title, ("opponent", "robot", *(measure.unit for measure in measures), "steps"), rows, numbers_from=2)
    say_why_no_interval(results)


def _columns(result: dict[str, Any], number: int) -> dict[str, str]:
    """Return what tells how well one player did, in its game's own terms, by the heading of its column."""
    game, player = game_named(result["game"]), result["players"][number]
    shown = {each.unit: with_interval(each, estimate_of(result, each, number)) for each in measures_of(game)}
    totals = {key: f"{player[key]:,.0f}" for key in game.totals}
    counts = {key.replace("_", " "): player[key] for key in ENGINE_FAULTS if key in player}
    faults = {title: "unknown" if count is None else f"{count:,}" for title, count in counts.items()}
    won = {"wins": f"{player['wins']:,}", WINS.unit: shown.pop(WINS.unit)}
    return {"player": player["name"], **won, **totals, **shown, **faults}


def played(result: dict[str, Any]) -> None:
    rows = [_columns(result, number) for number in range(len(result["players"]))]
    table("Results, with 95% intervals", list(rows[0]), (list(row.values()) for row in rows), numbers_from=1)
    for player in result["players"]:
        for message in player.get("messages", ()):
            say(f"{player['name']}: {message}")
        for file in player.get("saved", ()):
            say(f"{player['name']} has saved {file}")
    say_why_no_interval([result])
    say(f"Played {_speed(result)}. Draws: {result['draws']:,}.")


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
    table(title, (*sweep.keys, *headers), rows, numbers_from=len(sweep.keys))
    if said := basis(standings):
        say(said)
    if sweep.diverged:
        say(f"Runs that diverged: {len(sweep.diverged):,}. The first said: {sweep.diverged[0]['diverged']}")
    say(f"Saved in {sweep.folder}, with this table as {RANKING}")


def verified(verdicts: Sequence[Any]) -> None:
    for verdict in verdicts:
        say(f"{'ok  ' if verdict.ok else 'FAIL'}  {verdict}")
    ties = sum(getattr(verdict, "ties", 0) for verdict in verdicts)
    say(f"{sum(verdict.ok for verdict in verdicts)} of {len(verdicts)} match. Last-bit ties: {ties}.")
