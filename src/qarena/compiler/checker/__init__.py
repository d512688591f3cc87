"""The checker: it types a robot's plain Python, and refuses what could not be both compiled and exported.

Kinds flow from the entry point's records, and each function is typed once for each set of argument kinds,
so nothing needs annotations. docs/reference/python-subset.md lists what is accepted.
"""

import functools
from collections.abc import Sequence
from types import FunctionType

from qarena.compiler.checker import definitions
from qarena.compiler.checker.definitions import Definition
from qarena.compiler.checker.kinds import Kind
from qarena.compiler.checker.mistakes import Mistake, as_error
from qarena.compiler.checker.program import Function
from qarena.compiler.checker.statements import typed_function

MAX_REENTRIES = 8
"""How often a function may be inside itself with other kinds of argument, as one that adds rows of rows is."""


class Checker:
    """Types entry points. Those typed by one checker share the functions that they have in common."""

    def __init__(self) -> None:
        self._known: dict[tuple[Definition, tuple[Kind, ...]], Function] = {}
        self._open: list[tuple[Definition, tuple[Kind, ...]]] = []
        self.definition = functools.cache(definitions.of_function)
        self.written = functools.cache(definitions.written)

    def check(self, function: FunctionType, kinds: Sequence[Kind]) -> Function:
        """`function` typed for these types of record. Raises a CodeError that lists all mistakes."""
        typed = self.typed(self.definition(function), tuple(kinds))
        if typed.findings:
            raise as_error(typed.findings)
        return typed

    def typed(self, definition: Definition, kinds: tuple[Kind, ...]) -> Function:
        callers = [caller for caller, _ in self._open]
        if (definition, kinds) in self._open or callers.count(definition) > MAX_REENTRIES:
            circle = [caller.node.name for caller in (*callers[callers.index(definition) :], definition)]
            raise Mistake(f"a function cannot call itself ({' -> '.join(circle)}). Write a loop")
        if (definition, kinds) not in self._known:
            self._open.append((definition, kinds))
            try:
                self._known[definition, kinds] = typed_function(definition, kinds, self)
            finally:
                self._open.pop()
        return self._known[definition, kinds]


def check(function: FunctionType, records: Sequence[type]) -> Function:
    """The typed program that starts at `function`, whose parameters are records of these types."""
    return Checker().check(function, records)
