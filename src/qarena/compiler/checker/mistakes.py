"""How a mistake in robot code becomes a message that names the user's own file and line."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from types import FunctionType

from qarena.compiler.source import is_trusted, place
from qarena.errors import CodeError, most_similar

MAX_NAMES_LISTED = 40


class Mistake(Exception):
    """Raised where the cause is known. It gathers its line and its callers on the way out."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line
        self.calls: list[tuple[FunctionType, int | None]] = []  # innermost first

    def leave(self, function: FunctionType) -> None:
        self.calls.append((function, self.line))
        self.line = None

    def as_error(self) -> CodeError:
        """Blame the innermost of the user's lines, even when it was a library function that broke."""
        users = [call for call in self.calls if not is_trusted(call[0])] or self.calls[:1]
        cause = self.cause
        if inside := self.calls[: self.calls.index(users[0])]:
            cause = f"{inside[-1][0].__name__}() cannot be called like this: {cause}"
        callers = "".join(f"\n  called from {call[0].__name__} at {place(*call)}" for call in users[1:])
        return CodeError(f"{place(*users[0])}: {cause}{callers}")


@contextlib.contextmanager
def at(node: ast.expr | ast.stmt) -> Iterator[None]:
    """Give mistakes that have no line yet the line of `node`."""
    try:
        yield
    except Mistake as mistake:
        mistake.line = mistake.line or node.lineno
        raise


def nearest(name: str, known: Iterable[str], listed: bool = True) -> str:
    """A hint to end a message with: the most similar of `known`, or else all of them."""
    names = list(dict.fromkeys(known))
    if similar := most_similar(name, names):
        return f". Did you mean {similar!r}?"
    return f". It has: {', '.join(names)}" if listed and 0 < len(names) <= MAX_NAMES_LISTED else ""
