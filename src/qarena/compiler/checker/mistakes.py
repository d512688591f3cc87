"""How the mistakes in robot code become one message that names the user's own files and lines."""

import ast
import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import NamedTuple

from qarena.compiler.source import is_stand_in, is_trusted, place
from qarena.errors import CodeError, most_similar

MAX_NAMES_LISTED = 40
MAX_MISTAKES_LISTED = 30


class Mistake(Exception):
    """Raised where the cause is known, and caught at its statement. Without a cause, it only follows from another."""

    def __init__(self, cause: str = "", line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


@dataclass(frozen=True)
class Step:
    """A line on the way to a mistake."""

    function: FunctionType
    name: str
    line: int | None


class Finding(NamedTuple):
    """A mistake, and the calls that led to it."""

    cause: str
    steps: tuple[Step, ...]  # innermost first

    @property
    def users_steps(self) -> list[Step]:
        return [step for step in self.steps if not is_trusted(step.function)]


def as_error(findings: Sequence[Finding]) -> CodeError:
    """Blame each on the innermost of the user's lines, even when it was a library function that broke."""
    messages: dict[tuple[str, int, str], str] = {}
    for finding in findings:
        blamed, *callers = finding.users_steps or finding.steps[:1]
        cause, inside = finding.cause, finding.steps[: finding.steps.index(blamed)]
        if inside and not is_stand_in(inside[-1].function):
            cause = f"{inside[-1].name}() cannot be called like this: {cause}"
        where = place(blamed.function, blamed.line)
        calls = [f"\n  called from {c.name} at {at}" for c in callers if (at := place(c.function, c.line)) != where]
        file, _, line = where.rpartition(":")
        messages.setdefault((file, int(line), "" if inside else cause), f"{where}: {cause}{''.join(calls)}")
    lines = [messages[key] for key in sorted(messages)]
    if len(lines) > MAX_MISTAKES_LISTED:
        lines[MAX_MISTAKES_LISTED:] = [f"... and {len(lines) - MAX_MISTAKES_LISTED} more."]
    return CodeError("\n".join(lines))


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
    names = [option for option in dict.fromkeys(known) if not option.startswith("_")]
    if similar := most_similar(name, names):
        return f". Did you mean {similar!r}?"
    return f". It has: {', '.join(names)}" if listed and 0 < len(names) <= MAX_NAMES_LISTED else ""
