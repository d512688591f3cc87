"""A task as a recipe has set it up: checked, narrowed to the picked axes and actions, and ready to seat."""

import ctypes
import dataclasses
import difflib
import functools
import itertools
import math
import types
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pydantic

from qarena.compiler.kernels import Kernel
from qarena.compiler.source import place
from qarena.core.axes import Angle, Axis, Choice, Range, Space
from qarena.core.records import SCALARS, Buffer, Record, as_array, fields
from qarena.core.seat import MAX_ACTIONS, MAX_AXES
from qarena.core.settings import validated
from qarena.errors import CodeError, InputError, unknown
from qarena.games.game import Game
from qarena.lab.task.files import MAX_SOURCE_BYTES, TaskFiles
from qarena.lab.task.freezing import frozen_source
from qarena.lab.task.hooks import GIVEN, hooks_of
from qarena.lab.task.interface import DECLARATIONS, INTERFACE
from qarena.lab.task.self_contained import is_self_contained
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.turn import Hooks, Mind, Plan, perceive_nothing, turn_of

RECORDS = ("Settings", "Memory", "Battle")
NEEDED_TO_LEARN = ("STATE", "ACTIONS", "state", "reward")
MAX_MIND_BYTES = 256 * 2**20
SETTING_TYPES = {
    SCALARS[bool]: bool,
    SCALARS[int]: Annotated[int, pydantic.Field(gt=-(2**63), lt=2**63)],
    SCALARS[float]: float,
}


class Nothing(Record):
    unused: bool


class Task:
    """`names` are the task's definitions. Without ACTIONS it is a scripted robot, which never decides."""

    def __init__(
        self, game: Game, settings: TaskSettings, files: TaskFiles, names: Mapping[str, Any], debug: bool = False
    ) -> None:
        self.game, self.files = game, files
        _check_needed(names, files.main)
        self.declarations = names = {name: names[name] for name in DECLARATIONS[files.interface] if name in names}
        _check_declarations(names, files.main)
        all_axes, factors = dict(names.get("STATE", {})), _factors(names.get("ACTIONS"), files.main)
        axes = _picked_axes(all_axes, settings)
        picks = _picked_actions(factors, settings)
        labels = (", ".join(choices[i] for choices, i in zip(factors.values(), pick, strict=True)) for pick in picks)
        self.space = Space(axes, tuple(labels))
        self.offered_axes, self.factors = all_axes, factors
        self.masks = "allowed" in names

        self.plan = Plan(hold=settings.hold, axes=len(axes), actions=len(picks))
        self.plan.picks = Buffer[int](np.array(picks, np.int64))
        as_array(self.plan.axis_numbers)[: len(axes)] = [list(all_axes).index(name) for name in axes]
        records = {name.lower(): names.get(name, Nothing) for name in RECORDS}
        self.mind_type: Any = types.new_class(
            "TaskMind", (Mind,), {}, lambda body: body.update(__annotations__=records)
        )
        if ctypes.sizeof(self.mind_type) > MAX_MIND_BYTES:
            raise CodeError(f"{files.main}: Memory and Battle take more than the limit of {MAX_MIND_BYTES:,} bytes.")
        self.numbers = _numbers(names.get("Settings"), settings, files.main)
        """The value of each field of the task's Settings."""

        none_allowed = f"{place(names['allowed'])}: allowed() forbids every action." if self.masks else ""
        self.turn = turn_of(hooks_of(names, all_axes, list(factors)), game.perceive or perceive_nothing, none_allowed)
        self.kernel = Kernel(self.turn, interpreted=debug, checked=True)

    @functools.cached_property
    def stored_files(self) -> TaskFiles:
        """What a run keeps: files that give this very robot on any machine, whatever the user's files become."""
        if self.files.texts and is_self_contained(self.files):
            return self.files
        source = frozen_source(self.declarations, DECLARATIONS[INTERFACE])
        if len(source.encode()) > MAX_SOURCE_BYTES:
            raise CodeError(f"{self.files.main}: with its constants, the task is over {MAX_SOURCE_BYTES:,} bytes long.")
        files = dataclasses.replace(self.files, texts={self.files.main: source})
        files.run()  # should it fail, then better now than after training
        return files

    def new_mind(self) -> Mind:
        mind = self.mind_type(plan=self.plan)
        for name, value in self.numbers.items():
            setattr(mind.settings, name, value)
        return mind  # type: ignore[no-any-return]


