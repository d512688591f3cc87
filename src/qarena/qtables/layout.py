"""Work out which columns are indices, values and visits, and put each row into its cell."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.qtables.cuts import ROBOCODE_QUOTA, is_at_quota
from qarena.qtables.headings import Expected, check_headings, spelling
from qarena.qtables.rows import Column, Rows
from qarena.qtables.table import COUNT_NAMES, VALUE_NAMES, VISITS_NAMES, Shape, TableFile, check_shape, shape_of_flat


def table_from(
    rows: Rows,
    shape: Shape | None,
    assumed_shape: Shape | None,
    expected: Expected,
) -> TableFile:
    """Return the table that `rows` spell out."""
    if len(rows.columns) == 1:
        return TableFile(_flat(rows, shape, assumed_shape))
    if rows.counts and rows.counts[0] != len(rows.columns[0]):
        raise InputError(
            f"Found {len(rows.columns[0]):,} rows and expected {rows.counts[0]:,}, as the file's start says."
        )
    if shape and _is_by_state(rows, shape):
        return TableFile(_by_state(rows, shape, expected))
    value, visits = _roles(rows, shape)
    index_columns = [column for column in range(len(rows.columns)) if column not in (value, visits)]
    if rows.names:
        index_columns = _in_order(index_columns, rows.names, expected.features)
    indices = [_whole(rows, column, "an index") for column in index_columns]
    names = tuple(rows.names[column] for column in index_columns) if rows.names else None
    if rows.names and names:
        exported = rows.names[-3:] == ["action", "value", "visits"]
        check_headings("features", names[:-1], expected.features, expected.unused, exported)
    if not indices:
        raise InputError("The rows have values and visits but no indices. Put the indices first.")
    if len(indices) == 1:
        indices, names = _digits(indices[0], shape), None
    counted = None if visits is None else _whole(rows, visits, "a number of visits")

    is_shape_given = shape is not None
    shape, cells = _cells(rows, indices, shape)
    if not is_shape_given:
        _check_no_level_missing(rows, shape, assumed_shape)
    if len(cells) < math.prod(shape):
        _check_only_unvisited_missing(rows, cells, counted, shape)
    values = np.zeros(shape)
    values.reshape(-1)[cells] = rows.columns[value]
    if counted is None:
        return TableFile(values, None, names)
    all_visits = np.zeros(shape, np.int64)
    all_visits.reshape(-1)[cells] = counted
    return TableFile(values, all_visits, names)


def _flat(rows: Rows, shape: Shape | None, assumed_shape: Shape | None) -> NDArray[np.float64]:
    """Read values in C order, perhaps after the number of rows, and then that of the values in each or of the axes."""
    values, counts = rows.columns[0], rows.counts
    expected, below = math.prod(shape or assumed_shape or (0,)), len(values) - len(counts)
    if counts and {counts[0], math.prod(counts)} & {below, expected}:
        values = values[len(counts) :]
    return values.astype(np.float64, copy=False).reshape(shape_of_flat(len(values), shape, assumed_shape))


def _is_by_state(rows: Rows, shape: Shape) -> bool:
    """Say whether a row has a value for each action, alone or after the state's indices."""
    if (VALUE_NAMES | VISITS_NAMES | {"action"}).intersection(map(str.lower, rows.names or ())):
        return False
    with_fractions = sum(not _is_whole(column) for column in rows.columns)
    return with_fractions > 1 and len(rows.columns) - shape[-1] in (0, len(shape) - 1)


def _by_state(rows: Rows, shape: Shape, expected: Expected) -> NDArray[np.float64]:
    named = {spelling(name): column for column, name in enumerate(rows.names or ())}
    actions = [named[spelling(name)] for name in expected.actions if spelling(name) in named]
    if len(set(actions)) != shape[-1]:
        actions = list(range(len(rows.columns) - shape[-1], len(rows.columns)))
    if rows.names:
        check_headings("actions", [rows.names[column] for column in actions], expected.actions, expected.unused)
    values = np.column_stack([rows.columns[column] for column in actions]).astype(np.float64, copy=False)
    columns = [column for column in range(len(rows.columns)) if column not in actions]
    if not columns:
        return values.reshape(shape_of_flat(values.size, shape, None))
    if rows.names:
        columns = _in_order([*columns, actions[0]], rows.names, expected.features)[:-1]
        check_headings("features", [rows.names[column] for column in columns], expected.features, expected.unused)
    _, states = _cells(rows, [_whole(rows, column, "an index") for column in columns], shape[:-1])
    if len(states) < math.prod(shape[:-1]):
        _check_only_unvisited_missing(rows, states, None, shape[:-1])
    table = np.zeros(shape)
    table.reshape(-1, shape[-1])[states] = values
    return table


def _roles(rows: Rows, shape: Shape | None) -> tuple[int, int | None]:
    """Find the columns of the values and the visits: by name, else by the fractions, else by the axes."""
    names = [name.lower() for name in rows.names or ()]
    if named := [column for column, name in enumerate(names) if name in VALUE_NAMES]:
        value = named[-1]
        visits = [
            column
            for column, name in enumerate(names)
            if name in VISITS_NAMES or (name in COUNT_NAMES and column > value)
        ]
        # One column after the value may hold the visits under some other name, unless it has to be an index.
        ends_with_index = names[-1] == "action" or len(shape or ()) == len(names) - 1
        if visits or value != len(names) - 2 or ends_with_index:
            return value, visits[-1] if visits else None

    last = len(rows.columns) - 1
    axes = rows.counts[1] if len(rows.counts) == 2 else len(shape) if shape else None
    if last in (1, axes) and all(map(_is_whole, rows.columns[:last])):
        return last, None
    if rows.may_be_split and not names:
        raise InputError(
            "No number has a decimal point, so a comma may part two fields or mark a decimal. "
            "Add a header that names the columns, with 'value' among them, or part the fields by semicolons."
        )
    if not _is_whole(rows.columns[last - 1]):
        return last - 1, last
    if not _is_whole(rows.columns[last]):
        return last, None
    if last - 1 == axes:
        return last - 1, last
    raise InputError(
        "Every number is whole, so the last column may hold values or visits. "
        "Give the table's shape, or add a header that names the columns, with 'value' among them."
    )


