"""Compiled code is cached, and an edit to anything that it was made from never runs the old code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import qarena
from qarena import Record
from qarena.compiler.kernels import bind
from qarena.compiler.source import outside_values, run_source
from qarena.core.links import call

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
    call(bind(function, box))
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
    assert outside_values(run_source(f"def f(): return {', '.join(names)}", "long.py", names)["f"]) == names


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


def test_new_processes_use_the_cache_until_a_rule_is_edited_or_the_cache_is_damaged(tmp_path):
    shutil.copytree(Path(qarena.__file__).parent, tmp_path / "qarena", ignore=shutil.ignore_patterns("__pycache__"))
    environment = os.environ | {"QARENA_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def walk():
        return subprocess.check_output([sys.executable, "-c", WALK], cwd=tmp_path, env=environment, text=True).strip()

    assert (walk(), walk()) == ("1 compiled", "1 cached")
    for cached in (tmp_path / "cache" / "code").iterdir():
        cached.write_bytes(cached.read_bytes()[:200])
    assert walk() == "1 compiled"
    rules = tmp_path / "qarena" / "games" / "grid.py"
    rules.write_text(rules.read_text().replace("COLUMN_STEP = (0, 1,", "COLUMN_STEP = (0, 2,"))
    assert walk() == "2 compiled"


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path / "file" / "cache"))
    assert compiled_result(run_source(SOURCE.replace("2.0", "7.0"), "robot.py")["outer"]) == 35.0
