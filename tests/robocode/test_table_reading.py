import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas
import pytest

from qarena import qtables as tables
from qarena.errors import InputError
from qarena.qtables import Expected, read_table

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
CLASSIC = (4, 20, 4, 2, 2, 6)
SQUARE = [[0.5, -1.25], [0.0, 2.0]]


@pytest.fixture
def read(tmp_path):
    def read_content(content, shape=None):
        path = tmp_path / "table.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, shape)

    return read_content


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "given", "shape", "non_zero", "total", "state", "values"),
    [
        (
            "movement.dat",
            False,
            CLASSIC,
            1842,
            -1894.329277,
            (1, 7, 2, 0, 1),
            [-0.3, 1e-4, -2.5e-5, 2.75, 0, -11.5],
        ),
        ("lut-flat-header.txt", True, (3, 3, 4, 5), 179, 34.66, (0, 0, 0), [0.4, -1.25, 2, -0.0, 0.07]),
        (
            "lut-digit-keys.txt",
            False,
            (8, 6, 4, 4, 4),
            1510,
            -6024.073376,
            (2, 4, 1, 3),
            [-1.5, 6.25, 7e-4, 0],
        ),
        (
            "lut-header-visits.txt",
            False,
            (3, 4, 3, 4, 5),
            720,
            323.25473,
            (2, 1, 0, 3),
            [0.125, -0.75, 0.99, 0.5, -2e-5],
        ),
        ("lut-tabs-sparse.txt", True, (3, 12, 2, 4), 109, -93.122275, (1, 10, 1), [-12.5, 0, 3e-4, 0]),
    ],
)
def test_users_tables_get_their_right_reading(name, given, shape, non_zero, total, state, values):
    table = read_table(INPUTS / name, shape if given else None, assumed_shape=CLASSIC)
    assert table.values.shape == shape
    assert np.count_nonzero(table.values) == non_zero
    assert table.values.sum() == pytest.approx(total, abs=1e-6)
    assert table.values[state].tolist() == values
    assert np.array_equal(read_table(INPUTS / name, shape).values, table.values)


def test_visits_and_names_are_read_where_a_file_has_them():
    _, visits, names, _ = read_table(INPUTS / "lut-header-visits.txt")
    assert (visits.sum(), (visits > 0).sum(), (visits >= 20).sum(), names) == (40_727, 420, 339, None)
    assert visits[2, 1, 0, 3].tolist() == [14, 220, 0, 61, 3]

    _, visits, names, _ = read_table(INPUTS / "lut-tabs-sparse.txt", (3, 12, 2, 4))
    assert (visits.sum(), visits[1, 10, 1].tolist()) == (5558, [40, 7, 2, 0])
    assert names == ("energy", "distance", "nearWall", "action")

    assert read_table(INPUTS / "lut-digit-keys.txt").visits is None


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("movement-cut.dat", r"Found 5,017 values and expected 7,680.* cut short"),
        ("lut-flat-header.txt", r"Found 180 values and expected 7,680, for the assumed shape"),
        (
            "lut-tabs-sparse.txt",
            r"Found 110 of the 264 cells of the shape \(3, 11, 2, 4\).* give the table's shape",
        ),
    ],
)
def test_a_table_is_never_padded_or_given_a_guessed_shape(name, cause):
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        read_table(INPUTS / name, assumed_shape=CLASSIC)


