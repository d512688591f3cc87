"""With this folder on PYTHONPATH, every training, evaluation, match and fit in that Python is cut short."""

from qarena.core import settings

MOST = dict.fromkeys(("rounds", "evaluation_rounds", "learner.network.epochs"), 4)

_validated = settings.validated


def _shortened(kind, value, name=""):
    from qarena.lab import recipes

    checked = _validated(kind, value, name)
    if kind is not recipes.Recipe:
        return checked
    asked = recipes.flattened(checked.model_dump())
    limits = {key: most for key, most in MOST.items() if (asked[key] or 0) > most}
    return _validated(kind, recipes.with_settings(value, limits), name)


settings.validated = _shortened
