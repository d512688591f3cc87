"""What raises in Python stops with its file and line in every back end, and all else gives Python's result."""

import itertools
import math
import subprocess

import pytest
from robocode.real_game import needs_robocode
from robocode.three_ways import standing_alone

from qarena.compiler.java import Translation, write_sources
from qarena.compiler.kernels import Kernel
from qarena.compiler.passes import loops
from qarena.compiler.source import run_source
from qarena.core.links import Link, call
from qarena.core.random import Rng
from qarena.core.records import Buffer, Record
from qarena.engines.robocode.install import compile_java, find_jdk
from qarena.errors import CodeError
from qarena.games.tanks.robot import Robot
from qarena.learn.cases.neighbours import Neighbours

INTS = (0, 1, -1, 2, -7, 10, 63, 64, 2**31, 3037000500, 2**62, 2**63 - 1, -(2**63))
FLOATS = (0.0, 1.0, -1.0, 0.5, -8.0, 710.0, 1e200, -(2.0**63), 2.0**63, math.inf, -math.inf, math.nan)
OF_INTS = """
    a + b; a - b; a * b; a // b; a % b; -a; abs(a); a ** (b % 70 - 1); a << (b % 70 - 2); a >> b; below(p.rng, a)
    (1, 2, 3)[a]; sum(range_ends(a, b))
"""
OF_FLOATS = """
    x / y; x // y; x % y; x ** y; x ** 2; x ** -1; math.pow(x, y); math.fmod(x, y); math.hypot(x, y); math.atan2(x, y)
    math.sqrt(x); math.asin(x); math.acos(x); math.sin(x); math.cos(x); math.tan(x); math.log(x); math.log2(x)
    math.log10(x); math.log1p(x); math.exp(x); math.expm1(x); math.sinh(x); math.cosh(x); math.tanh(x)
    int(x); round(x); math.floor(x); math.ceil(x); min(x, y); max(x, y); max(y, 1, x); clamp(x, y, 1); x < y; x >= y
    x != y; not x; x or y; relative_angle(x); math.degrees(x)
"""
OF_LISTS = """
    len(robot.events); len(robot.enemies); kinds(robot.events); numbers(robot.enemies); robot.events[a].kind
    robot.enemies[a].number; sum(p.found.cases); max(p.found.distances); p.found.cases[a]
"""
ENDLESS = "forever(p); nested(p); long_range(p)"
HEADER = """import math
from qarena import below, clamp, relative_angle
def range_ends(a, b):
    return a, b
def kinds(events):
    total = 0
    for place, event in enumerate(events):
        total += (place + 1) * (event.kind + 1)
    return total
def numbers(enemies):
    total = 0
    for enemy in enemies:
        total = 10 * total + enemy.number + 1
    return total
def spin(p):
    for _ in range(1000):
        p.a ^= 1
def forever(p):
    while p.a < 5: spin(p)
    return 0
def nested(p):
    for _ in range(10**4):
        for _ in range(10**4): spin(p)
    return 0
def long_range(p):
    for _ in range(-(2**62), 2**62): p.a ^= 1
    return 0
def turn(p):
    a, b, x, y, robot = p.a, p.b, p.x, p.y, p.robot
"""


class Probe(Record):
    which: int
    a: int
    b: int
    x: float
    y: float
    rng: Rng
    robot: Robot
    found: Neighbours
    result: float


class Inputs(Record):
    which: int
    a: int
    b: int
    x: float
    y: float


class Bench(Record):
    probe: Probe
    inputs: Buffer[Inputs]
    run: Link


MAIN = """package qarena.exported;
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] data = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(args[0]));
        Bench bench = new Program(java.nio.ByteBuffer.wrap(data)).bench;
        for (Inputs given : bench.inputs) {
            Probe p = bench.probe;
            p.which = given.which; p.a = given.a; p.b = given.b; p.x = given.x; p.y = given.y; p.rng.state = 0;
            try {
                bench.run.run();
                System.out.println(p.result);
            } catch (IllegalStateException error) {
                System.out.println(error.getMessage());
            }
        }
    }
}
"""


def listed(text):
    return [code.strip() for line in text.strip().splitlines() for code in line.split(";")]


CODES = [*listed(OF_INTS), *listed(OF_FLOATS), *listed(OF_LISTS), *listed(ENDLESS)]
SOURCE = HEADER + "".join(f"    if p.which == {n}: p.result = fitting({code})\n" for n, code in enumerate(CODES))
SOURCE += "def fitting(number): return number\n"
CASES = [
    *((CODES.index(code), a, b, 0, 0) for code in listed(OF_INTS) for a, b in itertools.product(INTS, INTS)),
    *((CODES.index(code), 0, 0, x, y) for code in listed(OF_FLOATS) for x, y in itertools.product(FLOATS, FLOATS)),
    *((CODES.index(code), a, 0, 0, 0) for code in listed(OF_LISTS) for a in (0, 1, 2, 3, -1, -3, 64)),
    *((CODES.index(code), 0, 0, 0, 0) for code in listed(ENDLESS)),
]


