"""This module has all that a task in the grid world may use: the walker, its moves and the size of the grid."""

from qarena.games.grid import COLUMNS, MOVES, ROWS, Walker, stays_inside

__all__ = ["COLUMNS", "MOVES", "ROWS", "Walker", "stays_inside"]
