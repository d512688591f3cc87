"""Running a generator a turn at a time. Compiled, all that it needs to go on is kept in a record."""

import inspect
from typing import Annotated, Any

from qarena.core.records import Record, address_of

SLOTS = 64
_PAUSED_IN_PYTHON = -1
_generators: dict[int, Any] = {}


class Routine(Record):
    """Where a generator waits. `clear` abandons it."""

    step: int  # 0 if none is waiting
    ints: Annotated[list[int], SLOTS]
    floats: Annotated[list[float], SLOTS]


def proceed(routine: Routine, called: Any) -> bool:
    """Run a generator up to its next `yield`, as in `proceed(routine, act(robot))`. Returns False once it has ended.

    If one is waiting in `routine`, that one goes on, with the numbers that it was first called with. So the call
    must be of the same function with the same records each time. A plain function counts as a generator that
    never yields.
    """
    waiting = _generators.pop(address_of(routine), None)
    generator = waiting if routine.step and waiting else called
    routine.step = 0
    if inspect.isgenerator(generator) and next(generator, routine) is not routine:
        routine.step, _generators[address_of(routine)] = _PAUSED_IN_PYTHON, generator
    return routine.step != 0
