"""This module lets a task search its own memory for nearest neighbours. docs/how-to/cases.md has an example."""

from qarena.learn.cases.neighbours import Neighbours, find_nearest, put, remember
from qarena.learn.cases.tree import Situations, situations

__all__ = ["Neighbours", "Situations", "find_nearest", "put", "remember", "situations"]
