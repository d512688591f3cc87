"""Timing whole processes, with their peak memory, and holding figures to targets."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import time
from typing import NamedTuple

PYTHON = shlex.quote(sys.executable)
missed = []


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def rate(self, what="steps"):
        """A second of the loop's own time."""
        result = json.loads(self.printed)
        return result[what] / result["seconds"]


def timed(command, **environment):
    started = time.perf_counter()
    process = subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return Timed(time.perf_counter() - started, usage.ru_maxrss / 1024, printed)


def command(arguments, **environment):
    return timed(f"{PYTHON} -m qarena {arguments}", **environment)


def python(statement):
    return timed(f"{PYTHON} -c {shlex.quote(f'import qarena; {statement}')}")


@contextlib.contextmanager
def on_one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def best(measure):
    """The quickest of three, since noise only ever adds time."""
    return min(measure() for _ in range(3))


def show(label, result, loop=False):
    rate = f"{result.rate():>14,.0f} steps/s" if loop else ""
    print(f"  {label:<50}{result.seconds:>8.2f} s{result.megabytes:>8,.0f} MB{rate}", flush=True)
    return result


def target(label, value, least=0.0, most=float("inf")):
    wanted = f"at least {least:,.10g}" if least else f"at most {most:,.10g}"
    met = least <= value <= most
    print(f"  {'ok' if met else 'MISSED'}: {label} is {value:,.{2 * (value < 1000)}f}; the target is {wanted}")
    sys.stdout.flush()
    missed.extend([] if met else [label])