@pytest.mark.parametrize("name", ["movement.dat", "lut-flat-header.txt", "lut-digit-keys.txt", "lut-header-visits.txt"])
def test_a_full_table_cut_before_its_last_line_is_refused(read, name):
    content = (INPUTS / name).read_bytes()
    shape = (3, 3, 4, 5) if "flat" in name else read_table(INPUTS / name, assumed_shape=CLASSIC).values.shape
    last_line = content.rstrip().rindex(b"\n")
    for length in [*range(12), *range(12, last_line, last_line // 25), *range(last_line - 30, last_line)]:
        with pytest.raises(InputError):
            read(content[:length], shape)


@pytest.mark.parametrize("separator", ",;\t")
def test_the_row_numbers_that_pandas_writes_are_no_axis(read, separator):
    cells = pandas.DataFrame({"state": [0, 0, 1, 1], "action": [0, 1, 0, 1], "value": np.ravel(SQUARE)})
    assert read(cells.to_csv(sep=separator)).values.tolist() == SQUARE
    assert read(cells[["value"]].to_csv(sep=separator), (2, 2)).values.tolist() == SQUARE
    assert read(cells.set_index("state").rename_axis(None).to_csv(sep=separator)).values.tolist() == SQUARE


def test_decimal_commas_between_commas_are_read_when_the_indices_are_counted(read):
    original = INPUTS / "lut-header-visits.txt"
    table, expected = read(original.read_bytes().replace(b".", b",")), read_table(original)
    assert np.array_equal(table.values, expected.values)
    assert np.array_equal(table.visits, expected.visits)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("0,5\n-1,25\n0\n2\n", (2, 2)),
        ("2\n2\n.5\n\N{MINUS SIGN}1.25\n0\n2E0", (2, 2)),
        ("00 0,5\n01 -1,25\n10 0\n11 2\n", None),
        ("4\n11,0.5\n12,-1.25\n21,0\n22,2\n", None),
        ("1, 1, 0.5\n1, 2, -1.25\n2, 1, 0\n2, 2, 2\n", None),
        ("0|0|0.5\n0|1|-1.25\n1|0|0\n1|1|2\n", None),
        ("# s a q\n0.0 0.0 0.5\n0.0 1.0 -1.25\n1.0 0.0 0.0\n1.0 1.0 2.0\n", None),
        ("Visits,VALUE,s,a\n3,0.5,0,0\n1,-1.25,0,1\n0,0,1,0\n9,2,1,1\n", None),
        ("action,state,q\n0,0,0.5\n1,0,-1.25\n0,1,0\n1,1,2\n", None),
        ("action,state,q\n-,bin,points\n0,0,0.5\n1,0,-1.25\n0,1,0\n1,1,2\n", None),
        ("0\t0\t+0.5\N{NO-BREAK SPACE}\n  0   1 -1.25\n1 0 0.\n1 1 2e+0 \n", None),
        ("state,q,action\n0,0.5,0\n0,-1.25,1\n1,0,0\n1,2,1\n", None),
        ("0,0,0,50,3\n0,1,-1,25,1\n1,0,0,0\n1,1,2,00,9\n", (2, 2)),
        ("4\n0.5\n-1.25\n0\n2\n", (2, 2)),
        ("4\n2\n0.5\n-1.25\n0\n2\n", (2, 2)),
        ("0.5 -1.25\n0 2\n", (2, 2)),
        ("state,left,right\n1,0,2\n0,0.5,-1.25\n", (2, 2)),
        ("2 2 2\n1 1 0.5\n1 2 -1.25\n", (2, 2)),
        ("1 1 2 9\n0 0 0.5 3\n0 1 -1.25 1\n", (2, 2)),
    ],
)
def test_one_table_in_many_spellings(read, text, shape):
    assert read(text, shape).values.tolist() == SQUARE


