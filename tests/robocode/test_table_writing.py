import csv
import io
import random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from systems.marks import not_on_windows

from qarena.errors import InputError
from qarena.files.spreadsheet import plain_text, spreadsheet_text
from qarena.qtables import read_table, write_table

SHAPES = arrays.array_shapes(min_dims=2, max_dims=4, max_side=3)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0.0, 1.0, 2.0, 3.0, 1.234])
NAMES = ("=1+1", "distance, far; near", "value", "'acción")


@settings(derandomize=True, deadline=None, max_examples=150)
@example(values=np.full((2, 2), 2.0), counted=False)
@given(values=arrays.arrays(np.float64, SHAPES, elements=NUMBERS), counted=st.booleans())
def test_a_table_reads_back_bit_for_bit(tmp_path_factory, values, counted):
    folder = tmp_path_factory.getbasetemp()
    visits = np.arange(values.size).reshape(values.shape) ** 5 if counted else None
    write_table(folder / "table.csv", values, visits, NAMES[: values.ndim])
    write_table(folder / "table.dat", values)

    table = read_table(folder / "table.csv")
    assert (table.values.shape, table.values.tobytes()) == (values.shape, values.tobytes())
    assert np.array_equal(table.visits, visits)
    assert table.names == NAMES[: values.ndim]
    assert read_table(folder / "table.dat", values.shape).values.tobytes() == values.tobytes()


def test_the_csv_has_a_header_and_a_row_for_each_cell_in_c_order(tmp_path):
    write_table(tmp_path / "t.csv", np.array([[0.5, -1e-7], [0, 2]]), np.array([[3, 1], [0, 9]]))
    assert (tmp_path / "t.csv").read_text() == (
        "state_0,action,value,visits\n0,0,0.5,3\n0,1,-1e-7,1\n1,0,0,0\n1,1,2,9\n"
    )


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (";", "."), ("\t", ","), (",", ",")])
def test_the_csv_reads_back_after_a_spreadsheet_has_saved_it(tmp_path, separator, mark, quoting):
    generator = np.random.default_rng(1)
    visits = generator.integers(0, 3, (2, 3, 2, 4)) * 700
    values = generator.normal(size=visits.shape) * visits * 1e-7
    path = tmp_path / "table.csv"
    write_table(path, values, visits, NAMES)

    header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8")))
    rows = [[cell.upper().replace(".", mark) for cell in row] for row in rows]
    rows += [[""] * 6] * 3
    random.Random(1).shuffle(rows)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        title = ["Run 3, 2026", *[""] * 5]
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([title, [], header, *rows])

    table = read_table(path)
    assert np.array_equal(table.values, values)
    assert np.array_equal(table.visits, visits)
    assert table.names == NAMES


@pytest.mark.parametrize("text", ["=HYPERLINK(1)", "+1", "-x", "@sum", " \t=1", "'quoted"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert spreadsheet_text(text) == "'" + text
    assert plain_text(spreadsheet_text(text)) == text


def test_ordinary_text_is_left_alone():
    assert spreadsheet_text("wall-distance") == "wall-distance"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(IndexError):
        write_table(path, np.zeros((2, 2)), visits=np.zeros((1, 2), int))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("table.csv", "old")]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("t.xlsx", 0.0, r"\.csv or \.dat"),
        ("t.csv", np.nan, "not finite"),
        pytest.param("t" * 300 + ".csv", 0.0, "too long", marks=not_on_windows),
    ],
    ids=["kind", "value", "name"],
)
def test_what_cannot_be_written_is_refused(tmp_path, name, value, cause):
    with pytest.raises(InputError, match=cause):
        write_table(tmp_path / name, np.full((2, 2), value))
