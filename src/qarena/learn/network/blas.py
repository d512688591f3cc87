"""Matrix products for compiled code, by the BLAS that SciPy ships. Robots that are exported cannot use them."""

import ctypes
import functools
from typing import Any

from qarena.core.links import Link, call_fortran

PLAIN, TRANSPOSED = ord("N"), ord("T")


@functools.cache
def sgemm() -> Link:
    """Return the routine that `add_product` needs. From now on BLAS uses one thread, so that results repeat."""
    import threadpoolctl
    from scipy.linalg import cython_blas

    threadpoolctl.threadpool_limits(1, "blas")
    capsule, python = cython_blas.__pyx_capi__["sgemm"], ctypes.pythonapi
    name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", python))
    pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_GetPointer", python))
    return Link(pointer(capsule, name(capsule)))


def add_product(
    routine: Link, out: Any, left: Any, left_form: int, right: Any, right_form: int, shape: tuple[int, int, int]
) -> None:
    """Add left @ right to `out`, for flat float32 arrays that hold their matrices row by row.

    Each form is PLAIN or TRANSPOSED, and `shape` is (rows, inner length, columns) of the product.
    """
    rows, inner, columns = shape
    left_step = inner if left_form == PLAIN else rows
    right_step = columns if right_form == PLAIN else inner
    # Fortran reads each matrix as its transpose, so the two factors change places.
    call_fortran(
        routine,
        (right_form, left_form, columns, rows, inner, 1.0, right, right_step, left, left_step, 1.0, out, columns),
    )
