"""The one place where each kind of learner is entered."""

from collections.abc import Callable
from typing import Any

from qarena.core.axes import Space
from qarena.core.random import derive
from qarena.errors import InputError
from qarena.learn.cases.learner import BlankLearner, CaseLearner
from qarena.learn.cases.settings import CasesAloneSettings, SettingsWithCases
from qarena.learn.learner import Learner
from qarena.learn.network.learner import network_learner
from qarena.learn.network.settings import NetworkLearnerSettings
from qarena.learn.own.code import LearnerCode
from qarena.learn.own.learner import OwnLearner
from qarena.learn.policy.learner import PolicyLearner
from qarena.learn.policy.settings import PolicyLearnerSettings
from qarena.learn.settings import KINDS, LearnerSettings, OwnSettings
from qarena.learn.several import SeveralLearners
from qarena.learn.table import TableLearner, TableSettings

_MAKERS: dict[str, Callable[[Space, Any, int], Learner]] = {}


def register(name: str, learner: Callable[[Space, Any, int], Learner], settings: type[LearnerSettings]) -> None:
    """Add a kind of learner, which a recipe then chooses with `learner.values = name`.

    `learner` is its class, which is called with the space, the settings and the seed. `settings` is the class of its
    `[learner]` section, in which every field has a default. A program must register a kind before it opens its runs.
    """
    _MAKERS[name], KINDS[name] = learner, settings


register("table", TableLearner, TableSettings)
register("network", network_learner, NetworkLearnerSettings)
register("cases", BlankLearner, CasesAloneSettings)
register("policy", PolicyLearner, PolicyLearnerSettings)


def new_learner(
    space: Space, settings: LearnerSettings, seed: int = 0, code: LearnerCode | None = None, count: int = 1
) -> Learner:
    """Make an untrained learner of the kind that the settings name, with its cases if it has any.

    Settings that name a `source` need the `code` in that file. A `count` above 1 gives so many learners in one.
    """
    if count > 1:
        return SeveralLearners([new_learner(space, settings, abs(derive(seed, n)), code) for n in range(count)])
    if isinstance(settings, OwnSettings):
        if code is None:
            raise InputError("learner.source works only in a recipe that has a task.")
        return OwnLearner(space, settings, seed, code)
    learner = _MAKERS[settings.values](space, settings, seed)
    if isinstance(settings, SettingsWithCases) and (settings.learns_cases or settings.binding_rules):
        return CaseLearner(learner, settings)
    return learner
