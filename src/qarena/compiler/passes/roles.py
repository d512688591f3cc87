"""Whose code a function is, which decides the checks that it gets."""

import enum
from typing import Any

from qarena.compiler.checker import Checker
from qarena.compiler.checker.program import Call, Constant, Expression, Function
from qarena.compiler.passes import guards
from qarena.compiler.source import is_stand_in, is_trusted
from qarena.core.partial_lists import has_first_meaning


class Role(enum.Enum):
    USER = enum.auto()  # every check
    FIRST_USER = enum.auto()  # a task of 0.1.0: only the checks that it had then
    STAND_IN = enum.auto()  # for one of Python's functions: every check, blamed on the user's line
    HELPER = enum.auto()  # the library, with a user's numbers: what they can break, blamed on the user's line
    GUARD = enum.auto()  # a check itself, which is blamed likewise
    LIBRARY = enum.auto()  # the library with its own numbers: none


USERS = (Role.USER, Role.FIRST_USER)
CHECKED = (Role.USER, Role.STAND_IN, Role.HELPER)


def role_of(function: Function, caller: Role) -> Role:
    if not is_trusted(function.python):
        return Role.FIRST_USER if has_first_meaning(function.python.__globals__) else Role.USER
    if function.python.__globals__ is vars(guards):
        return Role.GUARD
    if caller not in CHECKED:
        return Role.LIBRARY
    return Role.STAND_IN if is_stand_in(function.python) else Role.HELPER


class Guards:
    """Makes calls of the functions in `guards`."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    def call(self, guard: Any, *values: Expression | str | int) -> Call:
        arguments = tuple(v if isinstance(v, Expression) else Constant(type(v), v) for v in values)
        function = self._checker.check(guard, [argument.kind for argument in arguments])
        return Call(function.result, function, arguments)
