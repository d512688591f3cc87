"""How a choice that was made without values looks to reports and replays, which know only a task's list of actions."""

import numpy as np

from qarena.core.axes import Space
from qarena.core.geometry import nearest_whole
from qarena.core.records import Buffer
from qarena.core.seat import Seat
from qarena.learn.exploration import Options


def levels_of(space: Space) -> Buffer[int]:
    """Return how many levels each control has."""
    return Buffer[int](np.array([control.size for control in space.controls.values()], np.int64))


def nearest_action(levels: Buffer[int], seat: Seat) -> int:
    """Return the combination of levels that is nearest to the seat's controls."""
    action = 0
    for control in range(len(levels)):
        level = nearest_whole(0.5 * (seat.controls[control] + 1.0) * (levels[control] - 1))
        action = action * levels[control] + int(level)
    return action


def mark_choice(options: Options, action: int) -> None:
    """Give all the chance to one action."""
    for each in range(options.count):
        options.values[each] = options.weights[each] = 1.0 if each == action else 0.0
    options.best = options.total = 1.0
