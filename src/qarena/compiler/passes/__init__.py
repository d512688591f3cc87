"""Lowering: from the checker's typed program to the one that every back end writes out.

Each pass is a file, and takes one function at a time. What comes out has no check left to a back end, so a robot
stops at the same line for the same cause whether it is compiled, Java, or Python that stands alone.
"""

import dataclasses
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from qarena.compiler.checker import Checker
from qarena.compiler.checker.program import Call, Function, Node, rewritten
from qarena.compiler.passes import ambient, checks, erasure, loops, routines
from qarena.compiler.passes.roles import Guards, Role, role_of


class Lowering:
    """Checks and lowers entry points. Those lowered by one instance share the functions that they have in common."""

    def __init__(self, own_pass: Callable[[Function, bool], Function] = lambda function, is_entry: function) -> None:
        """`own_pass` is for what only one back end needs."""
        self._own_pass = own_pass
        self._checker = Checker()
        self._guards = Guards(self._checker)
        self._known: dict[tuple[Function, Role, bool], Function] = {}

    def entry(self, function: FunctionType, records: Sequence[type]) -> Function:
        """The program that starts at `function`, for records of these types. Raises CodeError for its mistakes."""
        typed = self._checker.check(function, records)
        return self._lowered(typed, role_of(typed, Role.LIBRARY), is_entry=True)

    def _lowered(self, typed: Function, role: Role, is_entry: bool = False) -> Function:
        def link(node: Node) -> Any:
            if not isinstance(node, Call):
                return node
            return dataclasses.replace(node, function=self._lowered(node.function, role_of(node.function, role)))

        if (typed, role, is_entry) not in self._known:
            function = erasure.erased(typed)
            function = checks.checked(function, role, self._guards)
            function = loops.counted(function, role, self._guards)
            function = dataclasses.replace(function, body=rewritten(function.body, link))
            function = routines.stepped(function, lambda *given: link(self._guards.call(*given)))
            function = self._own_pass(function, is_entry)
            self._known[typed, role, is_entry] = ambient.threaded(function, role, is_entry)
        return self._known[typed, role, is_entry]
