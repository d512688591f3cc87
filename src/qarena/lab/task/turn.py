"""One turn of a robot that follows a task: sense, be paid, decide if it is time, and act.

The same function runs in the simulator, behind Gymnasium and, translated, in the real game.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from qarena.core.links import call
from qarena.core.primitives import clear, fail
from qarena.core.records import Buffer, Record
from qarena.core.seat import MAX_AXES, Seat


class Plan(Record):
    """What a recipe has picked from its task."""

    hold: int
    axes: int
    axis_numbers: Annotated[list[int], MAX_AXES]  # of each picked axis in the task's STATE
    actions: int
    picks: Buffer[int]  # for each action, its choice in each of the task's factors


class Mind(Record):
    """A robot's private state. Each task extends it with its `settings`, `memory` and `battle` records."""

    plan: Plan
    sensed: Annotated[list[float], MAX_AXES]  # all of the task's STATE


Hook = Callable[[Any, Any, Seat, int], Any]
"""One of a task's functions, adapted to take (body, mind, seat, action)."""


class Hooks(NamedTuple):
    observe: Hook
    reward: Hook
    terminal: Hook
    due: Hook
    state: Hook
    allowed: Hook
    act: Hook
    steer: Hook


def finite(value: float, message: str) -> float:
    if not math.isfinite(value):
        fail(message, value)
    return value


def one_of(value: float, count: int, message: str) -> float:
    if not (0.0 <= value < count and value == int(value)):
        fail(message, value)
    return value


def perceive_nothing(body: Any) -> None:
    pass


def turn_of(hooks: Hooks, perceive: Callable[[Any], None], none_allowed: str) -> Callable[[Any, Any, Seat], None]:
    """The turn of a task. `none_allowed` is the message for a state without actions, or empty if it forbids none."""
    observe, reward, terminal, due, state, allowed, act, steer = hooks
    masks = bool(none_allowed)

    def forbid(body: Any, mind: Any, seat: Seat) -> None:
        left = 0
        for action in range(mind.plan.actions):
            seat.forbidden[action] = not allowed(body, mind, seat, action)
            left += not seat.forbidden[action]
        if left == 0:
            fail(none_allowed)

    def sense(body: Any, mind: Any, seat: Seat) -> bool:
        """Take in the turn. If a decision is due, prepare the seat for it and return True."""
        if seat.new_round:
            if seat.new_battle:
                clear(mind.battle)
            clear(mind.memory)
            seat.first, seat.action, seat.duration, seat.reward, seat.paid = True, 0, 0, 0.0, 0.0
        perceive(body)
        observe(body, mind, seat, seat.action)
        ended = False
        if not seat.new_round:
            earned = reward(body, mind, seat, seat.action)
            seat.reward += earned
            seat.paid += earned
            seat.duration += 1
            ended = terminal(body, mind, seat, seat.action)
        if mind.plan.actions == 0 or not (seat.last or ended or due(body, mind, seat, seat.action)):
            return False
        seat.terminated = ended or (seat.last and not seat.truncated)
        state(body, mind, seat, seat.action)
        for axis in range(mind.plan.axes):
            seat.observation[axis] = mind.sensed[mind.plan.axis_numbers[axis]]
        seat.masked = masks and not (seat.last and seat.terminated)
        if seat.masked:
            forbid(body, mind, seat)
        return True

    def turn(body: Any, mind: Any, seat: Seat) -> None:
        deciding = seat.waiting
        seat.waiting = False
        if not deciding and sense(body, mind, seat):
            deciding = True
            call(seat.decide)
        if seat.waiting or seat.last:
            return
        if deciding:
            seat.first, seat.reward, seat.duration = False, 0.0, 0
            act(body, mind, seat, seat.action)
        steer(body, mind, seat, seat.action)

    return turn
