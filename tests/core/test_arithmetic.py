"""The compiled matrix product, beside NumPy's."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from qarena.compiler.kernels import library_kernel
from qarena.core.arithmetic import PANEL_ROWS, PANEL_SIZE, add_product
from qarena.core.links import call
from qarena.core.records import Buffer, Record, Single, as_array


class Factor(Record):
    numbers: Buffer[Single]
    rows: int
    columns: int
    row_stride: int
    column_stride: int


class Result(Record):
    numbers: Buffer[Single]
    panel: Buffer[Single]


def multiply(left, right, result):
    add_product(
        as_array(result.numbers),
        as_array(left.numbers),
        (left.row_stride, left.column_stride),
        as_array(right.numbers),
        (right.row_stride, right.column_stride),
        (left.rows, left.columns, right.columns),
        as_array(result.panel),
    )


def factor(matrix, order):
    rows, columns = matrix.shape
    strides = {"row_stride": columns, "column_stride": 1} if order == "C" else {"row_stride": 1, "column_stride": rows}
    return Factor(numbers=Buffer[Single](matrix.flatten(order)), rows=rows, columns=columns, **strides)


orders = st.sampled_from("CF")


@given(st.integers(0, 20), st.integers(1, 2 * PANEL_ROWS + 9), st.integers(1, 70), orders, orders)
def test_a_product_of_any_shape_is_added_and_nothing_beyond_it_changes(rows, inner, columns, left_order, right_order):
    rng = np.random.default_rng(0)  # whole numbers, so that the order of a sum cannot matter
    left, right, out = (np.float32(rng.integers(-9, 9, size)) for size in ((rows, inner), (inner, columns), 2000))
    expected = out + np.pad((left @ right).ravel(), (0, len(out) - rows * columns))
    for run in (multiply, lambda *records: call(library_kernel(multiply).bind(*records))):
        result = Result(numbers=Buffer[Single](out.copy()), panel=Buffer[Single].of(PANEL_SIZE))
        run(factor(left, left_order), factor(right, right_order), result)
        assert np.array_equal(as_array(result.numbers), expected)
