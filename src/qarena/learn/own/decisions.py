"""The compiled procedures of a user's learner: they call its functions, and check what those give back."""

from collections.abc import Callable, Collection, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from qarena.compiler.source import place
from qarena.core.ambient import provide
from qarena.core.primitives import copy, fail
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.definitions import arguments_for, generated, parameters_of, place_of_result
from qarena.errors import DIVERGED
from qarena.learn.bins import Binning, state_of
from qarena.learn.exploration import FORBIDDEN, Options, choose
from qarena.learn.inputs import Encoder, encode
from qarena.learn.learner import Progress
from qarena.learn.own.code import LearnerCode, gives_a_result
from qarena.learn.table import LARGEST_VALUE

Functions = Mapping[str, FunctionType]
_GIVEN = {"stored": "brain", "settings": "brain.settings", "rounds": "seat.rounds_done", "rng": "seat.learner_rng"}
_GIVEN |= {"task_memory": "mind.memory"}


class Losses(Record):
    """These are the errors that `learn` has returned in this round."""

    squares: float
    count: int


class Upkeep(Record):
    """This is what qarena needs in order to run a learner."""

    axes: Buffer[Binning]
    encoder: Encoder
    visits: Buffer[int]  # of each cell of the table that qarena keeps for reports, if it keeps one
    losses: Losses


class Brain(Record):
    """Each learner extends this with its `settings`, and with a field for each of its arrays."""

    qarena: Upkeep


class View(Record):
    """This is one state as the learner sees it. Each learner extends it with `inputs`, `features` and `values`."""

    state: int


class Rows(Record):
    """These are states outside any game, and cells of theirs to fit. One call takes those from `start` to `stop`."""

    start: int
    stop: int
    observations: Buffer[float]
    values: Buffer[float]  # a row for each observation
    order: Buffer[int]  # of the cells
    rows: Buffer[int]
    actions: Buffer[int]
    targets: Buffer[float]


class Procedures(NamedTuple):
    train: Callable[..., None]
    play: Callable[..., None]
    evaluate: Callable[..., None]
    fit: Callable[..., None]


def end_round(losses: Losses, progress: Progress) -> None:
    """Report the mean of the round's squared errors."""
    if losses.count > 0:  # a round without an update repeats the last loss
        progress.loss = losses.squares / losses.count
    losses.squares, losses.count = 0.0, 0


def _forms(view: str, prefix: str = "") -> dict[str, str]:
    return {f"{prefix}{form}": f"{view}.{form}" for form in ("state", "inputs", "features", "values")}


def _adapter(functions: Functions, name: str, arrays: Collection[str], offer: Mapping[str, str], use: str) -> Any:
    """Make a function that calls one of the user's. In `use`, {} stands for that call."""
    function, heading = functions.get(name), f"call_{name}(brain, before, now, mind, seat, action, target)"
    if function is None:
        return generated(heading, [], name, {})
    on_offer = {**{array: f"brain.{array}" for array in arrays}, **_GIVEN, **offer}
    call = f"{name}({', '.join(arguments_for(function, parameters_of(function), on_offer))})"
    filename = f"{place(function)}, in the use of {name}()"
    return generated(heading, use.format(call).split("\n"), filename, {name: function})


