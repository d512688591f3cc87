"""The one place where each kind of learner is entered."""

from collections.abc import Callable
from typing import Any

from qarena.core.axes import Space
from qarena.learn.cases.learner import BlankLearner, CaseLearner
from qarena.learn.cases.settings import CasesAloneSettings, SettingsWithCases
from qarena.learn.learner import Learner
from qarena.learn.network.learner import NetworkLearner
from qarena.learn.network.settings import NetworkLearnerSettings
from qarena.learn.settings import KINDS, LearnerSettings
from qarena.learn.table import TableLearner, TableSettings

_MAKERS: dict[str, Callable[[Space, Any, int], Learner]] = {}


def register(name: str, learner: Callable[[Space, Any, int], Learner], settings: type[LearnerSettings]) -> None:
    """Add a kind of learner, which a recipe then chooses with `learner.values = name`.

    `learner` is its class, which is called with the space, the settings and the seed. `settings` is the class of its
    `[learner]` section, in which every field has a default. A program must register a kind before it opens its runs.
    """
    _MAKERS[name], KINDS[name] = learner, settings


register("table", TableLearner, TableSettings)
register("network", NetworkLearner, NetworkLearnerSettings)
register("cases", BlankLearner, CasesAloneSettings)


def new_learner(space: Space, settings: LearnerSettings, seed: int = 0) -> Learner:
    """Make an untrained learner of the kind that the settings name, with its cases if it has any."""
    learner = _MAKERS[settings.values](space, settings, seed)
    if isinstance(settings, SettingsWithCases) and (settings.learns_cases or settings.binding_rules):
        return CaseLearner(learner, settings)
    return learner
