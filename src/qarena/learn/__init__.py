"""Learners turn a seat's decisions into values, and know nothing of games.

Read `targets` for the update rules, `exploration` for the choice of an action, and `table` for the plainest learner.
`learner` says what every learner must offer, and `kinds` is where each one is entered.
"""

from qarena.core.axes import Space
from qarena.core.records import Buffer
from qarena.core.seat import Seat
from qarena.learn.exploration import Exploration, Options, choose
from qarena.learn.kinds import new_learner, register
from qarena.learn.learner import Agent, Learner, Mode, exploration_for
from qarena.learn.procedures import Procedure
from qarena.learn.settings import ExplorationSettings, LearnerSettings

__all__ = [
    "Agent",
    "Buffer",
    "Exploration",
    "ExplorationSettings",
    "Learner",
    "LearnerSettings",
    "Mode",
    "Options",
    "Procedure",
    "Seat",
    "Space",
    "choose",
    "exploration_for",
    "new_learner",
    "register",
]