def procedures_of(
    code: LearnerCode, functions: Functions, arrays: Collection[str], actions: int, counts_visits: bool
) -> Procedures:
    """Return the procedures of a learner with these arrays. They work out only the forms of a state that it uses."""
    transition = {
        **_forms("before"),
        **_forms("now", "next_"),
        **{name: f"seat.{name}" for name in ("action", "reward", "terminated", "duration")},
        "next_action": "action",
        "truncated": "seat.last and not seat.terminated",
    }
    has_loss = gives_a_result(functions["learn"])
    users_values = _adapter(functions, "values", arrays, _forms("now"), "return {}")
    users_choice = _adapter(functions, "choose", arrays, _forms("now"), "return float({})")
    kept = "".join(f"kept_{array} = brain.{array}\n" for array in arrays)  # an export leaves out what nothing reads
    learning = kept + ("return float({})" if has_loss else "{}\nreturn 0.0")
    users_learning = _adapter(functions, "learn", arrays, transition, learning)
    users_fit = _adapter(functions, "fit", arrays, _forms("now") | {"action": "action", "target": "target"}, "{}")

    in_values, in_choose = (place_of_result(name, functions[name]) for name in ("values", "choose"))
    wrong_count = f"{in_values}: values() gave {{}} numbers, but there are {actions} actions."
    too_large = f"{in_values}: values() gave {{}}. {DIVERGED}, so lower the learning rate or the rewards."
    no_action = f"{in_choose}: choose() gave {{}}, which is not a whole number from 0 to {actions - 1}."
    forbidden = f"{in_choose}: choose() gave action {{}}, which allowed() forbids. Explore with any_action()."
    uses_state, uses_inputs = code.asks_for("state", "next_state"), code.asks_for("inputs", "next_inputs")
    uses_features = code.asks_for("features", "next_features")

    def look(brain: Any, now: Any, seat: Seat) -> None:
        """Put the seat's observation into the forms that the learner asks for."""
        if uses_state or counts_visits:
            now.state = state_of(brain.qarena.axes, seat)
        if uses_inputs:
            encode(brain.qarena.encoder, seat, now.inputs)
        if uses_features:
            for axis in range(len(now.features)):
                now.features[axis] = seat.observation[axis]

    def look_up(brain: Any, now: Any, mind: Any, seat: Seat) -> None:
        """Fill `now` for the seat's observation, with the value of each action."""
        look(brain, now, seat)
        values = users_values(brain, now, now, mind, seat, 0, 0.0)
        if len(values) != actions:
            fail(wrong_count, len(values))
        for action in range(len(values)):
            if not abs(values[action]) < LARGEST_VALUE:
                fail(too_large, values[action])
            now.values[action] = values[action]

    def chosen(brain: Any, now: Any, mind: Any, seat: Seat) -> int:
        if seat.masked:
            for action in range(actions):
                now.values[action] = FORBIDDEN if seat.forbidden[action] else now.values[action]
        choice = users_choice(brain, now, now, mind, seat, 0, 0.0)
        if not (0.0 <= choice < actions and choice == int(choice)):
            fail(no_action, choice)
        if seat.masked and seat.forbidden[int(choice)]:
            fail(forbidden, choice)
        return int(choice)

    def train(brain: Any, views: Any, mind: Any, seat: Seat) -> None:
        """Choose the next action, then learn from the last one."""
        provide(seat.learner_rng)
        before, now = views.before, views.now
        look_up(brain, now, mind, seat)
        next_action = 0 if seat.last and seat.terminated else chosen(brain, now, mind, seat)
        if not seat.first:
            if seat.terminated:
                for action in range(actions):
                    now.values[action] = 0.0
            error = users_learning(brain, before, now, mind, seat, next_action, 0.0)
            if has_loss:
                brain.qarena.losses.squares += error * error
                brain.qarena.losses.count += 1
            if counts_visits:
                brain.qarena.visits[before.state * actions + seat.action] += 1
        copy(before, now)
        seat.action = next_action

    def play(brain: Any, playing: Any, mind: Any, seat: Seat) -> None:
        """Choose by the values alone, without learning."""
        provide(seat.learner_rng)
        look_up(brain, playing.view, mind, seat)
        options: Options = playing.options
        options.count = actions
        for action in range(actions):
            options.values[action] = playing.view.values[action]
        seat.action = choose(playing.exploration, options, seat)

    def observe(rows: Rows, row: int, axes: int, seat: Seat) -> None:
        for axis in range(axes):
            seat.observation[axis] = rows.observations[row * axes + axis]

    def evaluate(brain: Any, now: Any, rows: Rows, seat: Seat) -> None:
        """Find the values of some rows."""
        for row in range(rows.start, rows.stop):
            observe(rows, row, len(brain.qarena.axes), seat)
            look_up(brain, now, rows, seat)  # rows have no task, so nothing reads a mind
            for action in range(actions):
                rows.values[row * actions + action] = now.values[action]

    def fit(brain: Any, now: Any, rows: Rows, seat: Seat) -> None:
        """Learn from some cells."""
        provide(seat.learner_rng)
        for rank in range(rows.start, rows.stop):
            cell = rows.order[rank]
            observe(rows, rows.rows[cell], len(brain.qarena.axes), seat)
            look(brain, now, seat)
            users_fit(brain, now, now, rows, seat, rows.actions[cell], rows.targets[cell])

    return Procedures(train, play, evaluate, fit)
