"""The results of a series, as tables for the terminal."""

from typing import Any

from qarena.cli.tables import measures_of, say, say_why_no_interval, table, with_interval
from qarena.games import game_named
from qarena.games.measures import Measure
from qarena.lab.arena.conduct import faults_in
from qarena.lab.ranking import Estimate, estimate_of


def pooled(showing: dict[str, Any], measure: Measure) -> str:
    """Write a mean with its interval."""
    return with_interval(measure, Estimate(showing[measure.key], showing[f"{measure.key}_interval"]))


def _opponent(pairing: dict[str, Any]) -> str:
    return str(pairing["players"][1]["name"])


def signed(measure: Measure, gain: dict[str, Any]) -> str:
    """Write a difference with its interval. That of two shares is in points."""

    def text(value: float) -> str:
        return f"{100 * value:+.1f}" if measure.share else f"{value:+,.2f}"

    ends = " ({} to {})".format(*map(text, gain["interval"])) if gain["interval"] else ""
    return text(gain["difference"]) + ends


def say_verdict(measure: Measure, comparison: dict[str, Any], advice: str) -> None:
    """Say whether a difference is beyond the noise."""
    if comparison["beyond_noise"]:
        say(f"{comparison['better']} is better in {measure.unit}, by more than the noise.")
    elif comparison["interval"]:
        say(f"The difference is within the noise. {advice}")
    else:
        say(f"The results are too few, or too alike, to tell a difference from the noise. {advice}")


def series(result: dict[str, Any]) -> None:
    """Print what `play` returned for a series."""
    game, showings = game_named(result["game"]), [result]
    last = "whole field" if result["melee"] else "mean"
    if "second" in result:
        showings.append(result["second"])
        _comparison(result, game.judged_by[0], last)
    else:
        measures = measures_of(game)
        rows = [
            [_opponent(each), f"{each['rounds']:,}", *(with_interval(m, estimate_of(each, m)) for m in measures)]
            for each in result["pairings"]
        ]
        rows.append([last, "", *(pooled(result, measure) for measure in measures)])
        headers = ("opponent", "rounds", *(measure.unit for measure in measures))
        table(f"{result['player']}, with 95% intervals over battles", headers, rows, numbers_from=1)
    if result["melee"]:
        say("An opponent's row counts the battles in which the two met, and only their two scores.")
    for pairing in (pairing for showing in showings for pairing in showing["pairings"]):
        for fault in faults_in(pairing):
            say(fault)
    say_why_no_interval(result["pairings"])
    kept = f", and kept {result['battles_kept']:,} from before" if result["battles_kept"] else ""
    played = result["battles"] - result["battles_kept"]
    say(f"Played {played:,} battles in {result['seconds']:.1f} s{kept}. Saved in {result['series']}")


def _comparison(result: dict[str, Any], measure: Measure, last: str) -> None:
    second, comparison = result["second"], result["comparison"]
    gains = [signed(measure, gain) for gain in comparison["pairings"]] or [""] * len(result["pairings"])
    rows = [
        [_opponent(old), *(with_interval(measure, estimate_of(each, measure)) for each in (old, new)), gain]
        for old, new, gain in zip(result["pairings"], second["pairings"], gains, strict=True)
    ]
    rows.append([last, pooled(result, measure), pooled(second, measure), signed(measure, comparison)])
    headers = ("opponent", result["player"], second["player"], "difference")
    table(f"{measure.title} on paired battles, with 95% intervals", headers, rows, numbers_from=1)
    say_verdict(measure, comparison, "More --battles would narrow it.")
