"""Walk to the goal of the grid world. Entering it pays 100, and nothing else pays at all."""

from qarena import Choice, Record
from qarena.grid import COLUMNS, MOVES, ROWS, Walker, stays_inside

STATE = {"row": Choice(ROWS), "column": Choice(COLUMNS)}
ACTIONS = MOVES
STATE_MEANINGS = {"row": "Its row, from 0 at the top.", "column": "Its column, from 0 at the left."}
ACTION_MEANINGS = {"action": "It walks one cell."}


class Settings(Record):
    goal: float = 100.0  # Reward for entering the goal.


def state(walker: Walker) -> tuple[int, int]:
    return walker.row, walker.column


def allowed(walker: Walker, action: int) -> bool:
    return stays_inside(walker, action)


def act(walker: Walker, action: int) -> None:
    walker.move = action


def reward(walker: Walker, settings: Settings) -> float:
    return settings.goal if walker.arrived else 0.0
