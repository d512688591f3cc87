"""The results of a tuning, as tables for the terminal."""

from typing import Any

from qarena.cli.show_series import pooled, say_verdict, signed
from qarena.cli.tables import say, table
from qarena.games import game_named

SIDES = ("start", "winner")


def tuned(result: dict[str, Any]) -> None:
    """Print what `tune` returned."""
    measures, comparison = game_named(result["game"]).judged_by, result["comparison"]
    settings = [
        [key, f"{low}..{high}", *(result[side]["settings"][key] for side in SIDES)]
        for key, (low, high) in result["ranges"].items()
    ]
    table(f"Settings after {len(result['trials']):,} trials", ("setting", "range", *SIDES), settings, numbers_from=1)
    rows = []
    for side in SIDES:
        own = result[side]
        if own["diverged"]:
            rows.append([side, f"{own['diverged']} seeds diverged"])
        else:
            worst = measures[0].text(own[f"{measures[0].key}_worst"])
            rows.append([side, *(pooled(own, measure) for measure in measures), worst])
    title = f"Judged again on {result['start']['seeds']} fresh seeds, with 95% intervals"
    table(title, ("", *(measure.unit for measure in measures), "worst seed"), rows, numbers_from=1)
    if comparison:
        measure = next(each for each in measures if each.key == comparison["measure"])
        say(f"The winner's difference in {measure.unit} is {signed(measure, comparison)}.")
        named = comparison | {"better": f"The {comparison['better']}"}
        say_verdict(measure, named, "Try more --trials, or more --battles for each.")
    if diverged := [trial["diverged"] for trial in result["trials"] if trial["diverged"]]:
        say(f"Trials that diverged: {len(diverged):,}. The first said: {diverged[0]}")
    say(f"The winner is saved as {result['best']}" if result["best"] else f"The trials are in {result['tuning']}")
