"""Results as tables for the terminal."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from qarena.cli import curve
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import RANKING, Sweep

PIPED_WIDTH = 160

# Names come from users, so nothing printed is ever read as markup.
console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPED_WIDTH


def _say(text: str = "", style: str | None = None) -> None:
    console.print(text, style=style, soft_wrap=True)


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[Any]], numbers_from: int | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, header in enumerate(headers):
        numeric = numbers_from is not None and number >= numbers_from
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    _say(title, "bold")
    console.print(table)
    _say()


def _share(player: dict[str, Any], key: str) -> str:
    low, high = player[f"{key}_interval"]
    return f"{player[key]:.1%} ({100 * low:.1f} to {100 * high:.1f})"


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
    features = ((f["name"], "yes" * f["used"], ", ".join(f["bins"]), f["unit"]) for f in content["features"])
    _table("Features", ("name", "used", "bins", "unit"), features)
    _table("Actions", ("part", "choices"), ((a["name"], ", ".join(a["choices"])) for a in content["actions"]))


def _learning_curve(run: Run) -> None:
    history = run.history(["outcome", "reward", "length"])
    curves = [
        ("Rounds won while training", history["outcome"] == WIN, ".0%"),
        ("Reward per round while training", history["reward"], ".4g"),
        ("Steps per round while training", history["length"], ".4g"),
    ]
    # Wins say little where nearly all rounds end alike.
    title, values, number_format = next((c for c in curves if c[1].std() > 0.1), curves[0])
    _say(title, "bold")
    _say("\n".join(curve.draw(values, run.tour, number_format, console.options.ascii_only)) + "\n")


def _fit(run: Run) -> None:
    errors = run.learner.fit_errors()
    epochs = sorted({max(1, len(errors) * tenth // 10) for tenth in range(11)})
    _table("Fit to the table", ("epoch", "RMS error"), [(n, f"{errors[n - 1]:.4g}") for n in epochs], numbers_from=0)


def trained(run: Run) -> None:
    if run.recipe.learner.source_run():
        _fit(run)
    if run.checkpoint.rounds:
        _learning_curve(run)
    rows, heading = [], ""
    for evaluation in run.evaluations:
        for side, label in (("trained", "trained"), ("control", "untrained")):
            player, opponent = evaluation[side]["players"][0], evaluation["opponent"] or "none"
            heading, figure = _scores(player, evaluation[side]["rounds"]).popitem()
            won, steps = _share(player, "win_share"), f"{evaluation[side]['length_mean']:,.1f}"
            rows.append((opponent if side == "trained" else "", label, won, figure, steps))
    if rows:
        title = f"Frozen evaluation, {run.recipe.evaluation_rounds:,} rounds each, with 95% intervals"
        _table(title, ("opponent", "robot", "rounds won", heading, "steps"), rows, numbers_from=2)
    _say(f"Trained {_speed(run.summary())}. Saved in {run.folder}")


def _scores(player: dict[str, Any], rounds: int) -> dict[str, str]:
    """The columns that tell how well a player did, in its game's own terms."""
    each = f"{player['score'] / rounds:.3f}"
    if "points" in player:
        return {**{key: f"{player[key]:,}" for key in ("draws", "goals", "points")}, "points a match": each}
    if "goals" in player:
        return {**{key: f"{player[key]:,}" for key in ("goals", "conceded")}, "net goals a round": each}
    if "collisions" in player and "shots" not in player:  # the obstacle game
        return {"collisions a round": f"{player['collisions'] / rounds:.3f}"}
    faults = {key.replace("_", " "): f"{player[key]:,}" for key in ("skipped_turns", "errors") if key in player}
    return {"score": f"{player['score']:,.0f}", "score share": _share(player, "score_share"), **faults}


def played(result: dict[str, Any]) -> None:
    players = result["players"]
    scores = [_scores(player, result["rounds"]) for player in players]
    rows = (
        (p["name"], f"{p['wins']:,}", _share(p, "win_share"), *cells.values())
        for p, cells in zip(players, scores, strict=True)
    )
    _table("Results, with 95% intervals", ("player", "wins", "rounds won", *scores[0]), rows, 1)
    for player in players:
        for message in player.get("messages", ()):
            _say(f"{player['name']}: {message}")
    _say(f"Played {_speed(result)}. Draws: {result['draws']:,}.")


def _mean(row: dict[str, Any], key: str) -> str:
    reach, (scale, unit) = row.get(f"{key}_reach"), (100, "%") if key.endswith("share") else (1, "")
    return (
        "" if key not in row else f"{scale * row[key]:.1f}{unit}" + ("" if reach is None else f" ± {scale * reach:.1f}")
    )


def swept(sweep: Sweep) -> None:
    keys = [key for key in sweep.settings[0] if key != "seed"]
    alone = not any(run.recipe.opponents for run in sweep.runs)
    second, name, short = ("length_mean", "steps", "steps") if alone else ("score_share", "score share", "share")
    figures = {
        "win_share": "rounds won",
        second: name,
        "control_win_share": "untrained: won",
        f"control_{second}": f"untrained: {short}",
    }
    ranking = sweep.ranking()
    rows = ((*(row[key] for key in keys), *(_mean(row, key) for key in figures)) for row in ranking)
    seeds = max((row["seeds"] for row in ranking), default=0)
    title = "Frozen evaluation" + (f": means of {seeds} seeds, with 95% intervals" if seeds > 1 else "")
    _table(title, (*keys, *figures.values()), rows, numbers_from=len(keys))
    _say(f"Saved in {sweep.folder}, with this table as {RANKING}")


def verified(verdicts: Sequence[Any]) -> None:
    for verdict in verdicts:
        _say(f"{'ok  ' if verdict.ok else 'FAIL'}  {verdict}")
    ties = sum(getattr(verdict, "ties", 0) for verdict in verdicts)
    _say(f"{sum(verdict.ok for verdict in verdicts)} of {len(verdicts)} match. Last-bit ties: {ties}.")
