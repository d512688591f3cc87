"""Nearest-neighbour search for a task's own memory. docs/cases.md shows how to use it."""

from qarena.learn.cases.neighbours import Neighbours, find_nearest, remember, situations

__all__ = ["Neighbours", "find_nearest", "remember", "situations"]
