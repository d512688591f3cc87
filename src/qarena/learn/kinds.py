"""Which learner a recipe's settings ask for."""

from qarena.kernel.axes import Space
from qarena.learn.learner import Learner
from qarena.learn.settings import LearnerSettings
from qarena.learn.table import TableLearner


def new_learner(space: Space, settings: LearnerSettings, seed: int = 0) -> Learner:
    """An untrained learner."""
    return TableLearner(space, settings, seed)
