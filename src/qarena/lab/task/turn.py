"""One turn of a robot that follows a task: sense, be paid, decide if it is time, and act.

The same function runs in the simulator, behind Gymnasium and, translated, in the real game.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from qarena.core.ambient import provide
from qarena.core.console import Console
from qarena.core.links import call
from qarena.core.primitives import clear, fail
from qarena.core.records import Buffer, Record
from qarena.core.seat import MAX_AXES, Seat
from qarena.core.sketch import Sketch
from qarena.games.game import Game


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
    console: Console
    sketch: Sketch
    round: int  # of the battle, from 0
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


def perceive_nothing(body: Any) -> None:
    pass


def tell_nothing(body: Any, round_number: int) -> None:
    pass


def turn_of(hooks: Hooks, game: Game, none_allowed: str) -> Callable[[Any, Any, Seat], None]:
    """The turn of a task. `none_allowed` is the message for a state without actions, or empty if it forbids none."""
    perceive, tell_round = game.perceive or perceive_nothing, game.tell_round or tell_nothing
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
        provide(seat.rng)
        provide(mind.console)
        provide(mind.sketch)
        if seat.new_round:
            if seat.new_battle:
                clear(mind.battle)
            mind.round = 0 if seat.new_battle else mind.round + 1
            tell_round(body, mind.round)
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
        if not (seat.last or ended or due(body, mind, seat, seat.action)):
            return False
        if mind.plan.actions == 0:
            return True
        seat.terminated = ended or (seat.last and not seat.truncated)
        state(body, mind, seat, seat.action)
        for axis in range(mind.plan.axes):
            seat.observation[axis] = mind.sensed[mind.plan.axis_numbers[axis]]
        seat.masked = masks and not (seat.last and seat.terminated)
        if seat.masked:
            forbid(body, mind, seat)
        return True

    def command(body: Any, mind: Any, seat: Seat, decided: bool) -> None:
        provide(seat.rng)
        provide(mind.console)
        provide(mind.sketch)
        if decided:
            seat.first, seat.reward, seat.duration = False, 0.0, 0
            act(body, mind, seat, seat.action)
        steer(body, mind, seat, seat.action)

    def turn(body: Any, mind: Any, seat: Seat) -> None:
        deciding = seat.waiting
        seat.waiting = False
        if not deciding and sense(body, mind, seat):
            deciding = True
            if mind.plan.actions > 0:
                call(seat.decide)
        if not (seat.waiting or seat.last):
            command(body, mind, seat, deciding)

    return turn
