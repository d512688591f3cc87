"""Random programs in the Python that robots are written in, and the cases on which their meaning is defined."""

import ast
import math
import re
from random import Random

from fuzz.fuzzing import capped
from robocode.constructs import Case
from robocode.three_ways import fill

from qarena.compiler.source import run_source

HEADER = """import math
from qarena.core.primitives import clear, copy
LIMIT, HUGE, SCALE, NEVER = 7, 2**33, 0.25, False
PRIMES, POWERS, GRID = (2, 3, 5, 7, 11), [1, 1.5, 3], ((1, 2, 3), (4, 5, 6))
MOVES, NAMED = ("ahead", "back", "left"), (("near", 100), ("far", 400))
def tick(c):
    c.counter += 1
    c.row[c.counter % 5] += 2
    return c.counter
def has_fuel(c):
    c.odd.new += 1
    return c.odd.new % 4 > 0 and c.odd.new < 30
def twice(value, times=2):
    return value * times
def swapped(first, second):
    return second, first
def point_at(c, index):
    return c.points[index % 3]
"""

# The grammar. <I> stands for an int, <F> a float, <B> a bool, <N> any number, <T> a text and <R> a record;
# <i>, <f> and <b> are places that hold one; <a|b> is a choice of words.
LEAVES = {
    "I": "<i>;<i>;c.<a|b|n>;<0|1|2|3|-1|-7|100000|2147483647|-2147483648|4294967296>;LIMIT;HUGE;len(c.crowd);tick(c)",
    "F": "<f>;<f>;c.<x|y>;<0.0|-0.0|0.5|-2.5|0.1|1e10|3.0>;SCALE;math.pi;c.singles[<0|-1>]",
    "B": "<b>;c.<p|q>;<True|False|NEVER>",
    "T": '"<ahead|back|near>";MOVES[c.n % 3];NAMED[<0|1>][0]',
    "R": "c.point;c.points[<0|-1|c.n % 3>];there",
    "i": "<i|j|int_>;<i|j|int_>;c.counter;c.row[<0|-2|c.n % 5>];<R>.hits",
    "f": "<u|double>;<u|double>;<R>.x;<R>.trail[<0|-1>]",
    "b": "<s|new>;<R>.alive",
}
BRANCHES = {
    "I": """
        (<I> <+|-|*|&|^> <I>); (<I> | <I>); <I> <+|-> <I> * <I>; (<I> <//|%> <c.b|3|-4|LIMIT>); (<I> <//|%> (<I> or 5))
        (<I> << ((<I>) % 35)); (<I> >> <c.n|33|1>); (((<I>) % 9 - 4) ** <c.n|0|2|3>); pow((<I>) % 5, c.n)
        (<-|+|~>(<I>))
        (<B> <+|-|*> <B>); (<I> <+|*|&> <B>); (<-|+>(<B>)); <abs|int|round>(<I>); <abs|int|round>(<B>)
        <int|round|math.floor|math.ceil|math.trunc>(<N>); <min|max>(<I>, <I>); <min|max>(<I>, <B>, <I>)
        <min|max>((<I>, <I>, <I>)); (<I> if <N> else <I>); (<I> <and|or> <I>); (<I> and <I> or <I>)
        PRIMES[(<I>) % 10 - 5]; GRID[not <B>][(<I>) % 3]; (<I>, <I>)[<b>]; (<F>, <I>)[1]; c.row[(<I>) % 10 - 5]
        twice(<I>); twice(<B>, times=<I>); swapped(<I>, <N>)[1]; NAMED[(<I>) % 2][1]; c.odd.source[not <N>][<b>]
    """,
    "F": """
        (<F> <+|-|*> <N>); (<N> <+|-|*> <F>); <F> - <N> * <N>; (<N> / <c.y|c.b|3>); (<N> / (<N> or 2))
        (<F> <//|%> <c.y|c.b|0.5|-3>); (<N> <//|%> (<F> or 1.5)); (<2.0|-0.5> ** ((<I>) % 9 - 4)); (<-|+>(<F>))
        abs(<F>); float(<N>); math.sqrt(abs(<N>)); math.<fabs|degrees|radians>(<N>); math.<fmod|copysign>(<N>, c.y)
        <min|max>(<F>, <N>); <min|max>((<N>, <F>, <N>)); (<N> if <N> else <F>); (<F> <and|or> <N>)
        POWERS[(<I>) % 3]; (<I>, <F>)[(<I>) % 2]; twice(<F>); twice(<I>, <F>); swapped(<N>, <F>)[0]
    """,
    "B": """
        (<N> <C> <N>); (<I> <C> <I>); (<N> <C> <N> <C> <N>); (<I> <C> <I> <C> <I>); (not <N>); bool(<N>)
        (<B> <and|or|&|^|==|!=> <B>); (<B> | <B>); (<B> and <B> or not <B>); (<B> if <N> else <B>)
        (<N> <in|not in> (<N>, <N>)); (<I> in <PRIMES|POWERS>); (<T> <==|!=> <T>); (<T> in MOVES)
        math.<isnan|isinf|isfinite>(<N>)
    """,
    "T": "MOVES[(<I>) % 3]; (<T> if <B> else <T>)",
    "R": "point_at(c, <I>); c.points[(<I>) % 3]; (<R> if <B> else <R>)",
    "i": "c.row[(<I>) % 5]; <R>.hits; <i|j|int_>",
    "f": "<R>.x; c.point.trail[(<I>) % 3]; <u|double>",
    "b": "<R>.alive; <s|new>",
}
SIMPLE_STATEMENTS = """
    <i> = <I>; <f> = <N>; <b> = <B>; <i> <+|-|*|^|&>= <I>; <i> <//|%>= c.b; <f> <+|-|*>= <N>; <f> </|//|%>= c.y
    <i>, <i> = <I>, <I>; i, j = j, i + j; <f>, <i> = swapped(<I>, <N>); <i> = <f> = <I>
    (<i>, <f>), <b> = (<I>, <F>), <B>
    j: int = <I>; there = <R>; copy(<R>, <R>); clear(<R>); tick(c); c.singles[<0|1|-1>] <=|+=> <N>; c.a = <I>
"""
COMPOUND_STATEMENTS = """
    if <N>:{}; if <B>:{}else:{}; if <B>:{}elif <N>:{}else:{}
    for <i|j|_> in range((<I>) % 4):{@}; for <i|_> in range((<I>) % 3, (<I>) % 9 - 4, <-1|2|-3|c.b>):{@}
    for <i|u> in <PRIMES|c.row|(i, j)>:{@}; for u in (<N>, <F>):{@}; for there in c.<points|crowd>:{@}
    for j, u in enumerate(<POWERS|c.singles|there.trail>):{@}; for i, (_, j) in zip(c.row, NAMED):{@}
    while <N> and has_fuel(c):{@}
"""
REUSED_NAMES = (
    "for k in range((<I>) % 5):\n    k = k * 2 + <B>\n    <i> += k",
    "k = (<I>) % 5\nfor _ in range(k):\n    k = (<I>) % 3\n    <i> += k",
    "k = (<I>, <I>)\nfor j in k:\n    k = (<I>, j)\n    <i> += k[0] + j",
    "k = <I>\nk = k / 2\n<f> += k\nk = <B>\n<i> += k",
)
SIGNS = ("<", "<=", "==", "!=", ">=", ">")
START = "i, j, int_, u, double, s, new, there = c.a % 100, c.n, c.b, c.x, 0, c.p, False, c.point"
RESULTS = {
    "ints": ["i", "j", "int_", "s", "new", "c.counter", *(f"c.row[{index}]" for index in range(5))],
    "floats": ["u", "double", "there.trail[0]", "c.point.trail[2]", *(f"c.singles[{index}]" for index in range(3))],
}
for record in ("there", "c.point", "c.points[0]", "c.points[1]", "c.points[2]"):
    RESULTS["ints"].append(f"{record}.hits * 2 + {record}.alive")
    RESULTS["floats"].append(f"{record}.x")


