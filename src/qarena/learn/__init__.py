"""Learners. They turn a seat's decisions into values, and know nothing of games."""

from qarena.core.axes import Space
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode
from qarena.learn.settings import LearnerSettings

__all__ = ["Agent", "LearnerSettings", "Mode", "Space", "new_learner"]
