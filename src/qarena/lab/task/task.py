"""A task as a recipe has set it up: checked, narrowed to the picked axes and actions, and ready to seat."""

import contextlib
import dataclasses
import functools
import itertools
import math
import types
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from qarena.compiler.kernels import Kernel
from qarena.compiler.source import place
from qarena.core.axes import Angle, Axis, Range, Space
from qarena.core.records import Buffer, as_array
from qarena.core.seat import MAX_ACTIONS, Seat
from qarena.definitions import Mistakes, Nothing, extended, setting_values
from qarena.errors import CodeError, InputError, unknown
from qarena.games.game import Game
from qarena.lab.task.declarations import Declarations, label_of
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.freezing import storable
from qarena.lab.task.hooks import Adapters
from qarena.lab.task.interface import DECLARATIONS, INTERFACE
from qarena.lab.task.meanings import Meanings
from qarena.lab.task.misspelt import never_called, warn_of_degrees
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.turn import Mind, Plan, turn_of


class Task:
    """`names` are the task's definitions. Without ACTIONS it is a plain robot, which has nothing to learn.

    A task that `is_new`, and so was never stored, is also searched for hooks that would never be called.
    """

    def __init__(
        self,
        game: Game,
        settings: TaskSettings,
        files: TaskFiles,
        names: Mapping[str, Any],
        debug: bool = False,
        is_new: bool = False,
    ) -> None:
        self.game, self.files = game, files
        mistakes = Mistakes()
        declared = Declarations(game, files, names, mistakes)
        self.declarations, self.offered_axes = declared.values, declared.axes
        self.factors = {factor: list(map(label_of, choices)) for factor, choices in declared.factors.items()}
        self.message, self.droids = declared.message, declared.droids
        self.masks = "allowed" in declared.functions
        adapters = Adapters(declared, mistakes)
        self.mind_type: Any = extended(Mind, declared.records | adapters.fields, "TaskMind")
        none_allowed = f"{place(names['allowed'])}: allowed() forbids every action." if self.masks else ""
        self.turn = turn_of(adapters.hooks, game, none_allowed)
        for message in never_called(declared, files, names) if is_new else ():
            mistakes.add(message)
        if mistakes.found and not (declared.faulty or debug):
            self._check_bodies(mistakes)
        mistakes.report()
        if is_new:
            warn_of_degrees(files)
        if debug and isinstance(names, dict) and files.texts and files.interface > 1:
            with contextlib.suppress(CodeError):  # it matters only to a run, which asks again
                _ = self.stored_files  # before the names are changed
            from qarena.compiler.debugging import use_stand_ins

            use_stand_ins(names)
        self.kernel = Kernel(self.turn, interpreted=debug, checked=True)

        if declared.controls:
            _check_levels(declared.controls, settings, files.place_of("ACTIONS"))
        axes, picks = _picked_axes(declared.axes, settings), _picked_actions(self.factors, settings)
        choices = [[each[i] for each, i in zip(self.factors.values(), pick, strict=True)] for pick in picks]
        self.space = Space(axes, tuple(map(", ".join, choices)), declared.controls)
        parts = dict(zip(self.factors, zip(*choices, strict=True), strict=True))
        self.part_sizes = [len(set(part)) for part in zip(*picks, strict=True)]
        """How many choices each part of an action has. The actions are their combinations, in C order."""
        self.meanings = Meanings.of(declared.values, axes, parts)
        self.plan = Plan(hold=settings.hold, axes=len(axes), actions=len(picks))
        self.plan.picks = Buffer[int](np.array(picks, np.int64))
        as_array(self.plan.axis_numbers)[: len(axes)] = [list(declared.axes).index(name) for name in axes]
        own, given = declared.records["settings"], settings.model_extra or {}
        self.numbers = setting_values(own, given, "task", TaskSettings.model_fields)
        """The value of each field of the task's Settings."""
        self.remembers = declared.records["battle"] is not Nothing

    def _check_bodies(self, mistakes: Mistakes) -> None:
        """Add the mistakes inside its functions, which otherwise only compiling would find."""
        from qarena.compiler.checker import check

        game, turn = self.game, self.turn
        assert isinstance(turn, types.FunctionType)
        body = game.bodies(game.new_world(game.settings(), game.players[0]))[0][0]
        with mistakes.noting():
            check(turn, [type(body), self.mind_type, Seat])

    @functools.cached_property
    def stored_files(self) -> TaskFiles:
        """What a run keeps: files that give this very robot on any machine, whatever the user's files become."""
        return storable(self.files, self.declarations, DECLARATIONS[INTERFACE])

    def new_mind(self) -> Mind:
        mind = self.mind_type(plan=self.plan)
        for name, value in self.numbers.items():
            setattr(mind.settings, name, value)
        return mind  # type: ignore[no-any-return]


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


def _check_levels(controls: Mapping[str, Range], settings: TaskSettings, where: str) -> None:
    if settings.actions:
        raise InputError("task.actions: the task's ACTIONS are ranges, so there are no names to pick from.")
    if (count := math.prod(control.size for control in controls.values())) > MAX_ACTIONS:
        raise CodeError(
            f"{where}: the levels of ACTIONS make {count:,} combinations, and the limit is {MAX_ACTIONS}. Give the "
            "ranges fewer, as in Range(-1, 1, bins=2). A continuous policy still gets every number in between."
        )


def _picked_actions(factors: Mapping[str, Sequence[str]], settings: TaskSettings) -> list[tuple[int, ...]]:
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