@pytest.mark.parametrize(
    ("text", "shape", "cause"),
    [
        ("", None, "no line that starts with a number"),
        ("0.5\n1.5\n", None, "Found 2 values with no indices. Give the table's shape"),
        ("NaN\n0.5\n", (1, 2), "Line 1 has 'NaN' where a finite number"),
        ("s,a,value\n\n0,0,0.5\n0,1,1e999\n", None, "Line 4 has '1e999'"),
        ("0,0,0.5\n0,1,#NUM!\n", None, "Line 2 has '#NUM!'"),
        ("0,0,0.5,3\n0,1,,3\n", None, "Line 2 has 3 numbers where a row should have 4"),
        ("s,a,value,visits\n0,0,0,5,3\n0,1,1,5,3\n", None, "header names 4 columns, but the first row has 5"),
        ("s\ta\tq\tvisits\n0\t0\t\t3\n", (1, 1), "header names 4 columns, but the first row has 3"),
        ("O 0 0.5\n0 1 0.5\n1 1 0.5\n", (2, 2), "first row starts with 'O'"),
        ("0,0,0,5\n0,1,1,25\n", (1, 2), "a comma may part two fields or mark a decimal"),
        ("0;0;0,5;1.000\n0;1;1,5;3\n", None, "Some numbers have a point and some a comma"),
        ("0;0;1.250\n0;1;3\n", None, "1.234 could be decimals or thousands"),
        ('s,a,value,visits\n0,0,2,"1,000"\n0,1,3,5\n', None, "1,234 could be decimals or thousands"),
        ("0 0 5 3\n0 1 2 3\n", None, "the last column may hold values or visits"),
        ("0 0 0.5\n;;\n0 1 0.5\n0 0 1.5\n", None, "Lines 1 and 4 give the same cell"),
        ("0 0 0.5\n-1 1 0.5\n", None, "Line 2 has -1 in column 1, where an index should be"),
        (
            "s a value visits\n0 0 0.5 1\n0 1 0.5 2.5\n",
            None,
            "Line 3 has 2.5 in column 4, where a number of visits",
        ),
        ("0 0 0.5\n0 2 0.5\n", (2, 2), "Line 2 has 2 as index 2, which runs from 0 to 1"),
        ("0 0 0 0.5\n", (2, 2), "have 3 indices, but the shape (2, 2) has 2 axes"),
        ("1 1 0.5\n2 1 0.5\n", (3, 2), "may count from 0 or from 1"),
        ("3\n2\n0,0,0.5\n0,1,0.5\n", None, "Found 2 rows and expected 3"),
        ("1 1 0.0 0\n0 0 0.5 3\n", (2, 2), "it is a full table: it has lost rows"),
        ("0 0 0.5\n99999 99999 0.5\n", None, "10,000,000,000 cells, and the limit is 50,000,000"),
        ("0.5\n", (10**6, 10**6), "the limit is 50,000,000"),
        ("4\n1\n0.5\n-1.25\n0\n", (2, 2), "Found 3 values and expected 4"),
        ("4\n0.5\n-1.25\n0\n", (2, 2), "Found 3 values and expected 4"),
        ("0.5 -1.25\n", (2, 2), "Found 2 values and expected 4"),
        ("0 0.5 -1.25\n1 0 2\n", (3, 2), "the file is cut short"),
        ("0.5\n", (1,), "not the shape of a table"),
        ("0.5 " * 100, (10, 10), "Line 1 has 100 fields"),
        (b"\xac\xed\x00\x05ur", None, "serialised Java object"),
        ("0 0 0.5\n".encode("utf-16"), None, "Save it as CSV in UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_certain_is_refused_with_its_cause(read, text, shape, cause):
    with pytest.raises(InputError, match=r"table\.txt: .*" + re.escape(cause)):
        read(text, shape)


def test_columns_that_name_all_of_the_state_may_come_in_any_order(tmp_path):
    rows = [f"{action},{x + 2 * y + action / 2},{y},{x}" for x, y, action in np.ndindex(2, 3, 2)]
    (path := tmp_path / "table.csv").write_text("\n".join(["action,value,Y,X", *rows]))
    table = read_table(path, (2, 3, 2), expected=Expected(["x", "y"]))
    assert (table.names, table.values[1, 2, 1]) == (("X", "Y", "action"), 5.5)


def test_a_row_for_each_visited_state_may_have_its_columns_in_any_order(tmp_path):
    (path := tmp_path / "table.csv").write_text("y,x,left,right\n2,1,0.5,-1\n0,1,0,2.5\n")
    values = read_table(path, (2, 3, 2), expected=Expected(["x", "y"])).values
    assert values.tolist() == [[[0, 0]] * 3, [[0, 2.5], [0, 0], [0.5, -1]]]
    path.write_text("Right,y,left,x\n-1,2,0.5,1\n2.5,0,0,1\n")
    assert np.array_equal(read_table(path, (2, 3, 2), None, Expected(["x", "y"], ["left", "right"])).values, values)


def test_commas_may_part_the_indices_and_a_tab_the_value(read):
    assert read("0,0,0\t0.5\n0,0,1\t-1.25\n0,1,0\t0\n0,1,1\t2\n").values.tolist() == [SQUARE]


def test_a_mistake_deep_in_a_long_file_is_named_by_line(read):
    with pytest.raises(InputError, match="Line 60,002 has 'oops'"):
        read("My table\n" + "0.12345678901234567\n" * 60_000 + "oops\n")


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="at most 10 bytes"):
        read("0 0 0.5\n0 1 0.5\n")


def test_numpy_files_are_read_in_any_order_and_precision(read):
    counts = [[3, 1], [0, 9]]
    with pytest.warns(UserWarning, match="left out: 'alpha'"):
        table = read(saved(np.savez_compressed, Q=np.float32(SQUARE), counts=counts, alpha=0.1))
    assert (table.values.tolist(), table.visits.tolist()) == (SQUARE, counts)
    assert read(saved(np.save, np.asfortranarray(SQUARE))).values.tolist() == SQUARE
    assert read(saved(np.savez, np.ravel(SQUARE)), (2, 2)).values.tolist() == SQUARE
    assert read(saved(np.save, SQUARE), (2, 1, 2)).values.shape == (2, 1, 2)


def test_an_array_is_measured_before_it_is_made(read):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with pytest.raises(InputError, match="1,000,000,000,000 cells"):
        read(saved(np.lib.format.write_array_header_1_0, header))


def workbook(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.array([{"state": 1}])), "Pickled objects are never loaded"),
        (saved(np.save, SQUARE)[:-1], "damaged or cut short"),
        (saved(np.savez, SQUARE)[:-30], "damaged or cut short"),
        (saved(np.save, [[0, np.nan], [0, 0]]), r"value at \(0, 1\) is nan"),
        (saved(np.save, np.zeros((4, 1))), r"shape \(4, 1\), not \(2, 2\)"),
        (saved(np.savez, SQUARE, SQUARE), "among the arrays 'arr_0', 'arr_1'"),
        (saved(np.savez, values=SQUARE, visits=SQUARE), "visits must be whole"),
        (saved(workbook), "save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_numpy_file_that_is_no_table_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, (2, 2))


@pytest.mark.parametrize("name", ["update_counts", "N_sa", "numVisits"])
def test_counts_are_found_under_other_names_and_nothing_is_left_out_in_silence(read, name):
    with pytest.warns(UserWarning, match=r"table\.txt: these arrays are left out: 'episode_count', 'traces'"):
        table = read(saved(np.savez, Q=SQUARE, episode_count=40, traces=SQUARE, **{name: [[3, 1], [0, 9]]}))
    assert table.visits.sum() == 13
    with pytest.raises(InputError, match="among the arrays 'q', 'Q'"):
        read(saved(np.savez, q=SQUARE, Q=SQUARE))


@pytest.mark.parametrize(
    "text",
    [
        "s,a,value,notes\n0,0,0.5,\n0,1,-1.25,check this\n1,0,0\n1,1,2,3\n",
        "s,a,value,why\n0,0,0.5,near, so it fires\n0,1,-1.25,\n1,0,0,\n1,1,2,\n",
        'Comment;s;a;value\nv1.2, "old";0;0;0,5\n;0;1;-1,25\n"two\n5;5;5";1;0;0\n;1;1;2\n',
        "My table\ns\tlabel\ta\tq\n0\tnear\t0\t0.5\n0\tnear\t1\t-1.25\n1\tfar\t0\t0\n1\tfar\t1\t2\n",
        "s,a,value\n0,0,0.5\n0,1,-1.25,,odd\n1,0,0\n1,1,2\n",
        "s a q note\n0 0 0.5 seen 3 times\n0 1 -1.25\n1 0 0\n1 1 2\n",
        "s,left,right,remarks\n0,0.5,-1.25,good\n1,0,2,\n",
    ],
)
def test_a_column_of_notes_is_left_out(read, text):
    assert read(text, (2, 2)).values.tolist() == SQUARE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s,a,value,visits\n0,0,,3\n0,1,0.5,1\n1,0,0.5,1\n", "Line 2 has 3 numbers where a row should have 4"),
        ("s,a,value,visits\n0,0,0.5,\n0,1,0.5,\n1,0,0.5,1\n", "Line 2 has 3 numbers"),
        ("0,0,0.5,3,3\n0,1,0.5,1\n1,0,0.5,1\n", "Line 1 has 5 numbers"),
        ("s,a,value,visits\nO,1,0.5,3\n0,0,0.5,1\n1,1,0.5,1\n", "Line 2 has 'O'"),
        ('s,a,value,notes\n0,0,0.5,"a\nb"\n0,1,0.5,\n0,0,1.5,\n', "Lines 2 and 5 give the same cell"),
        ('s,a,value,notes\n0,0,0.5,"a\nb"\n0,1,,\n', "Line 4 has 2 numbers"),
        ('s,a,value,notes\n1,1,0.5,\n0,0,0.5,"a\n0,1,0.5,\n', "Line 3 has a quotation mark"),
        ("s,a,value,notes\n0,0,1,\n0,1,1,\n1,0,0,5,ok\n1,1,2,\n", "Line 4 has 'ok'"),
        ("s,t,a,value\n0,near,0,0.5\n0,far,0,1.5\n", r"Columns without numbers \(2\) were taken for notes"),
        ("0,0,0.5\n0,1,true\n", "Line 2 has 'true'"),
    ],
)
def test_the_faulty_line_is_the_one_that_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, (2, 2))


