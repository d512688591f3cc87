"""Random programs mean the same in Python, compiled and in Java. Mangled ones pass or get a message."""

import ast
import re

import pytest
from compiler import ordinary
from compiler.back_ends import STOPPED, Programs
from fuzz import ordinary_programs
from fuzz.fuzzing import capped, dice
from fuzz.programs import HEADER, defined_seeds, pick, program
from robocode.constructs import Case
from robocode.real_game import needs_robocode
from robocode.three_ways import assert_same, results_in_java, results_of

from qarena.compiler.checker import check
from qarena.compiler.source import module_source, run_source
from qarena.errors import CodeError

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

STRANGE_VALUES = """
    None; ...; 1j; b"x"; "x"; 2**70; -9223372036854775808; 1e999; (); (i,); [i, u]; ((i, "x"), c); {i}; {i: j}; f"{i}"
    c; c.row; c.crowd; c.nudge; c.rng; c.odd.source; math; tick; len; GRID; NAMED; nowhere; _; i.real; (1).real; tick()
    tick(*c); twice(**c); twice(c); twice("x"); twice(GRID); twice(value=1, times=2); swapped(c, c.row); min(); max(c)
    max((i,)); min(GRID); max("a", "b"); len(i); len("x"); abs(c); int("1"); range(3); zip(); clear(c.rng); math.sin
    math.nope; math.sin(x=1); c.row[1:]; c.row[1, 2]; c.row[True]; PRIMES[9]; "abc"[0]; i[0]; tick[0]; GRID[0]
    (lambda: i); (i := 1); [k for k in PRIMES]; (yield); i is j; 1 < i in PRIMES; c in (c,); i in GRID; i @ j; -c
    not c; (c, i) + (i,); "a" + "b"; "a" * 2; i if c else j; c if i else i; c or c; (i, j) == (j, i); turn(c)
    tick(c)(c)
"""
STRANGE_STATEMENTS = """
    pass; return; return i; return c; return clear(c.rng); break; continue; del i; global LIMIT; import os; raise; i
    ...; assert i; assert c, i; i: int; c.a: int = 1; i = c; c = i; i = (i, i); i, *j = PRIMES; () = (); [i] = (1,)
    (i, j) = c; math.pi = 3; LIMIT = 1; PRIMES[0] = 1; c.row = 1; c.row += 1; there += 1; c.p += 1; c.p = 0.5; i **= -1
    i @= 1; tick = 1; while True: pass; while 0: i = 1; while NEVER: pass; while 1 < 2: return; if 0: tick(c)
    for i in (): pass; for i in c: pass; for c.a in PRIMES: pass; for c.row[0] in range(2): pass
    for i, j in range(2): pass; for i in "ab": pass; with c: pass; for i in enumerate(PRIMES): pass
    for i in enumerate(PRIMES, 1): pass; for i in zip(range(2)): pass; class A: pass; for i in range(*PRIMES): pass
    async def f(): pass; def tick(): pass
"""


def turn_in(source):
    return run_source(source, "mine.py")["turn"]


def is_accepted(turn, excuse=""):
    """A refusal must name the file and line, and match `excuse`."""
    try:
        with capped():
            check(turn, [Case])
    except CodeError as error:
        assert re.match(rf"mine\.py:\d+: .*({excuse})", str(error)), module_source(turn)
        return False
    return True


def programs(count, statements):
    """Each program that the checker accepts, with the seeds of its cases."""
    turns = [turn_in(program(draws, statements)) for draws in dice(count)]
    # The only reasons to refuse one: a value that changes a record would be worked out twice, or not at all.
    accepted = [turn for turn in turns if is_accepted(turn, "since (making )?it changes a record")]
    defined = {turn: seeds for turn in accepted if (seeds := defined_seeds(module_source(turn)))}
    assert len(defined) >= len(turns) / 2
    return defined


@needs_robocode
def test_random_programs_mean_the_same_in_java(tmp_path):
    chosen = programs(25, statements=3)
    for turn, found in results_in_java(chosen, tmp_path).items():
        assert_same(found, results_of(turn, chosen[turn], interpreted=True), module_source(turn))


def test_random_programs_mean_the_same_compiled():
    for turn, seeds in programs(2, statements=3).items():
        found, expected = (results_of(turn, seeds, interpreted) for interpreted in (False, True))
        assert_same(found, expected, module_source(turn))


@pytest.fixture(scope="module")
def ordinary_ones():
    """25 programs, each of which has every construct, with what they print as plain Python."""
    chosen = Programs(ordinary.HEADER, [ordinary_programs.program(draws) for draws in dice(25)])
    expected = chosen.in_python()
    assert all(len(lines) > 5 and not any(line.startswith(STOPPED) for line in lines) for lines in expected)
    return chosen, expected


@pytest.mark.slow
def test_random_ordinary_programs_mean_the_same_compiled(ordinary_ones):
    bodies = ordinary_ones[0].bodies
    for start in range(0, len(bodies), 5):  # the optimiser's time grows faster than the size of one program
        some = Programs(ordinary.HEADER, bodies[start : start + 5])
        some.assert_same(some.compiled(), some.in_python())


def test_random_ordinary_programs_mean_the_same_standing_alone(ordinary_ones):
    chosen, expected = ordinary_ones
    chosen.assert_same(chosen.standing_alone(), expected)


@needs_robocode
def test_random_ordinary_programs_mean_the_same_in_java(ordinary_ones, tmp_path):
    chosen, expected = ordinary_ones
    chosen.assert_same(chosen.in_java(tmp_path), expected)


def mutated(source, draws):
    """`source` with one value or statement replaced by a strange one, or by another of its own."""
    turn = ast.parse(source.removeprefix(HEADER)).body[0]
    turn.body = [statement for statement in turn.body if not re.match(r"c\.(ints|floats)", ast.unparse(statement))]
    kind, strange = draws.choice([(ast.expr, STRANGE_VALUES)] * 2 + [(ast.stmt, STRANGE_STATEMENTS)])
    nodes = [node for statement in turn.body[1:] for node in ast.walk(statement) if isinstance(node, kind)]
    victim, new = draws.choice(nodes), ast.parse(pick(strange, draws)).body[0]
    new = ast.parse(ast.unparse(draws.choice(nodes))).body[0] if draws.random() < 0.1 else new

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            return (new.value if kind is ast.expr else new) if node is victim else self.generic_visit(node)

    return HEADER + ast.unparse(Swap().visit(turn))


@needs_robocode
def test_a_mutated_program_is_refused_with_its_line_or_else_is_valid_java(tmp_path):
    turns = []
    for draws in dice(150):
        try:
            turns.append(turn_in(mutated(program(draws, statements=1), draws)))
        except SyntaxError:
            continue
    accepted = list(filter(is_accepted, turns))
    assert len(turns) / 10 < len(accepted) < len(turns) * 0.9
    results_in_java(dict.fromkeys(accepted, ()), tmp_path)
