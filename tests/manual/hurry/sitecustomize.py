"""With this folder on PYTHONPATH, every training, evaluation, match and fit is cut short while MANUAL_HURRY is set."""

import os

from qarena.core import settings

MOST = dict.fromkeys(("rounds", "evaluation_rounds", "learner.network.epochs", "learner.epochs"), 4)

_validated = settings.validated


def _shortened(kind, value, name=""):
    from qarena.lab import recipes

    checked = _validated(kind, value, name)
    if kind is not recipes.Recipe or "MANUAL_HURRY" not in os.environ:
        return checked
    asked = recipes.flattened(checked.model_dump())
    limits = {key: most for key, most in MOST.items() if (asked.get(key) or 0) > most}
    return _validated(kind, recipes.with_settings(value, limits), name)


settings.validated = _shortened
