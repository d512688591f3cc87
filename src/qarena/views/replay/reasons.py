"""Why a learner chose as it did, in words. All of it is read from what `Learner.explain` returns."""

from collections.abc import Sequence
from typing import Any

Explanation = dict[str, Any]
BY_TASK = "the task's allowed()"


def worth(option: dict[str, Any]) -> Any:
    """Return the value by which an action was judged, or None if it was forbidden."""
    return option.get("blended", option["value"])


def bans(why: Explanation) -> tuple[str, ...]:
    """Return what forbade each action. The text is empty for one that was allowed."""
    rules = {action: f"the rule “{rule['name']}”" for rule in reversed(why["rules"]) for action in rule["forbid"]}
    return tuple("" if option["allowed"] else rules.get(option["action"], BY_TASK) for option in why["options"])


def cause(why: Explanation, banned: Sequence[str], is_trained: bool) -> str:
    """Say what decided the choice, given its `bans`."""
    if "cause" in why:
        return str(why["cause"])
    allowed = [option for option in why["options"] if option["allowed"]]
    forbidding = _listed(list(dict.fromkeys(filter(None, banned))))
    if forbidding and len(allowed) == 1:
        return f"It had no choice: every other action was forbidden by {forbidding}."
    limit = f" The choice was narrowed by {forbidding}." if forbidding else ""
    return _choice_among(allowed, why, is_trained) + limit


def _choice_among(allowed: Sequence[dict[str, Any]], why: Explanation, is_trained: bool) -> str:
    if not is_trained:
        return "It is untrained, so it explores: it drew this action at random."
    if why["followed_case"]:
        return f"It follows case {why['cases'][0]['number']}, which took this action first, whatever the values say."
    chosen = next(option for option in allowed if option["action"] == why["action"])
    values, value = list(map(worth, allowed)), worth(chosen)
    if value < max(values):
        return f"It explores: another action had a higher value, and this one had a chance of {chosen['chance']:.0%}."
    if values.count(value) > 1:
        return f"It drew this at random from {values.count(value)} actions that share the highest value."
    own_best = max(allowed, key=lambda option: option["value"])
    if own_best["value"] > chosen["value"]:
        return f"Its cases gave this the highest value. Without them it would have chosen “{own_best['action']}”."
    return "This action has the highest value."


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else "".join(names)
