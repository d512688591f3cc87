"""The checker: it types a robot's plain Python, and refuses what could not be both compiled and exported.

Kinds flow from the entry point's records, and each function is typed once for each set of argument kinds,
so nothing needs annotations. docs/reference/python-subset.md lists what is accepted.
"""

from collections.abc import Sequence
from types import FunctionType

from qarena.compiler.checker.kinds import Kind, describe
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Function
from qarena.compiler.checker.statements import Body
from qarena.compiler.source import is_trusted


class Checker:
    """Types entry points. Those typed by one checker share the functions that they have in common."""

    def __init__(self) -> None:
        self._known: dict[tuple[FunctionType, tuple[Kind, ...]], Function] = {}
        self._open: list[FunctionType] = []
        self._latest_of_users: Function | None = None

    def check(self, function: FunctionType, records: Sequence[type]) -> Function:
        """`function` typed for these types of record. Raises CodeError at the first mistake."""
        try:
            return self._typed(function, tuple(records))
        except Mistake as mistake:
            blamed = self._latest_of_users
            if blamed and all(is_trusted(caller) for caller, _ in mistake.calls):
                # The library called the user's function and could not use what came back.
                mistake.cause = f"{blamed.python.__name__}() returns {describe(blamed.result)}, but {mistake.cause}"
                mistake.calls = [(blamed.python, None)]
            raise mistake.as_error() from None

    def _typed(self, function: FunctionType, kinds: tuple[Kind, ...]) -> Function:
        if function in self._open:
            circle = [caller.__name__ for caller in (*self._open[self._open.index(function) :], function)]
            raise Mistake(f"a function cannot call itself ({' -> '.join(circle)}). Write a loop")
        if (function, kinds) not in self._known:
            self._open.append(function)
            try:
                self._known[function, kinds] = Body(function, self._typed).typed(kinds)
            except Mistake as mistake:
                mistake.leave(function)
                raise
            finally:
                self._open.pop()
        if not is_trusted(function):
            self._latest_of_users = self._known[function, kinds]
        return self._known[function, kinds]


def check(function: FunctionType, records: Sequence[type]) -> Function:
    """The typed program that starts at `function`, whose parameters are records of these types."""
    return Checker().check(function, records)