def _check_needed(names: Mapping[str, Any], file: str) -> None:
    for name in NEEDED_TO_LEARN if "steer" not in names or "ACTIONS" in names else ():
        if name not in names:
            near = difflib.get_close_matches(name, names.keys() - DECLARATIONS[INTERFACE], n=1)
            raise CodeError(f"{file}: the task has no {name}." + (f" Is {near[0]} misspelt?" if near else ""))
    if "act" not in names and "steer" not in names:
        raise CodeError(f"{file}: the task has no act(), so its actions would do nothing.")


def _check_declarations(names: Mapping[str, Any], file: str) -> None:
    for name in Hooks._fields:
        if name in names and not isinstance(names[name], types.FunctionType):
            raise CodeError(f"{file}: {name} must be a plain function, since qarena calls it.")
    for name in RECORDS:
        if name in names and not (isinstance(names[name], type) and issubclass(names[name], Record)):
            raise CodeError(f"{file}: {name} must be declared as `class {name}(Record):`.")
    axes = names.get("STATE", {"": Choice(1)})
    if not isinstance(axes, dict) or not all(isinstance(n, str) and isinstance(a, Axis) for n, a in axes.items()):
        raise CodeError(f"{file}: STATE must be a dictionary from names to a Range, an Angle, a Choice or Flag.")
    if not 1 <= len(axes) <= MAX_AXES:
        raise CodeError(f"{file}: STATE must have from 1 to {MAX_AXES} entries, not {len(axes)}.")


def _factors(actions: Any, file: str) -> dict[str, Sequence[str]]:
    if actions is None:
        return {}
    factors = actions if isinstance(actions, dict) else {"action": actions}
    for name, choices in factors.items():
        if not (isinstance(choices, list | tuple) and choices and all(isinstance(c, str) for c in choices)):
            raise CodeError(f"{file}: ACTIONS must be a list of names, or a dictionary of such lists.")
        if name in GIVEN or len(set(choices)) < len(choices):
            raise CodeError(f"{file}: in ACTIONS, {name!r} repeats a name or takes one of {', '.join(GIVEN)}.")
    return factors


def _check_names(setting: str, kind: str, picked: Sequence[str], known: Sequence[str]) -> None:
    for name in picked:
        if name not in known:
            raise InputError(f"{setting}: {unknown(kind, name, known)}")
        if picked.count(name) > 1:
            raise InputError(f"{setting}: {name!r} is listed twice.")


def _picked_axes(axes: dict[str, Axis], settings: TaskSettings) -> dict[str, Axis]:
    _check_names("task.state", "feature", settings.state or [], list(axes))
    picked = {name: axes[name] for name in settings.state or axes}
    _check_names("task.bins", "feature", list(settings.bins), list(axes))
    for name, bins in settings.bins.items():
        axis = axes[name]
        try:
            if not (isinstance(axis, Range) or (isinstance(axis, Angle) and isinstance(bins, int))):
                raise InputError(
                    "an angle takes a count of sectors" if isinstance(axis, Angle) else "its cases are fixed"
                )
            if name in picked:
                picked[name] = dataclasses.replace(axis, bins=bins)  # type: ignore[arg-type]
        except InputError as error:
            raise InputError(f"task.bins.{name}: {error}.") from None
    return picked


def _picked_actions(factors: dict[str, Sequence[str]], settings: TaskSettings) -> list[tuple[int, ...]]:
    wanted = {"action": settings.actions} if isinstance(settings.actions, list) else settings.actions
    _check_names("task.actions", "part of an action", list(wanted), list(factors))
    numbers = []
    for factor, choices in factors.items():
        picked = wanted.get(factor, choices)
        _check_names("task.actions", factor, picked, choices)
        numbers.append([choices.index(name) for name in picked])
    if not 1 <= (count := math.prod(map(len, numbers))) <= MAX_ACTIONS:
        raise InputError(f"task.actions: that makes {count:,} actions, and there must be from 1 to {MAX_ACTIONS}.")
    return list(itertools.product(*numbers)) if factors else []


def _numbers(record: type[Record] | None, settings: TaskSettings, file: str) -> dict[str, Any]:
    declared, defaults = (fields(record), record()) if record else ({}, None)
    for name, ctype in declared.items():
        if ctype not in SETTING_TYPES or name in TaskSettings.model_fields:
            taken = ", ".join(TaskSettings.model_fields)
            raise CodeError(f"{file}: Settings.{name} must be an int, a float or a bool, and not be one of {taken}.")
    numbers = {name: getattr(defaults, name) for name in declared}
    for name, value in (settings.model_extra or {}).items():
        if name not in declared:
            raise unknown("setting", f"task.{name}", [f"task.{n}" for n in (*declared, *TaskSettings.model_fields)])
        numbers[name] = validated(SETTING_TYPES[declared[name]], value, f"task.{name}")
    return numbers