def _in_order(columns: list[int], names: list[str], state_names: Sequence[str]) -> list[int]:
    """The action is the last axis wherever its column has been moved, and the state's go by name if all are known."""
    named = {column: spelling(names[column]) for column in columns}
    ordered = sorted(columns, key=lambda column: named[column] == "action")
    state, order = ordered[:-1], list(map(spelling, state_names))
    if sorted(named[column] for column in state) == sorted(order):
        ordered[:-1] = sorted(state, key=lambda column: order.index(named[column]))
    return ordered


def _is_whole(column: Column) -> bool:
    return bool(column.dtype.kind == "u")


def _whole(rows: Rows, column: int, meaning: str) -> Column:
    numbers = rows.columns[column]
    if not _is_whole(numbers):
        row = int(np.argmax(np.signbit(numbers) | (numbers % 1 != 0) | (numbers >= 2**53)))
        raise InputError(
            f"Line {rows.line_of(row):,} has {numbers[row]:g} in column {column + 1}, where {meaning} "
            "should be: a whole number, 0 or more."
        )
    return numbers


def _digits(keys: Column, shape: Shape | None) -> list[Column]:
    """Return indices from keys such as 35241, which have a digit for each axis."""
    length = max(len(str(keys.max())), len(shape or ()))
    digits = []
    for _ in range(length):
        keys, digit = np.divmod(keys, 10)
        digits.append(digit.astype(np.uint8))
    return digits[::-1]


def _cells(rows: Rows, indices: list[Column], shape: Shape | None) -> tuple[Shape, NDArray[np.int64]]:
    """Return the table's shape, and each row's place in it in C order."""
    highest = [int(index.max()) for index in indices]
    has_zero = any(index.min() == 0 for index in indices)
    given = shape is not None
    if shape is None:
        first = 0 if has_zero else 1
        shape = tuple(high + 1 - first for high in highest)
        check_shape(shape)
    elif len(indices) != len(shape):
        raise InputError(f"The rows have {len(indices)} indices, but the shape {shape} has {len(shape)} axes.")
    elif has_zero:
        first = 0
    elif any(high >= size for high, size in zip(highest, shape, strict=True)):
        first = 1
    else:
        raise InputError(
            f"No index is 0 and none reaches its size in {shape}, so they may count from 0 or from 1. "
            "Add a row for the table's first cell."
        )

    cells = np.zeros(len(indices[0]), np.int64)
    for axis, (index, size) in enumerate(zip(indices, shape, strict=True)):
        if highest[axis] - first >= size:
            raise InputError(
                f"Line {rows.line_of(int(index.argmax())):,} has {highest[axis]} as index {axis + 1}, which "
                f"runs from {first} to {size - 1 + first} in the shape {shape}."
            )
        cells *= size
        np.add(cells, index, out=cells, casting="unsafe")
        cells -= first

    listed = np.zeros(math.prod(shape), np.bool_)
    listed[cells] = True
    if np.count_nonzero(listed) < len(cells):
        earlier, later = np.flatnonzero(cells == np.bincount(cells).argmax())[:2]
        raise InputError(f"Lines {rows.line_of(earlier):,} and {rows.line_of(later):,} give the same cell.")
    if not given and len(cells) < len(listed):
        raise InputError(
            f"Found {len(cells):,} of the {len(listed):,} cells of the shape {shape} that the indices "
            "suggest. The file is cut short, or it lists only visited cells: then give the table's shape."
        )
    return shape, cells


def _check_no_level_missing(rows: Rows, shape: Shape, assumed_shape: Shape | None) -> None:
    """Without its last levels of the first axis, a table still has every cell of a smaller shape."""
    is_part_of_assumed = assumed_shape and shape[1:] == assumed_shape[1:] and shape[0] < assumed_shape[0]
    if not rows.counts and (is_part_of_assumed or is_at_quota(rows.path)):
        raise InputError(
            f"The indices suggest the shape {shape}, but the file may be cut short. If it is whole, give that shape."
        )


def _check_only_unvisited_missing(rows: Rows, cells: NDArray[np.int64], visits: Column | None, shape: Shape) -> None:
    """A file may leave out the cells that were never visited, but a full table must not have lost rows."""
    found = f"Found {len(cells):,} rows and expected {math.prod(shape):,}, for the shape {shape}"
    if cells.max() == len(cells) - 1:
        raise InputError(f"{found}. They are the table's first cells, so the file is cut short.")
    if is_at_quota(rows.path) and not rows.counts:
        raise InputError(
            f"{found}. The file ends at Robocode's limit of {ROBOCODE_QUOTA:,} bytes, so it is probably cut short. "
            "If it is whole, put the number of its rows on a line above them."
        )
    if visits is not None:
        states = cells // shape[-1]
        if not np.isin(states[visits == 0], states[visits > 0]).all():
            raise InputError(
                f"{found}. The file lists states that were never visited, so it is a full table: "
                "it has lost rows, or it has another shape."
            )