RECIPES = Expected(["energy", "near_wall"], ["ahead", "back"], ["enemy_energy", "left"])


def read_with_header(folder, header):
    rows = ["0,0,0,0.5,1", "0,0,1,1.5,1"] if "action," in header else ["0,0,0.5,1.5"]
    (path := folder / "table.csv").write_text("\n".join([header, *rows]))
    return read_table(path, (1, 1, 2), expected=RECIPES)


@pytest.mark.parametrize(
    "header",
    [
        "near_wall,bearing,action,q,n",
        "enemy_energy,near_wall,action,q,n",
        "wall,myEnergy,action,q,n",
        "heading,speed,action,value,visits",
        "energy,speed,ahead,back",
        "energy,near_wall,back,left",
        "energy,near_wall,ahead,fire",
    ],
)
def test_headings_that_contradict_the_recipe_are_refused(tmp_path, header):
    with pytest.raises(InputError, match=r"file's (features|actions) are '.*', and the recipe's are '(energy|ahead)'"):
        read_with_header(tmp_path, header)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "header",
    ["nearWall,Energy,action,q,n", "myEnergy,wall,action,q,n", "state_0,state_1,action,value,visits", "s,t,Q0,Q1"],
)
def test_headings_may_be_spelt_otherwise_or_say_nothing(tmp_path, header):
    assert read_with_header(tmp_path, header).values.ravel().tolist() == [0.5, 1.5]


def test_peoples_own_headings_are_paired_in_order_and_they_are_told(tmp_path):
    with pytest.warns(UserWarning, match="'life', 'edge', and the recipe's are 'energy', 'near_wall'"):
        read_with_header(tmp_path, "life,edge,action,q,n")


def test_cuts_that_leave_a_file_looking_whole_are_noticed(read, tmp_path):
    whole = "".join(f"{state} {action} 1.2500\n" for state, action in np.ndindex(8, 2))
    assert read(whole[:-1]).values.sum() == 20
    with pytest.raises(InputError, match=r"cut short inside its last line, '7 1 1\.2'"):
        read(whole[:-4])

    visited = "".join(f"{state:05} 0 1.5\n" for state in range(20_000))
    assert read(visited, (20_000, 2)).values.sum() == 30_000
    with pytest.raises(InputError, match="Robocode's limit"):
        read(visited[: 200_000 // 12 * 12], (20_000, 2))

    (path := tmp_path / "levels.txt").write_text(whole)
    with pytest.raises(InputError, match=r"suggest the shape \(8, 2\), but the file may be cut"):
        read_table(path, assumed_shape=(9, 2))
