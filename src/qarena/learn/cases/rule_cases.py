"""Rule cases: situations, written beforehand, in which some actions are forbidden."""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from qarena.core.axes import Angle, Axis, Range, Space
from qarena.core.geometry import absolute_angle
from qarena.core.primitives import fail
from qarena.core.records import Buffer, Record, as_array
from qarena.core.seat import Seat
from qarena.errors import InputError, unknown
from qarena.learn.bins import ANGLE, Binning, bin_of, binnings
from qarena.learn.cases.settings import MAX_RULES, RuleCase

MOST_STATES_TRIED = 2000


class Condition(Record):
    """A feature lies in one of some bins, or else between two bounds."""

    axis: int
    binning: Binning
    bins: Buffer[bool]
    at_least: float
    below: float


class Rule(Record):
    """This is a rule case as compiled code reads it."""

    conditions: Buffer[Condition]
    forbids: Buffer[bool]  # by action


class AppliedRules(Record):
    """This marks the rules that applied in a seat's last decision."""

    flags: Annotated[list[bool], MAX_RULES]


def holds(condition: Condition, value: float) -> bool:
    """Say whether a feature's value meets a condition."""
    if len(condition.bins) > 0:
        return condition.bins[bin_of(condition.binning, value)]
    if condition.binning.kind == ANGLE:
        return absolute_angle(value - condition.at_least) < condition.below - condition.at_least
    return condition.at_least <= value < condition.below


def apply_rules(rules: Buffer[Rule], actions: int, applied: AppliedRules, seat: Seat) -> None:
    """Add what the rules forbid to what the task does."""
    if not seat.masked:
        for action in range(actions):
            seat.forbidden[action] = False
    seat.masked, latest = True, 0
    for number in range(len(rules)):
        applies = not (seat.last and seat.terminated)  # no action follows the end
        for condition in rules[number].conditions:
            applies = applies and holds(condition, seat.observation[condition.axis])
        applied.flags[number] = applies
        if applies:
            latest = number + 1
            for action in range(actions):
                seat.forbidden[action] = seat.forbidden[action] or rules[number].forbids[action]
    is_any_left = False
    for action in range(actions):
        is_any_left = is_any_left or not seat.forbidden[action]
    if not is_any_left:
        fail("Rule {} of learner.cases.rules forbids the last action that other rules and the task allow.", latest)


def title(rules: Sequence[RuleCase], number: int) -> str:
    """Return a rule's name, or else one made from its number."""
    return rules[number].name or f"rule {number + 1}"


def compile_rules(space: Space, written: Sequence[RuleCase]) -> Buffer[Rule]:
    """Turn written rules into records. Refuse unknown names, and rules that leave some state without an action."""
    rules = Buffer[Rule].of(len(written))
    for number, (rule, case) in enumerate(zip(rules, written, strict=True)):
        try:
            rule.forbids = Buffer[bool](np.any([_named(space.actions, name) for name in case.forbid], axis=0))
            rule.conditions = Buffer[Condition].of(len(case.when))
            for condition, (feature, wanted) in zip(rule.conditions, case.when.items(), strict=True):
                _fill(condition, space, feature, wanted)
        except InputError as error:
            raise InputError(f"learner.cases.rules, {title(written, number)}: {error}") from None
    _check_some_action_is_left(space, rules, written)
    return rules


def _named(actions: Sequence[str], name: str) -> list[bool]:
    """Mark the actions that have all the choices in `name`. One of several factors is called "ahead, linear, 3"."""
    choices = [action.split(", ") for action in actions]
    parts = [part.strip() for part in name.split(",")]
    matches = [
        action == name or all(part in own for part in parts) for action, own in zip(actions, choices, strict=True)
    ]
    if not any(matches):
        raise unknown("action", name, itertools.chain(*choices))
    return matches


def _fill(condition: Condition, space: Space, feature: str, wanted: Any) -> None:
    if feature not in space.axes:
        raise unknown("feature", feature, space.axes)
    axis = space.axes[feature]
    condition.axis, condition.binning = list(space.axes).index(feature), binnings([axis])[0]
    if isinstance(wanted, dict):
        condition.at_least, condition.below = _bounds(feature, axis, wanted)
        return
    bins = [_bin_number(feature, axis, name) for name in (wanted if isinstance(wanted, list) else [wanted])]
    condition.bins = Buffer[bool](np.isin(np.arange(axis.size), bins))


def _bounds(feature: str, axis: Axis, given: dict[str, Any]) -> tuple[float, float]:
    for key in given:
        if key not in ("at_least", "below"):
            raise unknown("bound", key, ("at_least", "below"))
    low, high = given.get("at_least", -math.inf), given.get("below", math.inf)
    if not all(type(bound) in (int, float) for bound in (low, high)) or not low < high:
        raise InputError(f"the bounds of {feature} must be numbers, with at_least under below, not {given}.")
    if not isinstance(axis, Angle):
        return low, high
    if not math.isfinite(high - low):
        raise InputError(f"{feature} is an angle, so it needs both at_least and below, in degrees.")
    return math.radians(low), math.radians(high)


def _bin_number(feature: str, axis: Axis, name: Any) -> int:
    if isinstance(name, str):
        if name not in axis.labels:
            raise unknown(f"bin of {feature}", name, axis.labels)
        return axis.labels.index(name)
    if not isinstance(name, int) or not 0 <= name < axis.size:
        raise InputError(
            f"{feature} has bins 0 to {axis.size - 1}, not {name!r}. For a value, write {{ below = ... }} or at_least."
        )
    return int(name)


def _trial_values(axis: Axis, conditions: Sequence[Condition]) -> list[float]:
    """Return a value for each way in which these conditions on one feature can fall."""
    values = list(axis.centres)
    if isinstance(axis, Range | Angle):
        bounds = [bound for c in conditions if not len(c.bins) for bound in (c.at_least, c.below)]
        values += [bound + shift for shift in (0.0, -1e-9) for bound in bounds if math.isfinite(bound)]
    return list({tuple(holds(c, value) for c in conditions): value for value in reversed(values)}.values())


def _check_some_action_is_left(space: Space, rules: Buffer[Rule], written: Sequence[RuleCase]) -> None:
    """Rules too tangled to try out here are still checked at each decision."""
    if not len(rules) or not np.any([as_array(rule.forbids) for rule in rules], axis=0).all():
        return
    listed = [(list(rule.conditions), as_array(rule.forbids)) for rule in rules]
    conditions = [condition for own, _ in listed for condition in own]
    tried = [_trial_values(a, [c for c in conditions if c.axis == n]) for n, a in enumerate(space.axes.values())]
    for state in itertools.islice(itertools.product(*tried), MOST_STATES_TRIED):
        applied = [n for n, (own, _) in enumerate(listed) if all(holds(c, state[c.axis]) for c in own)]
        if applied and np.any([listed[n][1] for n in applied], axis=0).all():
            shown = [
                math.degrees(v) if isinstance(a, Angle) else v for v, a in zip(state, space.axes.values(), strict=True)
            ]
            named = {feature for n in applied for feature in written[n].when}
            where = ", ".join(f"{name} = {v:.4g}" for name, v in zip(space.axes, shown, strict=True) if name in named)
            titles = " and ".join(title(written, n) for n in applied)
            cause = f"{titles} when {where}" if where else titles
            raise InputError(f"learner.cases.rules: no action is left by {cause}.")
