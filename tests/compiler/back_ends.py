"""Run many small programs for some turns each, as plain Python and in every back end, and compare what they print."""

import contextlib
import io
import math
import re
import subprocess
import textwrap
import warnings

from robocode.three_ways import standing_alone

from qarena.compiler.debugging import use_stand_ins
from qarena.compiler.java import Translation, write_sources
from qarena.compiler.kernels import Kernel
from qarena.compiler.source import run_source
from qarena.core.console import listening
from qarena.engines.robocode.install import compile_java, find_jdk
from qarena.errors import CodeError

TURNS = 12
STOPPED = "stopped"

DRIVER = f"""
from qarena import Record, Rng, clear
from qarena.core.ambient import provide
from qarena.core.console import Console
from qarena.core.records import record_of
from qarena.core.routines import Routine, proceed
class Bench(Record):
    calls: int
    memory: record_of(Memory)
    routine: Routine
    rng: Rng
    console: Console
def turn(bench):
    provide(bench.rng)
    provide(bench.console)
    which, time, memory = bench.calls // {TURNS}, bench.calls % {TURNS}, bench.memory
    bench.calls += 1
    if time == 0:
        clear(memory)
        clear(bench.routine)
        print("program", which)
    n, x = time * 5 % 7, (time * 7 % 11 - 4) * 0.75
"""
MAIN = """package qarena.exported;
public class Main {
    public static void main(String[] args) throws Exception {
        System.setOut(new java.io.PrintStream(System.out, true, "UTF-8"));
        byte[] data = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(args[0]));
        Program program = new Program(java.nio.ByteBuffer.wrap(data));
        for (int call = 0; call < Integer.parseInt(args[1]); call++) {
            try {
                program.run.run();
            } catch (IllegalStateException error) {
                System.out.println("stopped " + error.getMessage());
            }
        }
    }
}
"""


class Programs:
    """Each body gets `m`, the Memory that `header` declares; `n`, from 0 to 6; and a float `x`. It may yield."""

    def __init__(self, header, bodies):
        self.bodies = [textwrap.dedent(body).strip() for body in bodies]
        self.calls = TURNS * len(bodies)
        functions = (f"def p{k}(m, n, x):\n{textwrap.indent(body, '    ')}\n" for k, body in enumerate(self.bodies))
        calls = (f"    if which == {k}: proceed(bench.routine, p{k}(memory, n, x))\n" for k in range(len(bodies)))
        self.source = "".join([header, *functions, DRIVER, *calls])

    def _bound(self, interpreted):
        names = run_source(self.source, "mine.py")
        bench = names["Bench"]()
        return names, bench, Kernel(names["turn"], interpreted, checked=True).bind(bench)

    def _heard(self, bench, run, errors):
        lines = []
        with listening(bench.console, lines.append):
            for _ in range(self.calls):
                try:
                    run()
                except errors as error:
                    lines.append(f"{STOPPED} {error}")
        return _by_program(lines)

    def in_python(self):
        names, bench, link = self._bound(interpreted=True)
        use_stand_ins(names)
        with warnings.catch_warnings(action="ignore"):
            return self._heard(bench, link.run, (ArithmeticError, LookupError, ValueError, TypeError, StopIteration))

    def compiled(self):
        _, bench, link = self._bound(interpreted=False)
        return self._heard(bench, link.run, CodeError)

    def standing_alone(self):
        program = standing_alone({"run": self._bound(interpreted=True)[2]}, [])
        with contextlib.redirect_stdout(io.StringIO()) as output:
            for _ in range(self.calls):
                try:
                    program.run()
                except RuntimeError as error:
                    print(STOPPED, error)
        return _by_program(output.getvalue().splitlines())

    def in_java(self, folder):
        translation = Translation({"run": self._bound(interpreted=True)[2]}, taken=["Main"])
        write_sources(translation.sources() | {"Main": MAIN}, folder / "source")
        compile_java(folder / "source", folder)
        (folder / "data").write_bytes(translation.data())
        command = [find_jdk().java, "-cp", folder, "qarena.exported.Main", folder / "data", str(self.calls)]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=600, encoding="utf-8").stdout
        return _by_program(output.splitlines())

    def assert_same(self, found, expected):
        assert len(found) == len(expected) == len(self.bodies)
        wrong = [
            f"{body}\n  gave {line!r}\n  and Python {wanted!r}"
            for body, lines, wanted_lines in zip(self.bodies, found, expected, strict=True)
            for line, wanted in [_first_difference(lines, wanted_lines) or (None, None)]
            if line is not None
        ]
        assert not wrong, "\n\n".join(wrong)


def _by_program(lines):
    programs = []
    for line in lines:
        if line.startswith("program "):
            programs.append([])
        else:
            programs[-1].append(line)
    return programs


def _first_difference(lines, wanted_lines):
    pairs = zip([*lines, "the end"], [*wanted_lines, "the end"], strict=False)
    return next((pair for pair in pairs if not _is_same(*pair)), None)


def _is_same(line, wanted):
    """A line that starts with ! must be the same to the letter. Elsewhere 1, 1.0 and True are one number."""
    if wanted.startswith(STOPPED):
        return bool(re.match(rf"{STOPPED} mine\.py:\d+: ", line))
    if line == wanted or wanted.startswith("!"):
        return line == wanted
    texts = (re.sub(r"np\.\w+\(|np\.(?=True|False)", "", text) for text in (line, wanted))
    words, wanted_words = (re.findall(r"[-+\w.]+", text) for text in texts)
    return len(words) == len(wanted_words) and all(map(_is_same_word, words, wanted_words))


def _is_same_word(word, wanted):
    try:
        first, second = (float({"True": 1, "False": 0}.get(text.rstrip("_"), text)) for text in (word, wanted))
    except ValueError:
        return word == wanted
    return word == wanted or math.isclose(first, second, rel_tol=1e-12, abs_tol=1e-12)
