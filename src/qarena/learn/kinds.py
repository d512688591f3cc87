"""Which learner a recipe's settings ask for."""

from collections.abc import Callable

from qarena.core.axes import Space
from qarena.learn.cases.learner import BlankLearner, CaseLearner
from qarena.learn.learner import Learner
from qarena.learn.network.learner import NetworkLearner
from qarena.learn.settings import LearnerSettings
from qarena.learn.table import TableLearner

KINDS: dict[str, Callable[[Space, LearnerSettings, int], Learner]] = {
    "table": TableLearner,
    "network": NetworkLearner,
    "cases": BlankLearner,
}


def new_learner(space: Space, settings: LearnerSettings, seed: int = 0) -> Learner:
    """An untrained learner."""
    learner, cases = KINDS[settings.values](space, settings, seed), settings.cases
    has_cases = settings.values == "cases" or cases.learn or (cases.rules and cases.use_rules)
    return CaseLearner(learner) if has_cases else learner
