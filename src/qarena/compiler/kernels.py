"""Making links: a function is compiled once, and then bound to any records of the same types."""

import ctypes
import functools
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from qarena.compiler import cache, loader, trial
from qarena.core.links import MAX_RECORDS, Link
from qarena.core.primitives import fail
from qarena.core.records import Record, address_of
from qarena.errors import QarenaError

RAISED = 101
"""The status with which an interpreted function returns when it has raised."""

# Numba's calling convention: places for the result and for an error, the arguments, and a status back.
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * (2 + MAX_RECORDS))
_thread = threading.local()


class Kernel:
    """A function of up to four records, compiled when first bound. Keep one to bind it many times cheaply.

    The function returns nothing and may call any plain function. With `interpreted` it stays Python, also
    when compiled code calls it, so that a debugger can stop in it. With `checked`, as for every task, users' code
    must pass the checker before it is compiled, so that whatever trains can be exported.
    """

    def __init__(self, function: Callable[..., None], interpreted: bool = False, checked: bool = False) -> None:
        self.function, self.interpreted, self.checked = function, interpreted, checked
        self._addresses: dict[tuple[type, ...], int] = {}

    def bind(self, *records: Record) -> Link:
        if self.interpreted:
            link = _interpreted(functools.partial(self.function, *records))
        else:
            kinds = tuple(map(type, records))
            if kinds not in self._addresses:
                self._addresses[kinds] = cache.address(self.function, kinds, self.checked, _check_toolchain)
            link = _compiled(self._addresses[kinds], records)
        link.bound = (self.function, records)
        return link

    def compiling_aside(self, *records: Record) -> AbstractContextManager[None]:
        """While this is open, another core prepares a library function for binding to these records."""
        kinds = tuple(map(type, records))
        return nullcontext() if kinds in self._addresses else cache.compiling_aside(self.function, kinds)


@functools.cache
def library_kernel(function: Callable[..., None]) -> Kernel:
    """The one kernel of a function of qarena's own, which unlike a user's cannot change while Python runs."""
    return Kernel(function)


def bind(function: Callable[..., None], *records: Record) -> Link:
    """Compile `function` for these records and bind them to it."""
    return Kernel(function).bind(*records)


@functools.cache
def _check_toolchain() -> None:
    """Compile and run a small trial first, so that tools that do not work are not taken for a mistake in a task."""
    try:
        trial.run(lambda function, record: _compiled(cache.address(function, [type(record)]), (record,)))
    except Exception as error:
        raise QarenaError(
            f"Code cannot be compiled with {cache.versions()}. Install qarena again in a new virtual environment, "
            f"so that pip picks versions that work together. The cause was {type(error).__name__}: {error}"
        ) from error


def _compiled(code: int, records: tuple[Record, ...]) -> Link:
    addresses = (*map(address_of, records), *[0] * (MAX_RECORDS - len(records)))
    result, error = ctypes.c_void_p(), ctypes.c_void_p()
    arguments = map(ctypes.c_void_p, (address_of(result), address_of(error), *addresses))
    enter = functools.partial(_Entry(code), *arguments)

    def run(_alive: Any = (result, records)) -> None:
        if status := enter():
            _raise(status, error.value or 0)

    return Link(code, addresses, run)


def _interpreted(function: Callable[[], None]) -> Link:
    def enter(*_: Any) -> int:
        try:
            function()
        except BaseException as error:  # it cannot unwind through compiled code, so it is raised again outside
            _thread.error = error
            return RAISED
        return 0

    entry = _Entry(enter)

    def run(_alive: Any = entry) -> None:
        function()

    return Link(ctypes.cast(entry, ctypes.c_void_p), (), run)


def _raise(status: int, error: int) -> None:
    if status == RAISED:
        raise _thread.error
    if status == loader.FAILED:
        failure = loader.Failure.from_address(error)
        fail(failure.message, failure.first, failure.second)
    raise QarenaError("Compiled code raised an exception. Run with --debug to see where.")
