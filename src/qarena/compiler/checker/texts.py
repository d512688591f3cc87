"""f-strings and `print`. A text with values in it is held as those values, and is written out only for a listener."""

import itertools
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qarena.compiler.checker import conversions, operations, sequences
from qarena.compiler.checker.constants import constant, each, is_finite, known
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Kind,
    Labelled,
    Maybe,
    OneOf,
    Text,
    describe,
    is_array,
    is_made_by,
    labels_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Constant, Evaluate, Expression, If, Operation, Statement
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import held, items_of, labelled
from qarena.compiler.stand_ins import lists

REPR = "!r"
_FORMAT = re.compile(r"(.?[<>^])?[-+ ]?\d{0,3},?(\.\d{1,2})?[defgs%]?")
_PERCENT = re.compile(r"([^%]*)(?:%([-+ ]*)([\d.]*)(.))?", re.DOTALL)
Piece = tuple[Expression, str]
"""A value, and its format or REPR."""


def is_text(kind: Kind) -> bool:
    return isinstance(kind, Text) or is_made_by(kind, format) or (isinstance(kind, OneOf) and kind.all_are(str))


def joined(pieces: Sequence[Piece]) -> Expression:
    """The text of these pieces. If there are few that it can be, it is one of those, and so can be compared."""
    values, formats = [value for value, _ in pieces], [spec for _, spec in pieces]
    several = [value for value in values if not isinstance(value, Constant)]
    if is_finite(*values) and len(several) <= 1:
        return each(lambda *parts: "".join(map(_formatted, parts, formats)), *values, written="this text")
    for value, spec in pieces:
        _check_format(value.kind.kind if isinstance(value.kind, Maybe) else value.kind, spec)
    return labelled(format, formats, values)


def filled_in(template: str, values: Sequence[Expression], named: Mapping[str, Expression]) -> Expression:
    """`template.format(...)`."""
    pieces, places = list[Piece](), itertools.count()
    given = {**{str(place): value for place, value in enumerate(values)}, **named}
    try:
        for words, name, spec, conversion in string.Formatter().parse(template):
            pieces.append((constant(words), ""))
            if name is not None:
                pieces.append((given[name or str(next(places))], spec or (REPR if conversion == "r" else "")))
    except (KeyError, ValueError):
        raise Mistake(f"{template!r} does not fit its values. Write an f-string") from None
    return joined(pieces)


def percent(template: str, given: Expression) -> Expression:
    """`template % given`."""
    values = list(items_of(given)) if isinstance(given.kind, tuple) else [given]
    pieces: list[Piece] = []
    for words, flags, size, letter in _PERCENT.findall(template):
        pieces.append((constant(words + ("%" if letter == "%" else "")), ""))
        if letter not in ("", "%"):
            if not values or letter not in "difegs":
                raise Mistake(f"{template!r} does not fit its values. Write an f-string")
            value = operations.built_in(int, [values.pop(0)]) if letter in "di" else values.pop(0)
            side = "<" if "-" in flags else ">" if size and letter == "s" else ""
            pieces.append((value, side + flags.replace("-", "") + size + letter.replace("i", "d").replace("s", "")))
    if values:
        raise Mistake(f"{template!r} does not fit its values. Write an f-string")
    return joined(pieces)


def _formatted(value: Any, spec: str) -> str:
    return repr(value) if spec == REPR else format(value, spec)


def _check_format(kind: Kind, spec: str) -> None:
    if spec in ("", REPR) or isinstance(kind, OneOf):
        return
    try:
        format(kind() if kind in NUMBERS else "" if isinstance(kind, Text) else None, spec)
    except (TypeError, ValueError):
        raise Mistake(f"{describe(kind)} cannot be written with the format {spec!r}") from None
    if not _FORMAT.fullmatch(spec):
        raise Mistake(f"the format {spec!r} cannot be used. Give a width, a precision, and one of d, f, e, g and %")


def printed(scope: Scope, values: Sequence[Expression], named: Mapping[str, Expression]) -> Iterator[Statement]:
    """`print`. Its values are worked out also when nobody listens, so that listening never changes what happens."""
    if odd := [name for name in named if name not in ("sep", "end", "flush")]:
        raise Mistake(f"print() cannot be given {odd[0]}= in a robot's code")
    pieces = []
    for value in (*values, named.get("sep", constant(" ")), named.get("end", constant("\n"))):
        pieces.append((yield from held(value, "shown", also_locals=True)))
    *shown, between, end = pieces
    parts = [*[part for value in shown for part in (between, value)][1:], end]
    yield If(Operation(bool, "is_heard", ()), tuple(step for part in parts for step in _said(scope, part, "")))


def _said(scope: Scope, value: Expression, spec: str) -> Iterator[Statement]:
    kind = value.kind
    if isinstance(kind, OneOf):
        yield _say(conversions.convert(each(lambda option: _formatted(option, spec), value), str))
    elif kind in NUMBERS:
        yield _say(value, "" if spec == REPR else spec)
    elif isinstance(kind, Text):
        yield from [_words("'"), _say(value), _words("'")] if spec == REPR else [_say(value, spec)]
    elif isinstance(kind, Maybe):
        present = tuple(_said(scope, conversions.unwrapped(value, "this"), spec))
        yield If(conversions.is_present(value), present, (_words("None"),))
    elif is_made_by(kind, format):
        for part, own in zip(items_of(value), kind.labels, strict=True):
            yield from _said(scope, part, own)
    elif isinstance(kind, tuple) or is_made_by(kind, dict) or (isinstance(kind, Labelled) and labels_of(kind.maker)):
        yield from _said_in_brackets(scope, value)
    elif sequences.is_sequence(kind):
        yield Evaluate(scope.call(lists.show, value, constant(" " if is_array(kind) else ", ")))
    else:
        raise Mistake(f"{describe(kind)} cannot be printed. Print its fields")


def _said_in_brackets(scope: Scope, value: Expression) -> Iterator[Statement]:
    kind = value.kind
    if isinstance(kind, tuple):
        start, labels, end = "(", [""] * len(kind), ",)" if len(kind) == 1 else ")"
    elif kind.maker is dict:
        start, labels, end = "{", [f"{label!r}: " for label in kind.labels], "}"
    else:
        start, labels, end = f"{kind.maker.__name__}(", [f"{label}=" for label in kind.labels], ")"
    for place, (label, part) in enumerate(zip(labels, items_of(value), strict=True)):
        yield _words((", " if place else start) + label)
        yield from _said(scope, part, REPR)
    yield _words(end)


def _say(value: Expression, spec: str = "") -> Statement:
    return Evaluate(Operation(None, "say", (value, Constant(str, spec))))


def _words(text: str) -> Statement:
    return _say(Constant(str, text))


def as_message(text: Expression) -> tuple[Expression, ...]:
    """What a `Fail` takes for `text`. It has room for two numbers."""
    if not is_made_by(text.kind, format):
        return (conversions.convert(text, str),)
    message, numbers = "", list[Expression]()
    for part in items_of(text):
        if isinstance(part, Constant):
            message += str(known(part))
        elif part.kind in NUMBERS and len(numbers) < 2:
            message, numbers = message + "{}", [*numbers, conversions.convert(part, float)]
        else:
            message += "..."
    return Constant(str, message), *numbers