def pick(forms, draws):
    """One of `forms`, which semicolons and line ends part."""
    return draws.choice(re.split(r"\s*[;\n]\s*", forms.strip()))


def _filled(form, draws, depth):
    def part(found):
        symbol = found[1]
        if "|" in symbol:
            return draws.choice(symbol.split("|"))
        if symbol == "C":
            return draws.choice(SIGNS)
        symbol = draws.choice("IIFFB") if symbol == "N" else symbol
        forms = BRANCHES if depth > 0 and draws.random() < 0.6 else LEAVES
        return _filled(pick(forms[symbol], draws), draws, depth - 1)

    return re.sub(r"<(\w|[^<>]+\|[^<>]+)>", part, form)


def _block(draws, depth, in_loop=False):
    lines = [line for _ in range(draws.randint(1, 2)) for line in _statement(draws, depth, in_loop)]
    if draws.random() < 0.3 and in_loop:
        lines.insert(0, _filled("if <B>: <break|continue>", draws, 1))
    return [f"    {line}" for line in lines]


def _statement(draws, depth, in_loop=False):
    chance = draws.random() if depth else 1
    if chance < 0.05:
        subject, *cases = draws.choice(
            [("(<I>) % 4", "0 | 2", "1 if <B>", "<_|3|-1>"), ("<T>", '"back"', "_ if <N>", '<_|"near">')]
        )
        lines = [line for case in cases for line in (_filled(f"case {case}:", draws, 1), *_block(draws, 0, in_loop))]
        return [_filled(f"match {subject}:", draws, 2), *(f"    {line}" for line in lines)]
    if chance < 0.12:
        return _filled(draws.choice(REUSED_NAMES), draws, 1).splitlines()
    if chance < 0.45:
        form = pick(COMPOUND_STATEMENTS, draws)
        heads = [_filled(head, draws, 2) for head in re.split(r"\{@?\}", form)[:-1]]
        return [line for head in heads for line in (head, *_block(draws, depth - 1, in_loop or "@" in form))]
    return [_filled(pick(SIMPLE_STATEMENTS, draws), draws, 3)]


