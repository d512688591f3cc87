"""Python, Numba and Java agree on every construct that the checker accepts."""

import ast
import inspect
import struct

import numpy as np
import pytest
from robocode import constructs
from robocode.real_game import needs_robocode
from robocode.three_ways import PARTS, assert_same, results_in_java, results_of, results_standing_alone

from qarena.compiler.checker.operations import ARITHMETIC, COMPARISONS, RULES
from qarena.compiler.java import Translation
from qarena.compiler.kernels import Kernel
from qarena.core.primitives import OVERFLOW_TESTS, expect
from qarena.core.records import Buffer, Record
from qarena.errors import QarenaError

SEEDS = range(150)
FOR_JAVA = (*constructs.ALL, constructs.longest_tuple)


def in_python(function):
    results = results_of(function, SEEDS, interpreted=True)
    assert any(np.ptp(np.nan_to_num(results[part], posinf=0, neginf=0), axis=0).any() for part in PARTS)
    return results


@pytest.fixture(scope="module")
def java_results(tmp_path_factory):
    return results_in_java(dict.fromkeys(FOR_JAVA, SEEDS), tmp_path_factory.mktemp("java"))


@pytest.mark.parametrize("function", constructs.ALL)
def test_compiled_code_means_what_python_does(function):
    assert_same(results_of(function, SEEDS, interpreted=False), in_python(function))


@pytest.mark.parametrize("function", FOR_JAVA)
def test_python_that_stands_alone_means_what_python_does(function):
    assert_same(results_standing_alone(function, SEEDS), in_python(function))


@needs_robocode
@pytest.mark.parametrize("function", FOR_JAVA)
def test_java_means_what_python_does(function, java_results):
    assert_same(java_results[function], in_python(function))


def test_the_constructs_use_every_operator_and_function_that_is_accepted():
    tree = ast.parse(inspect.getsource(constructs))
    called = [eval(ast.unparse(n.func), vars(constructs)) for n in ast.walk(tree) if isinstance(n, ast.Call)]
    assert set(RULES) - {*OVERFLOW_TESTS, expect} <= set(called)  # test_checks.py has those
    assert {*ARITHMETIC, *COMPARISONS} <= set(map(type, ast.walk(tree)))


class Halves(Record):
    first: Buffer[float]
    second: Buffer[float]
    unused: Buffer[float]


def add_firsts(halves):
    halves.first[0] += halves.second[0]


def translated(halves):
    return Translation({"run": Kernel(add_firsts, interpreted=True).bind(halves)})


def test_fields_that_no_code_uses_are_left_out():
    first, second, unused = (Buffer[float](np.full(count, 1.5)) for count in (1, 2, 1000))
    translation = translated(Halves(first=first, second=second, unused=unused))
    assert translation.data() == struct.pack(">ididd", 1, 1.5, 2, 1.5, 1.5)
    assert "unused" not in translation.sources()["Halves"]


def test_buffers_that_partly_overlap_are_refused():
    numbers = np.zeros(4)
    with pytest.raises(QarenaError, match="overlap"):
        translated(Halves(first=Buffer[float](numbers), second=Buffer[float](numbers[2:])))
