"""Seeds, damage and limits for fuzzing. QARENA_FUZZ=50 runs fifty times as many inputs, the usual ones first."""

import contextlib
import math
import os
import signal
import sys
from random import Random

import psutil

from qarena.errors import InputError

SCALE = int(os.environ.get("QARENA_FUZZ", "1"))
MEMORY_CAP = 512 * 2**20
CPU_CAP = 10
"""In seconds. Inputs take milliseconds, so only one that hangs comes near it."""

SCRAPS = (
    *(bytes([mark]) for mark in b"\0\t\n\r\x0c\x1f \"#'(),-.0:;=[\\]e{|}\xff"),
    *(b"", b"9" * 30, b"9" * 5000, b"1e999", b"nan", b"[" * 2000, b".a" * 2000, b"\\u12", b"\\u0000", b"\n\n"),
    *(text.encode() for text in ("é", "\N{NO-BREAK SPACE}", "\N{LINE SEPARATOR}", "\N{ARABIC-INDIC DIGIT ONE}")),
)
ODD_VALUES = (
    *(None, True, "", "x", "a\nb", "\0", "x" * 5000, [], [[]], [1], ["x"], {}, {"x": 1}),
    *(-1, 0, 1, 2, 0.5, 10**4, 10**9, 2**63, 10**400, 1e300, math.inf, math.nan),
)


class Hang(BaseException):
    """Not an Exception, so that no reader can catch it."""


def dice(count):
    """A seeded generator for each input. Pytest shows the last seed when a test fails."""
    for seed in range(count * SCALE):
        print("seed", seed)
        yield Random(seed)


def mangled(content, draws):
    """`content` with up to three stretches replaced, repeated or cut off."""
    for _ in range(draws.choice([1, 1, 2, 3])):
        start = draws.randint(0, len(content))
        end = start + draws.choice([0, 0, 1, 1, 2, 8, 40])
        middle = draws.choice([draws.choice(SCRAPS), draws.choice(SCRAPS), draws.randbytes(1), content[start:end] * 2])
        content = content[:start] + middle + (b"" if draws.random() < 0.05 else content[end:])
    return content


def alter(tree, draws):
    """Replace or remove one value somewhere in nested lists and dictionaries."""
    key = draws.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if isinstance(tree[key], dict | list) and tree[key] and draws.random() < 0.9:
        alter(tree[key], draws)
    elif draws.random() < 0.1:
        del tree[key]
    else:
        tree[key] = draws.choice(ODD_VALUES)
    return tree


@contextlib.contextmanager
def capped(memory=MEMORY_CAP, seconds=CPU_CAP):
    """Raise MemoryError if the process grows by more than `memory`, and Hang if it works for too long."""
    if sys.platform != "linux":  # macOS does not enforce this limit, and Windows has neither
        yield
        return
    import resource

    def hang(*_):
        raise Hang

    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + memory, limits[1]))
    handler = signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def read_or_refused(read, *arguments, naming=""):
    """What `read(*arguments)` gives within the caps, or None if it refuses in one line that holds `naming`."""
    try:
        with capped():
            return read(*arguments)
    except InputError as error:
        message = str(error)
        assert not isinstance(error.__context__, MemoryError)
        assert naming in message
        assert "\n" not in message
        return None
