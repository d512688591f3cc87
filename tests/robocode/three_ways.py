"""Run functions of a `Case` as Python, compiled, and translated to Java or to Python that stands alone."""

import math
import subprocess
from random import Random

import numpy as np
from robocode import constructs
from robocode.constructs import Case, Point

from qarena.compiler import python
from qarena.compiler.java import Translation, write_sources
from qarena.compiler.kernels import Kernel
from qarena.core.links import Link, call
from qarena.core.records import Buffer, Record, Single, as_array, fields
from qarena.engines.robocode.install import compile_java, find_jdk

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


def prepare(batch, function, seeds, interpreted):
    """Give `batch` a case for each seed, and a link that runs `function` on each."""

    def run(batch):
        for case in batch.cases:
            function(case)

    batch.cases = Buffer[Case].of(len(seeds))
    nudge = Kernel(constructs.nudge, interpreted)
    for case, seed in zip(batch.cases, seeds, strict=True):
        fill(case, Random(seed))
        if function is constructs.records:
            case.nudge, case.same_singles = nudge.bind(case.point), case.singles
    batch.run = Kernel(run, interpreted, checked=True).bind(batch)
    return batch


def results_of(function, seeds, interpreted):
    batch = prepare(Batch(), function, seeds, interpreted)
    call(batch.run)
    return {part: np.array([as_array(getattr(case, part)) for case in batch.cases]) for part in PARTS}


def batches_of(seeds_by_function):
    batches = Batches(items=Buffer[Batch].of(len(seeds_by_function)))
    for batch, (function, seeds) in zip(batches.items, seeds_by_function.items(), strict=True):
        prepare(batch, function, seeds, interpreted=True)
    return batches


def standing_alone(roots, whole):
    """The Program that these records and links translate to."""
    translation, names = python.Translation(roots, whole), {}
    exec(translation.source(), names)
    return names["Program"](translation.data())


def results_standing_alone(function, seeds):
    (batch,) = standing_alone({"batches": batches_of({function: seeds})}, [Batches, Batch, Case]).batches.items
    batch.run()
    return {part: np.array([getattr(case, part) for case in batch.cases]) for part in PARTS}


def results_in_java(seeds_by_function, folder):
    """The results of each function, all from one call of the compiler."""
    batches = batches_of(seeds_by_function)
    translation = Translation({"batches": batches}, whole=[Batches, Batch, Case], taken=["Main"])
    write_sources(translation.sources() | {"Main": MAIN}, folder / "source")
    compile_java(folder / "source", folder)
    (folder / "data").write_bytes(translation.data())
    command = [find_jdk().java, "-cp", folder, "qarena.exported.Main", folder / "data"]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=600).stdout
    lines = np.frombuffer(output, [(part, np.dtype(fields(Case)[part]).newbyteorder(">")) for part in PARTS])
    ends = np.cumsum(list(map(len, seeds_by_function.values())))
    return dict(zip(seeds_by_function, np.split(lines, ends[:-1]), strict=True))


def assert_same(found, expected, note=""):
    np.testing.assert_array_equal(found["ints"], expected["ints"], note)
    np.testing.assert_array_equal(found["floats"], expected["floats"], note)
    np.testing.assert_allclose(found["near"], expected["near"], rtol=1e-14, err_msg=note)
