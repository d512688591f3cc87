"""Names, literals and comments as Java source. Whatever a user wrote stays text."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

_KEYWORDS = """
    abstract assert boolean break byte case catch char class const continue default do double else enum extends
    false final finally float for goto if implements import instanceof int interface long native new null package
    private protected public return short static strictfp super switch synchronized this throw throws transient
    true try void volatile while _ yield var record
"""
KEYWORDS = frozenset(_KEYWORDS.split())
OBJECT_METHODS = ("clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait")
INDENT = "    "
NUMBERS_IN_A_TEXT = 2000  # a text in a class file has 64 kB at most


class Names:
    """Hands out Java identifiers that are all different, and as like the wanted ones as can be."""

    def __init__(self, taken: Iterable[str] = (), fold_case: bool = False) -> None:
        """`fold_case` is for classes, since some file systems cannot tell `Wave` from `wave`."""
        self._key = str.lower if fold_case else str
        self._taken = set(map(self._key, taken))

    def new(self, *wishes: str) -> str:
        """The first of `wishes` that is free, or else the last with a number."""
        options = [identifier(wish) for wish in wishes]
        options += [f"{options[-1].rstrip('_')}_{number}" for number in range(2, len(self._taken) + 3)]
        name = next(option for option in options if self._key(option) not in self._taken)
        self._taken.add(self._key(name))
        return name


def identifier(name: str) -> str:
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = re.sub(r"[^0-9A-Za-z_]", lambda odd: "_" if odd[0].isascii() else f"u{ord(odd[0]):04x}", unaccented)
    plain = plain if re.match("[A-Za-z_]", plain) else f"_{plain}"
    return f"{plain}_" if plain in KEYWORDS else plain


def class_name(name: str) -> str:
    """`my_task` as `MyTask`."""
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", name)) or "Unnamed"


def fits_int(value: int) -> bool:
    return -(2**31) <= value < 2**31


def literal(value: bool | int | float | str) -> str:
    if isinstance(value, bool | str):
        return json.dumps(value)  # Java reads JSON's escapes the same way
    if isinstance(value, int):
        return str(value) if fits_int(value) else f"{value}L"
    if math.isfinite(value):
        return repr(float(value))
    return "Double.NaN" if math.isnan(value) else f"Double.{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY"


def filled(array: str, numbers: tuple[Any, ...]) -> str:
    """The Java that puts these numbers, which may be nested, in `array`, and gives that."""
    words = [repr(number + 0).replace("inf", "Infinity").replace("nan", "NaN") for number in _flat(numbers)]
    lines = (" ".join(words[start : start + NUMBERS_IN_A_TEXT]) for start in range(0, len(words), NUMBERS_IN_A_TEXT))
    return f"Py.fill({array}, {', '.join(map(literal, lines))})"


def _flat(numbers: Any) -> list[Any]:
    return [number for item in numbers for number in _flat(item)] if isinstance(numbers, tuple) else [numbers]


def comment(text: str) -> list[str]:
    # Java decodes \u even inside a comment, where it could spell the comment's end.
    lines = text.replace("\\u", "&#92;u").replace("*/", "*&#47;").strip().splitlines()
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *(f" * {line}".rstrip() for line in lines), " */"]


def source_file(package: str, lines: Iterable[str]) -> str:
    """The text of a file that holds these lines in this package."""
    return "\n".join([f"package {package};", "", *lines, ""])


def braced(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(line and INDENT + line for line in body), "}"]


def paragraphs(parts: Iterable[list[str]]) -> list[str]:
    """The parts that are not empty, with a blank line between them."""
    return [line for part in parts if part for line in ("", *part)][1:]
