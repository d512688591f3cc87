"""Links join separately compiled functions at run time.

A link is a function with its records bound to it, like `functools.partial`. Compiled code and Python both run it
with `call`. So each game, task and learner is compiled once, however they are combined.
"""

import ctypes
import functools
from typing import Any

from qarena.core.records import Buffer, Record, fields

MAX_RECORDS = 4


class Link(ctypes.Structure):
    _fields_ = (
        ("code", ctypes.c_void_p),
        ("records", ctypes.c_void_p * MAX_RECORDS),
        ("run", ctypes.py_object),
        ("bound", ctypes.py_object),  # the function and its records, which an export follows
    )


def call(link: Link) -> None:
    link.run()


@functools.cache
def is_plain(kind: Any) -> bool:
    """Whether this ctypes type is only numbers, with no buffer or link anywhere in it."""
    if issubclass(kind, ctypes.Array):
        return is_plain(kind._type_)
    return (
        all(map(is_plain, fields(kind).values())) if issubclass(kind, Record) else not issubclass(kind, Buffer | Link)
    )
