"""The errors that users are meant to read. The command prints them without a traceback."""

import contextlib
import difflib
import itertools
from collections.abc import Iterable, Iterator

MOST_LISTED = 40
LONGEST_SHOWN = 200
DIVERGED = "Training has diverged"
"""A learner whose values grow without bound stops with these words. Compiled code can raise nothing but a text."""


class QarenaError(Exception):
    """This is the base class of the errors that users are meant to read. They are no fault of qarena's own code."""


class InputError(QarenaError, ValueError):
    """A name, setting or file cannot be used. The message says which, where and why."""


class CodeError(InputError):
    """There is a mistake in a robot's Python. The message starts with its file and line."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the work, after what was done had been saved. The message says how to go on."""


def has_diverged(error: QarenaError) -> bool:
    """Return whether this error says that the settings made training diverge, which a sweep takes as a result."""
    return DIVERGED in str(error)


@contextlib.contextmanager
def explaining_files() -> Iterator[None]:
    """Turn the system's refusals into errors for users. Merely asking whether a path exists can raise one."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise QarenaError(f"{error.strerror or error}.") from error
        raise InputError(f"{_shortened(str(error.filename))}: {error.strerror}.") from error
    except ValueError as error:
        if isinstance(error, QarenaError) or "embedded null" not in str(error):
            raise
        raise InputError(r"A path holds the character \0, which none can. Write / between its folders.") from error


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_SHOWN else f"{name[:LONGEST_SHOWN]}..."


def most_similar(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the one of `known` that `name` may be a misspelling of, whatever the case of its letters."""
    spelling = {option.lower(): option for option in known}
    return next((spelling[near] for near in difflib.get_close_matches(name.lower(), spelling, 1, cutoff)), None)


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    spelling = {option.lower(): option for option in known}
    # A shared start, such as "learner.", would make every name in that section look near.
    section = name.lower()[: name.rfind(".") + 1]
    inside = {key.removeprefix(section): option for key, option in spelling.items() if key.startswith(section)}
    spelling, wanted = (inside, name[len(section) :]) if len(inside) > 1 else (spelling, name)
    nearest = most_similar(wanted, spelling)
    listed = ", ".join(itertools.islice(spelling.values(), MOST_LISTED)) + (
        ", ..." if len(spelling) > MOST_LISTED else ""
    )
    hint = f"Did you mean {spelling[nearest]!r}?" if nearest else f"Choose from: {listed.removesuffix('.')}."
    return InputError(f"Unknown {kind} {_shortened(name)!r}. {hint}")
