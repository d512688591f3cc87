"""What a task declares, checked: its features, its actions, its records and its functions."""

import ctypes
import enum
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from qarena.core.axes import Axis, Range
from qarena.core.records import Record, fields
from qarena.core.seat import MAX_AXES, MAX_CONTROLS
from qarena.definitions import Mistakes, Nothing, check_settings, missing, record_from
from qarena.errors import CodeError
from qarena.games.game import Game
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.interface import DECLARATIONS, FOR_TEAMS, HANDLERS, MEANINGS, ON_MESSAGE, ROUND_ENDED
from qarena.lab.task.meanings import check_meanings
from qarena.lab.task.messages import droids_from, message_from
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.turn import Hooks

NEEDED_TO_LEARN = ("STATE", "ACTIONS", "state", "reward")
GIVEN = {"settings": "mind.settings", "memory": "mind.memory", "battle": "mind.battle", "rng": "seat.rng"}
"""What any of a task's functions may ask for by name, and where a turn finds it."""
MAX_MEMORY_BYTES = 256 * 2**20


class Declarations:
    """The definitions that qarena takes from a task. One that is faulty is noted in `mistakes`, and left out."""

    def __init__(self, game: Game, files: TaskFiles, names: Mapping[str, Any], mistakes: Mistakes) -> None:
        self.values = _taken(game, files, names)
        """Each definition as the task gives it."""
        self.interface, self.events, self._names = files.interface, game.events, names
        self.event_type = fields(game.body)["events"]._type_ if game.body and game.events else None
        self.functions: dict[str, FunctionType] = {}
        for name in (name for name in (*Hooks._fields, *HANDLERS) if name in self.values):
            if isinstance(names[name], FunctionType):
                self.functions[name] = names[name]
            else:
                mistakes.add(f"{files.place_of(name)}: {name} must be a plain function, since qarena calls it.")
        for message in _lacking(self.values, names, files):
            mistakes.add(message)
        for name in (name for name in MEANINGS if name in self.values):
            with mistakes.noting():
                check_meanings(name, names[name], files.place_of(name))

        def read(name: str, reader: Callable[[Any, str], Any], default: Any) -> Any:
            with mistakes.noting():
                return reader(names[name], files.place_of(name)) if name in names else default
            self.faulty.add(name)
            return default

        self.faulty: set[str] = set()
        self.axes: dict[str, Axis] = read("STATE", _axes, {})
        parts: dict[str, Any] = read("ACTIONS", _parts, {})
        self.controls: dict[str, Range] = {name: part for name, part in parts.items() if isinstance(part, Range)}
        self.factors: dict[str, tuple[Any, ...]] = parts | {name: each.levels for name, each in self.controls.items()}
        """For each part of an action, its choices: names, the members of an enum, or the levels of a range."""
        if self.controls and "allowed" in self.functions:
            mistakes.add(
                f"{files.place_of('allowed')}: allowed() cannot forbid a continuous action. Limit it in act()."
            )
        self.records: dict[str, type[Record]] = {
            "settings": read("Settings", lambda kind, where: _settings(kind, where, names), Nothing),
            "memory": read("Memory", lambda kind, where: _notes("Memory", kind, where, names), Nothing),
            "battle": read("Battle", lambda kind, where: _notes("Battle", kind, where, names), Nothing),
        }
        self.message: type[Record] | None = None
        self.droids = read("DROID", droids_from, (False,)) if "DROID" in self.values else (False,)
        if "Message" in self.values:
            self.message = read("Message", lambda kind, where: message_from(kind, where, names), Nothing)
            self.records |= {"message": self.message or Nothing, "outbox": self.message or Nothing}
        elif ON_MESSAGE in self.values or (game.has_post and _sends(self.functions, names)):
            mistakes.add(f"{files.main}: the task sends or awaits messages, but has no `class Message(Record):`.")
        if any(name in names for name in NEEDED_TO_LEARN):
            self.faulty |= {"STATE", "ACTIONS"} - names.keys()

    def has_a_dictionary_of(self, choices: Sequence[Any]) -> bool:
        """Return whether the task looks anything up by the names of these choices."""
        own = (value for name, value in self._names.items() if name not in self.values and name[0] != "_")
        return any(choice in holder for holder in own if isinstance(holder, dict | set) for choice in choices)


def label_of(choice: str | enum.Enum | float) -> str:
    if type(choice) is float:
        return f"{choice:.4g}"
    return choice.name if isinstance(choice, enum.Enum) else str(choice)