def new_bench(names, interpreted):
    bench = Bench(inputs=Buffer[Inputs].of(len(CASES)))
    for inputs, case in zip(bench.inputs, CASES, strict=True):
        inputs.which, inputs.a, inputs.b, inputs.x, inputs.y = case
    robot, found = bench.probe.robot, bench.probe.found
    for index in range(5):  # more than are there, as is left over from earlier turns
        robot.events[index].kind, found.cases[index], found.distances[index] = index + 3, index + 1, index / 2
        robot.enemies[index].known, robot.enemies[index].number = index in (1, 3), index
    robot.event_count, robot.enemies_used, found.count = 2, 4, 3
    bench.run = Kernel(names["turn"], interpreted, checked=True).bind(bench.probe)
    return bench


def outcome(probe, run, case, errors):
    probe.which, probe.a, probe.b, probe.x, probe.y = *case[:3], float(case[3]), float(case[4])
    probe.rng.state = 0
    try:
        run()
    except errors as error:
        return str(error)
    return probe.result


@pytest.fixture(scope="module")
def expected():
    """For each case Python's result, or None where it raises, needs more than 64 bits, or would never end."""

    def fitting(number):
        if isinstance(number, int) and not -(2**63) <= number < 2**63:
            raise OverflowError
        return number

    names = run_source(SOURCE, "mine.py")
    names["fitting"], names["forever"], names["nested"], names["long_range"] = fitting, None, None, None
    bench, errors = new_bench(names, interpreted=True), (ArithmeticError, ValueError, IndexError, TypeError)
    results = [outcome(bench.probe, bench.run.run, case, errors) for case in CASES]
    is_fraction = [CODES[which] == "a ** (b % 70 - 1)" and b % 70 == 0 for which, _, b, _, _ in CASES]
    return [None if isinstance(r, str) or odd else r for r, odd in zip(results, is_fraction, strict=True)]


def assert_as_in_python(outcomes, expected):
    lines = SOURCE.splitlines()
    blamed = {"forever(p)": "while", "nested(p)": "for", "long_range(p)": "for", "sum(range_ends(a, b))": "sum"}
    for case, found, wanted in zip(CASES, outcomes, expected, strict=True):
        code = CODES[case[0]]
        if wanted is None:
            assert str(found).startswith("mine.py:"), (code, case, found)
            assert blamed.get(code, code) in lines[int(found.split(":")[1]) - 1], (code, case, found)
        else:
            assert found == pytest.approx(wanted, rel=1e-14, nan_ok=True), (code, case)


def test_compiled(expected):
    bench = new_bench(run_source(SOURCE, "mine.py"), interpreted=False)
    assert_as_in_python([outcome(bench.probe, bench.run.run, case, CodeError) for case in CASES], expected)


def test_python_that_stands_alone(expected, monkeypatch):
    monkeypatch.setattr(loops, "MAX_PASSES", 10_000)
    roots = {"bench": new_bench(run_source(SOURCE, "mine.py"), interpreted=True)}
    bench = standing_alone(roots, [Bench, Probe]).bench
    assert_as_in_python([outcome(bench.probe, bench.run, case, RuntimeError) for case in CASES], expected)


@needs_robocode
def test_java(expected, tmp_path):
    roots = {"bench": new_bench(run_source(SOURCE, "mine.py"), interpreted=True)}
    translation = Translation(roots, whole=[Bench, Probe, Inputs], taken=["Main"])
    write_sources(translation.sources() | {"Main": MAIN}, tmp_path / "source")
    compile_java(tmp_path / "source", tmp_path)
    (tmp_path / "data").write_bytes(translation.data())
    command = [find_jdk().java, "-cp", tmp_path, "qarena.exported.Main", tmp_path / "data"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=600, text=True).stdout.splitlines()
    assert_as_in_python([line if ":" in line else float(line) for line in lines], expected)


def test_a_task_sees_only_the_items_that_are_there(expected):
    def result(code, a=0):
        return expected[CASES.index((CODES.index(code), a, 0, 0, 0))]

    assert [result(code) for code in listed(OF_LISTS)] == [2, 2, 4 + 2 * 5, 24, 3, 0, 6, 1, 1]
    assert (result("robot.events[a].kind", -1), result("robot.events[a].kind", 2)) == (4, None)
    assert result("robot.enemies[a].number", 3) == 3


FIRST_VERSION = """import math
from qarena import below, relative_angle
__interface__ = 1
def turn(p):
    p.b = len(p.robot.events) + len(p.robot.enemies)
    if p.which:
        p.x, p.y, p.result = math.asin(2), math.log(0), relative_angle(math.inf)
        p.a = p.a * 4 + 3 + below(p.rng, 0)
"""


def test_a_task_of_the_first_version_keeps_its_meaning():
    turn, probe = run_source(FIRST_VERSION, "mine.py")["turn"], Probe(a=2**62)
    turn(probe)
    assert probe.b == 74
    probe.b, probe.which = 0, 1
    call(Kernel(turn, checked=True).bind(probe))
    assert (probe.a, probe.b, probe.y) == (3, 74, -math.inf)
    assert math.isnan(probe.x) and math.isnan(probe.result)


def test_a_tuple_can_be_as_long_as_a_state():
    names = ", ".join(f"x{number}" for number in range(64))
    source = f"def many(x):\n    return {names.replace('x', 'x + ')}\n"
    source += f"def turn(p):\n    {names} = many(p.x)\n    p.y = x63"
    probe = Probe(x=0.5)
    call(Kernel(run_source(source, "mine.py")["turn"], checked=True).bind(probe))
    assert probe.y == 63.5