def program(draws, statements=6):
    """The source of a module whose function `turn` works on a Case."""
    lines = [START, *(line for _ in range(statements) for line in _statement(draws, 2))]
    lines += [f"c.{part}[{index}] = {value}" for part in RESULTS for index, value in enumerate(RESULTS[part])]
    return HEADER + "def turn(c):\n" + "".join(f"    {line}\n" for line in lines)


class _Watching(ast.NodeTransformer):
    def generic_visit(self, node):
        node = super().generic_visit(node)
        if isinstance(node, ast.BinOp | ast.Call | ast.Name | ast.Attribute | ast.Subscript) and not isinstance(
            getattr(node, "ctx", None), ast.Store
        ):
            return ast.Call(ast.Name("watched", ast.Load()), [node], [])
        if isinstance(node, ast.AugAssign):  # what a record's field would wrap round must not get there
            node.value = ast.Call(ast.Name("watched", ast.Load()), [node.value, ast.Constant(2**10)], [])
        return node


def _watched(value, limit=2**53):
    """Ints past 53 bits are not exact as floats, and Python raises where floats are not finite."""
    if isinstance(value, int | float) and not abs(value) < (limit if isinstance(value, int) else math.inf):
        raise OverflowError
    return value


def defined_seeds(source, count=12):
    """The seeds of the cases on which nothing happens that the manual lists as differing from Python."""
    watching = ast.unparse(_Watching().visit(ast.parse(source)))
    turn, seeds = run_source(watching, "watching.py", {"watched": _watched})["turn"], []
    for seed in range(count):
        fill(case := Case(), Random(seed))
        try:
            with capped():
                turn(case)
        except OverflowError:
            continue
        seeds.append(seed)
    return seeds
