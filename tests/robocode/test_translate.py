"""Python, Numba and Java agree on every construct that the checker accepts."""

import ast
import inspect
import math
import struct
import subprocess
from random import Random

import numpy as np
import pytest
from robocode import constructs
from robocode.constructs import Case, Point
from robocode.real_game import needs_robocode

from qarena.errors import QarenaError
from qarena.kernel.checker.operations import ARITHMETIC, COMPARISONS, RULES
from qarena.kernel.links import Kernel, Link, call
from qarena.kernel.records import Buffer, Record, Single, as_array, fields
from qarena.robocode.install import compile_java, find_jdk
from qarena.robocode.translate import Translation, write_sources

CASES = 150
AWKWARD_FLOATS = (0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1.0, 3.0, 0.1, -0.3, math.pi, -math.tau, 1e-9, 1e9)
PARTS = ("ints", "floats", "near")

MAIN = """package qarena.exported;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Program program = new Program(ByteBuffer.wrap(Files.readAllBytes(Paths.get(args[0]))));
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out))) {
            for (Batch batch : program.batches.items) {
                batch.run.run();
                for (Case each : batch.cases) {
                    for (long value : each.ints) out.writeLong(value);
                    for (double value : each.floats) out.writeDouble(value);
                    for (double value : each.near) out.writeDouble(value);
                }
            }
        }
    }
}
"""


class Batch(Record):
    cases: Buffer[Case]
    run: Link


class Batches(Record):
    items: Buffer[Batch]


def fill(case, draws):
    def number():
        return draws.choice([draws.choice(AWKWARD_FLOATS), draws.uniform(-10, 10), draws.uniform(-1e3, 1e3)])

    case.a = draws.choice([draws.randint(-6, 6), draws.randint(-(10**9), 10**9)])
    case.b = draws.choice([-1, 1]) * draws.choice([draws.randint(1, 6), draws.randint(1, 1000)])
    case.n, case.bits = draws.randint(0, 6), draws.getrandbits(64) - 2**63
    case.x, case.y, case.p, case.q = number(), number() or 2.0, draws.random() < 0.5, draws.random() < 0.5
    singles = np.array([number() for _ in range(3)], np.float32)
    case.singles = Buffer[Single](singles)
    case.crowd = Buffer[Point].of(draws.randint(1, 4))
    case.crowd[0].hits = draws.randint(-9, 9)


def prepare(batch, function, interpreted):
    """Give `batch` the same generated cases each time, and a link that runs `function` on each."""

    def run(batch):
        for case in batch.cases:
            function(case)

    batch.cases, draws = Buffer[Case].of(CASES), Random(function.__name__)
    nudge = Kernel(constructs.nudge, interpreted)
    for case in batch.cases:
        fill(case, draws)
        if function is constructs.records:
            case.nudge, case.same_singles = nudge.bind(case.point), case.singles
    batch.run = Kernel(run, interpreted, checked=True).bind(batch)
    return batch


def results_of(function, interpreted):
    batch = prepare(Batch(), function, interpreted)
    call(batch.run)
    return {part: np.array([as_array(getattr(case, part)) for case in batch.cases]) for part in PARTS}


def assert_same(found, expected):
    assert any(np.ptp(np.nan_to_num(expected[part], posinf=0, neginf=0), axis=0).any() for part in PARTS)
    np.testing.assert_array_equal(found["ints"], expected["ints"])
    np.testing.assert_array_equal(found["floats"], expected["floats"])
    np.testing.assert_allclose(found["near"], expected["near"], rtol=1e-14)


@pytest.fixture(scope="module")
def java_results(tmp_path_factory):
    folder, batches = tmp_path_factory.mktemp("java"), Batches(items=Buffer[Batch].of(len(constructs.ALL)))
    for batch, function in zip(batches.items, constructs.ALL, strict=True):
        prepare(batch, function, interpreted=True)
    translation = Translation({"batches": batches}, whole=[Batches, Batch, Case], taken=["Main"])
    write_sources(translation.sources() | {"Main": MAIN}, folder / "source")
    compile_java(folder / "source", folder)
    (folder / "data").write_bytes(translation.data())
    command = [find_jdk().java, "-cp", folder, "qarena.exported.Main", folder / "data"]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    lines = np.frombuffer(output, [(part, np.dtype(fields(Case)[part]).newbyteorder(">")) for part in PARTS])
    return dict(zip(constructs.ALL, lines.reshape(-1, CASES), strict=True))


@pytest.mark.parametrize("function", constructs.ALL)
def test_compiled_code_means_what_python_does(function):
    assert_same(results_of(function, interpreted=False), results_of(function, interpreted=True))


@needs_robocode
@pytest.mark.parametrize("function", constructs.ALL)
def test_java_means_what_python_does(function, java_results):
    assert_same(java_results[function], results_of(function, interpreted=True))


def test_the_constructs_use_every_operator_and_function_that_is_accepted():
    tree = ast.parse(inspect.getsource(constructs))
    called = [eval(ast.unparse(n.func), vars(constructs)) for n in ast.walk(tree) if isinstance(n, ast.Call)]
    assert set(RULES) <= set(called)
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
