"""The sentences with which a report opens."""

from collections.abc import Sequence
from typing import NamedTuple

from qarena.games.measures import Measure
from qarena.lab.differences import Difference, gain, lead
from qarena.lab.ranking import Standing
from qarena.views.report.groups import Group


class Finding(NamedTuple):
    """A claim in a few words, and the figures that it rests on."""

    claim: str
    grounds: str


def averages(measure: Measure, mean: float) -> str:
    """Write a figure with its unit, as in "averages 2.50 points a match"."""
    return f"averages {measure.text(mean)} {measure.unit}"


def judged(difference: Difference, advice: str) -> str:
    """Say how large a difference is, and whether it is beyond the noise. If it is not, `advice` follows."""
    measure = difference.measure
    factor = (100 if measure.share else 1) * (-1 if difference.amount < 0 else 1)

    def number(value: float) -> str:
        return f"{factor * value + 0.0:,.{1 if measure.share else 2}f}".replace("-", "\N{MINUS SIGN}")

    size = f"The difference of {number(difference.amount)}{' points' if measure.share else ''}"
    if difference.interval is None:
        return f"{size} has no interval, since the results are too few or too alike. {advice}"
    low, high = map(number, sorted(difference.interval, reverse=factor < 0))
    verdict = "beyond the noise." if difference.is_clear else f"within the noise. {advice}"
    return f"{size} (95% interval {low} to {high}) is {verdict}"


def _learned(standing: Standing[Group], who: str) -> Finding:
    group, _, conditions = standing
    if not conditions:
        grounds = "A run is evaluated when its training ends, unless evaluation_rounds is 0."
        return Finding(f"{who} has not been evaluated.", grounds)
    difference = gain(group, conditions)
    trained, control = (group.estimate(difference.measure, conditions, side).mean for side in ("trained", "control"))
    if not group.runs[0].checkpoint.trained:
        return Finding(f"{who} has not been trained.", f"By random choices it {averages(difference.measure, trained)}.")
    if difference.is_clear:
        claim = f"{who} has learned." if difference.is_gain else f"{who} plays worse than it did untrained."
    else:
        is_open = difference.is_gain and difference.interval is None
        claim = f"{who} may have learned." if is_open else f"{who} is not clearly better than untrained."
    figures = f"It {averages(difference.measure, trained)}, against {difference.measure.text(control)} untrained."
    if (kept := (now := group.runs[0].checkpoint).kept) not in (None, now.rounds) and not group.runs[1:]:
        figures = f"It keeps its best values, which are from round {kept:,}. {figures}"
    more = "seeds" if len(group.seeds) > 1 else "evaluation_rounds"
    return Finding(claim, f"{figures} {judged(difference, f'More {more} would tell.')}")


def _leader(standings: Sequence[Standing[Group]]) -> Finding:
    (first, place, conditions), second = standings[0], standings[1].entry
    rivals = [each for each in standings if each.place and each.conditions == conditions]
    if place is None:
        return Finding("No setup leads.", "Setups are compared only against the same opponents, under the same rules.")
    among = f"the {len(rivals)} setups" + (" that met the same conditions" if len(rivals) < len(standings) else "")
    difference = lead(first, second, conditions)
    measure = difference.measure
    ours, theirs = (group.estimate(measure, conditions).mean for group in (first, second))
    if standings[1].place == place:
        level = sum(each.place == place for each in rivals)
        claim = f"{level} of {among} share the lead." if level < len(rivals) else f"None of {among} is ahead."
        return Finding(claim, f"Each of them {averages(measure, ours)}.")
    figures = f"It {averages(measure, ours)}, against {measure.text(theirs)} for “{second.label}”."
    claim = f"“{first.label}” leads {among}{'' if difference.is_clear else ', but that may be luck'}."
    return Finding(claim, f"{figures} {judged(difference, 'More seeds of each would tell.')}")


def findings_of(standings: Sequence[Standing[Group]]) -> list[Finding]:
    """Say which setup leads, if there are several, and whether the first one has learned."""
    if len(standings) == 1:
        return [_learned(standings[0], "The robot")]
    is_named = standings[0].place not in (None, standings[1].place)
    return [_leader(standings), _learned(standings[0], "That leader" if is_named else f"“{standings[0].entry.label}”")]
