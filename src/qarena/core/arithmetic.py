"""Arithmetic whose compiled form uses the processor's vector instructions, which plain loops cannot reach."""

import numpy as np
from numpy.typing import NDArray

PANEL_ROWS = 128
WIDEST_PANEL = 32
PANEL_SIZE = (PANEL_ROWS + 1) * WIDEST_PANEL
"""The float32 numbers of scratch memory that a matrix product needs. The spare row lets it align the rest."""


def add_in_any_order(total: float, term: float) -> float:
    """Return total + term. A compiled loop may regroup such sums, in the same way on one kind of processor."""
    return total + term


def add_product(
    out: NDArray[np.float32],
    left: NDArray[np.float32],
    left_strides: tuple[int, int],
    right: NDArray[np.float32],
    right_strides: tuple[int, int],
    shape: tuple[int, int, int],
    panel: NDArray[np.float32],
) -> None:
    """Add left @ right to `out`, which holds its matrix row by row. All three are flat arrays.

    `shape` is (rows, inner length, columns) of the product. Strides say how far apart the neighbouring rows and
    columns of a factor lie, so swapping them transposes it. `panel` is scratch memory of `PANEL_SIZE`.
    """
    rows, inner, columns = shape

    def matrix(flat: NDArray[np.float32], size: tuple[int, int], strides: tuple[int, int]) -> NDArray[np.float32]:
        return np.lib.stride_tricks.as_strided(flat, size, [stride * flat.itemsize for stride in strides])

    product = matrix(left, (rows, inner), left_strides) @ matrix(right, (inner, columns), right_strides)
    out[: rows * columns] += product.ravel()
