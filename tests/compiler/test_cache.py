"""Compiled code is cached, and an edit to anything that it was made from never runs the old code."""

import ctypes
import os
import platform
import runpy
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import qarena
from qarena import Record
from qarena.compiler import cache, trial
from qarena.compiler.fingerprint import Fingerprints
from qarena.compiler.kernels import Kernel
from qarena.compiler.source import outside_values, run_source
from qarena.core.links import call
from qarena.errors import CodeError

SOURCE = """
import math
FACTOR = 2.0
TABLE = (1.0, 5.0)
def inner(x, offset=0.0):
    return x * FACTOR + offset
def maker(extra):
    def outer(box):
        box.value = inner(TABLE[1]) + extra + math.floor(0.5)
    return outer
outer = maker(0.0)
"""


class Box(Record):
    value: float


def compiled_result(function):
    box = Box()
    call(Kernel(function, checked=True).bind(box))
    return box.value


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x * FACTOR", "x / FACTOR", 2.5),
        ("FACTOR = 2.0", "FACTOR = 3.0", 15.0),
        ("5.0)", "6.0)", 12.0),
        ("offset=0.0", "offset=1.0", 11.0),
        ("maker(0.0)", "maker(4.0)", 14.0),
        ("math.floor", "math.ceil", 11.0),
    ],
)
def test_an_edit_to_a_callee_or_a_constant_is_noticed(old, new, expected):
    assert compiled_result(run_source(SOURCE, "robot.py")["outer"]) == 10.0
    assert compiled_result(run_source(SOURCE.replace(old, new), "robot.py")["outer"]) == expected


def test_only_a_functions_own_text_and_place_count():
    def fingerprint(source, file="robot.py"):
        return Fingerprints().of(run_source(source, file)["outer"])

    assert fingerprint(SOURCE) == fingerprint(SOURCE.replace("import math", "import math  # why") + "UNUSED = 1")
    others = [fingerprint("\n" + SOURCE), fingerprint(SOURCE, "other.py"), fingerprint(SOURCE + "__interface__ = 1")]
    assert fingerprint(SOURCE) not in others


def test_a_file_that_was_edited_after_its_import_is_refused(tmp_path):
    (tmp_path / "gun.py").write_text(SOURCE)
    outer = runpy.run_path(str(tmp_path / "gun.py"))["outer"]
    (tmp_path / "gun.py").write_text(SOURCE.replace("+ extra", "- extra "))
    with pytest.raises(CodeError, match=r"gun.py:8: .* load the file again"):
        compiled_result(outer)


def test_a_change_to_a_method_or_an_enum_is_noticed():
    source = "import enum\nfrom qarena import Record\nMoves = list(enum.Enum('Move', {'A': 1, 'B': 2}))\n"
    source += "class Box(Record):\n value: int\n def size(self): return 3\n"
    source += "def f(box): box.value = box.size() + Moves[box.value].value"

    def key(text):
        names = run_source(text, "robot.py")
        return cache._path(names["f"], [names["Box"]], Fingerprints(), True)

    assert key(source) == key(source)
    assert key(source) not in (key(source.replace("3", "4")), key(source.replace("'B': 2", "'B': 5")))


def test_an_edit_compiles_only_the_function_that_changed_and_its_callers(tmp_path, monkeypatch):
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path))
    assert compiled_result(run_source(SOURCE.replace("2.0", "9.0"), "robot.py")["outer"]) == 45.0
    parts = set((tmp_path / "parts").iterdir())
    edited = SOURCE.replace("2.0", "9.0").replace("+ extra", "+ 1 + extra")
    assert compiled_result(run_source(edited, "robot.py")["outer"]) == 46.0
    assert len(parts) > 1 and len(set((tmp_path / "parts").iterdir()) - parts) == 1


def test_a_global_changed_after_compiling_is_noticed():
    names = run_source(SOURCE, "robot.py")
    assert compiled_result(names["outer"]) == 10.0
    names["FACTOR"] = 4.0
    assert compiled_result(names["outer"]) == 20.0


def test_a_change_inside_a_dictionary_or_a_class_is_noticed():
    names = run_source(
        "class Pay: hit = 1\nPAY = {'win': 20}\ndef f(box): box.value = Pay.hit + PAY['win']", "robot.py"
    )
    assert compiled_result(names["f"]) == 21
    names["Pay"].hit = 2
    assert compiled_result(names["f"]) == 22
    names["PAY"]["win"] = 30
    assert compiled_result(names["f"]) == 32


def test_a_global_that_shares_a_fields_name_plays_no_part():
    assert compiled_result(run_source(SOURCE + "value = lambda: print()", "robot.py")["outer"]) == 10.0