def reached_from(starts: Sequence[str], names: Mapping[str, Any]) -> list[str]:
    """Return the functions among `starts`, and all those in `names` that they use."""
    functions = {name: value.__code__ for name, value in names.items() if isinstance(value, FunctionType)}
    reached = [name for name in starts if name in functions]
    for name in reached:
        reached += [other for other in functions[name].co_names if other in functions and other not in reached]
    return reached


def _taken(game: Game, files: TaskFiles, names: Mapping[str, Any]) -> dict[str, Any]:
    """A function that the task's hooks call themselves is no handler, or it would run twice."""
    helpers = reached_from(Hooks._fields, names)
    handlers = [name for name in (*game.events, ROUND_ENDED, ON_MESSAGE) if name not in helpers]
    wanted = (name for name in DECLARATIONS[files.interface] if name in handlers or name not in HANDLERS)
    return {name: names[name] for name in wanted if name in names and (game.has_post or name not in FOR_TEAMS)}


def _sends(functions: Mapping[str, FunctionType], names: Mapping[str, Any]) -> bool:
    """Whether the task calls the game's `send`, and not a function of its own by that name."""
    is_own = getattr(names.get("send"), "__module__", "qarena.").partition(".")[0] != "qarena"
    return not is_own and any("send" in names[name].__code__.co_names for name in reached_from(list(functions), names))


def _lacking(taken: Mapping[str, Any], names: Mapping[str, Any], files: TaskFiles) -> list[str]:
    owner = f"{files.main}: the task"
    if not any(name in taken for name in NEEDED_TO_LEARN):
        does_something = any(name in taken for name in ("act", "steer", *HANDLERS))
        return [] if does_something else [f"{owner} has no steer() or act(), so its robot would do nothing."]
    lacking = [missing(name, names, taken, owner) for name in NEEDED_TO_LEARN if name not in taken]
    if not any(name in taken for name in ("act", "steer", *HANDLERS)):
        lacking.append(f"{owner} has no act(), so its actions would do nothing.")
    return lacking


def _axes(axes: Any, where: str) -> dict[str, Axis]:
    if not isinstance(axes, dict) or not all(isinstance(n, str) and isinstance(a, Axis) for n, a in axes.items()):
        raise CodeError(f"{where}: STATE must be a dictionary from names to a Range, an Angle, a Choice or Flag.")
    if not 1 <= len(axes) <= MAX_AXES:
        raise CodeError(f"{where}: STATE must have from 1 to {MAX_AXES} entries, not {len(axes)}.")
    return dict(axes)


def _parts(actions: Any, where: str) -> dict[str, Any]:
    """Return each part of an action as a tuple of its choices, or as its range."""
    parts = dict(actions) if isinstance(actions, dict) else {"action": actions}
    if 0 < sum(isinstance(part, Range) for part in parts.values()) < len(parts):
        raise CodeError(
            f"{where}: in ACTIONS, either every part is a Range or none is. Test a number in act() instead."
        )
    for name, given in parts.items():
        if name in GIVEN:
            raise CodeError(f"{where}: in ACTIONS, {name!r} takes one of the names {', '.join(GIVEN)}.")
        if not isinstance(given, Range):
            parts[name] = _choices(name, given, where)
        elif len(parts) > MAX_CONTROLS:
            raise CodeError(f"{where}: ACTIONS has {len(parts)} ranges, and the limit is {MAX_CONTROLS}.")
    return parts


def _choices(name: str, given: Any, where: str) -> tuple[Any, ...]:
    choices = tuple(given) if isinstance(given, list | tuple | enum.EnumType) else ()
    is_of_one_enum = len(set(map(type, choices))) == 1 and isinstance(choices[0], enum.Enum)
    if not (is_of_one_enum or (choices and all(isinstance(choice, str) for choice in choices))):
        raise CodeError(f"{where}: ACTIONS must be a list of names, an enum, a Range, or a dictionary of those.")
    if len(set(choices)) < len(choices):
        raise CodeError(f"{where}: in ACTIONS, {name!r} repeats a name.")
    return choices if is_of_one_enum else tuple(map(str, choices))


def _settings(declared: Any, where: str, names: Mapping[str, Any]) -> type[Record]:
    record = record_from("Settings", declared, where, names)
    check_settings(record, TaskSettings.model_fields, where)
    return record


def _notes(name: str, declared: Any, where: str, names: Mapping[str, Any]) -> type[Record]:
    record: Any = record_from(name, declared, where, names)
    if ctypes.sizeof(record) > MAX_MEMORY_BYTES:
        raise CodeError(f"{where}: {name} takes more than the limit of {MAX_MEMORY_BYTES:,} bytes.")
    return record  # type: ignore[no-any-return]
