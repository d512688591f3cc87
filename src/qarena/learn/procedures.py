"""Procedures: the form in which a learner hands out its code."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from qarena.compiler.kernels import Kernel, library_kernel
from qarena.core.links import Link
from qarena.core.records import Record
from qarena.learn.crew import chores_of, run_in_order


class Procedure(NamedTuple):
    """A procedure is a function with up to four records: all that it takes to run it compiled, or to export it."""

    function: Callable[..., None]
    records: tuple[Record, ...]
    inner: "Procedure | None" = None
    """The procedure that it calls through a link."""
    to_debug: Callable[[], Callable[..., None]] | None = None
    """If the function calls a user's code, this gives the same function for running as ordinary Python."""

    def all_records(self) -> tuple[Record, ...]:
        """Return its records, and those of the procedure that it calls."""
        return self.records + (self.inner.all_records() if self.inner else ())

    def link(self, debug: bool = False) -> Link:
        """Compile the function, and bind it to the records. With `debug`, a user's code stays uncompiled."""
        if self.to_debug is None:
            return library_kernel(self.function).bind(*self.records)
        kernel = Kernel(self.to_debug(), interpreted=True) if debug else _users_kernel(self.function)
        return kernel.bind(*self.records)


@functools.lru_cache(maxsize=64)
def _users_kernel(function: Callable[..., None]) -> Kernel:
    return Kernel(function, checked=True)


def calling(procedures: Sequence[Procedure], function: Callable[..., None], *records: Record) -> Procedure:
    """Return a procedure that calls several others through links, and so counts their records among its own."""
    theirs = tuple(record for procedure in procedures for record in procedure.all_records())
    return Procedure(function, records, inner=Procedure(function, theirs))


def one_by_one(procedures: Sequence[Procedure]) -> Procedure:
    """Return a procedure that runs these in their order."""
    return calling(procedures, run_in_order, chores_of([procedure.link() for procedure in procedures]))