def test_every_global_of_a_long_function_is_found():
    names = {f"g{number}": number for number in range(300)}
    assert outside_values(run_source(f"def f(): return {', '.join(names)}", "long.py", dict(names))["f"]) == names


WALK = """
import sys
from qarena.games.game import Status
from qarena.games.grid import Walker, step
from qarena.compiler.kernels import bind
from qarena.core.links import call
walker = Walker(row=1, move=1, step_limit=9)
call(bind(step, walker, Status()))
print(walker.column, "compiled" if "numba" in sys.modules else "cached")
"""


@pytest.fixture
def package(tmp_path):
    """A copy of qarena that `python_in` runs, and that a test may edit."""
    ignored = shutil.ignore_patterns("__pycache__", "trained")
    return shutil.copytree(Path(qarena.__file__).parent, tmp_path / "qarena", ignore=ignored)


def python_in(package, program):
    environment = os.environ | {"QARENA_CACHE": str(package.parent / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=package.parent, env=environment, text=True)
    return output.strip()


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_new_processes_use_the_cache_until_a_rule_is_edited_or_the_cache_is_damaged(package):
    for folder in cache.ONLY_FOR_USERS_CODE:  # so the key of the library's code may leave them out
        shutil.rmtree(package / "compiler" / folder)
    assert (python_in(package, WALK), python_in(package, WALK)) == ("1 compiled", "1 cached")
    for cached in (package.parent / "cache" / "code").iterdir():
        cached.write_bytes(cached.read_bytes()[:200])
    assert python_in(package, WALK) == "1 compiled"
    edit(package / "games" / "grid.py", "COLUMN_STEP = (0, 1,", "COLUMN_STEP = (0, 2,")
    assert python_in(package, WALK) == "2 compiled"


def test_every_file_of_the_compiler_and_the_core_is_part_of_the_key(package):
    program = """
from pathlib import Path
from qarena.compiler.cache import _toolchain
key = _toolchain.__wrapped__
Path("qarena/compiler/new_part.py").touch()
for path in [*Path("qarena/compiler").rglob("*.py"), *Path("qarena/core").rglob("*.py")]:
    users, library = key(True), key(False)
    path.write_bytes(path.read_bytes() + b"#")
    assert key(True) != users, path
    if key(False) == library:
        print(path.parts[2])
"""
    assert set(python_in(package, program).split()) == set(cache.ONLY_FOR_USERS_CODE)


def test_a_field_that_moves_is_noticed_though_every_name_is_the_same():
    def set_value(record):
        record.value = 3.0

    paths = []
    for length in (4, 5):
        foreign = type("Foreign", (ctypes.Structure,), {"_fields_": [("words", ctypes.c_void_p * length)]})

        class Holder(Record):
            first: foreign
            value: float

        paths.append(cache._path(set_value, [Holder], Fingerprints(), False))
    assert paths[0] != paths[1]


def test_only_our_own_entries_expire_and_only_when_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path))
    used, unused, new = (run_source(SOURCE.replace("2.0", f"{n}.5"), "robot.py")["outer"] for n in range(3))
    for function in (used, unused):
        compiled_result(function)
    theirs = [tmp_path / "code" / name for name in ("notes.txt", f"photo_{'a' * 32}", "qarena_plan.txt", ".a.draft")]
    for path in theirs:
        path.touch()
    for path in (tmp_path / "code").iterdir():
        os.utime(path, (0, 0))
    monkeypatch.setattr(cache, "_loaded", {})
    for function in (used, new):
        compiled_result(function)
    ours = [cache._path(function, [Box], Fingerprints(), True) for function in (used, new)]
    assert set((tmp_path / "code").iterdir()) == {*theirs, *ours}


def test_tools_that_do_not_work_are_named(package):
    program = "import sys; sys.modules['numba.extending'] = None\ntry:" + textwrap.indent(WALK, " ")
    message = python_in(package, program + "except Exception as error: print(type(error).__name__, error)")
    assert message.startswith(f"QarenaError Code cannot be compiled with Python {platform.python_version()}, Numba 0.")
    assert "llvmlite 0." in message


def test_the_trial_notices_wrong_results():
    trial.run(lambda function, record: Kernel(function, interpreted=True).bind(record))
    with pytest.raises(ValueError, match="a trial gave 'nothing'"):
        trial.run(lambda function, record: Kernel(lambda _: None, interpreted=True).bind(record))


def test_numba_still_has_each_method_that_we_override():
    from qarena.compiler.jit import pipeline

    for kind in (pipeline._Lowered, pipeline.LoweringOnly):
        assert all(hasattr(kind.__base__, name) for name, member in vars(kind).items() if callable(member))


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path / "file" / "cache"))
    assert compiled_result(run_source(SOURCE.replace("2.0", "7.0"), "robot.py")["outer"]) == 35.0
