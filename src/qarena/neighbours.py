"""Nearest-neighbour search for a task's own memory. docs/how-to/cases.md shows how to use it."""

from qarena.learn.cases.neighbours import Neighbours, find_nearest, put, remember
from qarena.learn.cases.tree import Situations, situations

__all__ = ["Neighbours", "Situations", "find_nearest", "put", "remember", "situations"]
