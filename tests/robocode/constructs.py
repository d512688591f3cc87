r"""Every construct that the checker accepts, written as a user might. This text must stay a comment: */ \u002a/"""

import enum
import math
import math as maths
from math import floor
from typing import Annotated

import numpy as np

from qarena.core import random
from qarena.core.geometry import absolute_angle, clamp, relative_angle
from qarena.core.links import Link, call
from qarena.core.primitives import add64, clear, copy, fail, mul64, shr64
from qarena.core.records import Buffer, Record, Single

LIMIT = 7
HUGE = 2**40
SCALE = 0.25
NEVER = False
POWERS = [1, 1.5, 3]
PRIMES = (2, 3, 5, 7, 11)
SQUARES = [number**2 for number in range(1000)]
GRID = ((1, 2, 3), (4, 5, 6))
MOVES = ["ahead", "back", 'a "quoted" \\u000a é\n']
NAMED = (("near", 100), ("far", 400))
REWARDS = {"hit": 3, "wall": -1.5, "rounds": (np.int64(1), np.int64(2))}


class Move(enum.IntEnum):
    AHEAD = 0
    BACK = 1
    LAST = -1


class Limits:
    NEAR = 2
    EDGES = (1, 2.5, 4)


class Point(Record):
    x: float = 1.5
    hits: int = -3
    alive: bool = True
    trail: Annotated[list[float], 3]


class Math(Record):
    """Names that mean something else in Java."""

    double: float
    class_: int
    new: int
    größe: float
    速度: int
    Py: int
    view: int  # and in NumPy
    source: Annotated[list[Annotated[list[int], 2]], 2]


class Case(Record):
    # What is given.
    a: int
    b: int  # never 0
    n: int  # from 0 to 6
    bits: int  # any 64
    x: float
    y: float  # never 0
    p: bool
    q: bool
    singles: Buffer[Single]
    same_singles: Buffer[Single]
    crowd: Buffer[Point]
    nudge: Link
    # Room to work in.
    counter: int
    point: Point
    points: Annotated[list[Point], 3]
    row: Annotated[list[int], 5]
    odd: Math
    rng: random.Rng
    # What is compared: ints and floats exactly, and `near` to within the last bits.
    int_count: int
    float_count: int
    near_count: int
    ints: Annotated[list[int], 64]
    floats: Annotated[list[float], 64]
    near: Annotated[list[float], 32]


def whole(c, values):
    for value in values:
        c.ints[c.int_count] = value
        c.int_count += 1


def exact(c, values):
    for value in values:
        c.floats[c.float_count] = value
        c.float_count += 1


def close(c, values):
    for value in values:
        c.near[c.near_count] = value
        c.near_count += 1


def bump(c):
    c.counter += 1
    return c.counter


def nudge(point):
    point.x += 1


def int_arithmetic(c):
    a, b, n = c.a, c.b, c.n
    whole(c, (a + b, a - b, a * b, a // b, a % b, -a, +a, a - (b - n), a - -1, -(-a), abs(a), (a + b) * n))  # noqa: B002
    whole(c, (a**2, b**n, pow(n, 3), -(n**2), (-2) ** n, 1 << 40, 100000 * 100000, LIMIT * HUGE, -7 // 2))
    whole(c, (a & b, a | b, a ^ b, ~a, a << n, a >> n, a & b | n, a + b << 1, 1 << (n + 30), abs(-2147483648)))
    whole(c, (add64(c.bits, c.bits), mul64(c.bits, a), shr64(c.bits, n), shr64(-1, 40), c.bits // b, c.bits % b))
    whole(c, (min(a, b), max(a, b, n), min((a, b, 3)), max(PRIMES), int(a), round(a), floor(a), math.ceil(b)))


def float_arithmetic(c):
    x, y, a, b = c.x, c.y, c.a, c.b
    exact(c, (x + y, x - y, x * y, x / y, x // y, x % y, -x, abs(x), x - (y - x), x / (y * y), 1 / 3))
    exact(c, (a / b, a + x, x // b, a % y, a * SCALE, float(a), math.fmod(x, y), math.fmod(a, b), 1e-7, -0.0))
    exact(c, (min(x, y), max(x, a), max(0, x, y), min(x, -x), max(POWERS), math.inf, -math.inf, math.tau, math.e))
    exact(c, (math.fabs(a), math.copysign(x, y), math.sqrt(abs(x)), math.degrees(x), maths.radians(a), math.pi))
    exact(c, (clamp(x, -1, 1), absolute_angle(x), relative_angle(y), math.log2(1 << (c.n * 5 + 29))))
    whole(c, (int(x), round(x), floor(x), maths.ceil(x), math.trunc(x), round(a / 2), int(x / y) % 3))
    whole(c, (math.isnan(x), math.isnan(math.nan), math.isinf(x * math.inf), math.isfinite(a)))


def transcendental(c):
    x, unit, size = c.x, math.sin(c.x), abs(c.y)
    close(c, (unit, math.cos(x), math.tan(x), math.asin(unit), math.acos(unit), math.atan(x), math.cos(c.a)))
    close(c, (math.sinh(unit), math.cosh(unit), math.tanh(x), math.exp(unit), math.expm1(unit), math.sqrt(c.n)))
    close(c, (math.log(size), math.log2(size), math.log10(size), math.log1p(size), math.atan2(x, c.b)))
    close(c, (math.hypot(x, c.a), math.pow(size, unit), math.pow(c.n, 2), size**unit, size**-c.n, 2**unit, x**2, x**3))


def bools(c):
    p, q, a, x = c.p, c.q, c.a, c.x
    whole(c, (p + q, p - q, p * a, -p, +p, abs(p), p // 1, p % 2, p**2, p << 3, a >> p, min(p, q), max(p, 0)))
    whole(c, (p & q, p | q, p ^ q, p & a, p == q, p != q, p < q, p == 1, not p, not a, not x, bool(a), bool(x)))
    whole(c, (p and q, p or q, a and c.n, a or c.n or 9, (p or q) and not p, int(p), round(p), floor(p)))
    exact(c, (p / 2, p * x, float(q), x or 2, p and x, math.sqrt(p), 1 if p else 0.5, max(p, x)))
    whole(c, (1 if a and x else 2, 1 if p else 2 if q else 3, (1 if p else 2) * 2**31, PRIMES[p], c.row[q]))
    c.point.alive = a
    c.point.hits = p
    c.point.x = q
    exact(c, (c.point.alive, c.point.hits, c.point.x))


def comparisons(c):
    a, b, x = c.a, c.b, c.x
    whole(c, (a < b, a <= b, a > x, a >= x, a == x, a != b, (a < b) == (x < 0), x == math.nan, x != math.nan))
    whole(c, (-3 < a <= 3, a < b < x < 10, a < bump(c) < b, c.counter < bump(c) <= bump(c), c.counter))
    whole(c, (a in (1, 2, 3), a not in PRIMES, x in POWERS, c.n in [0, 2.0], bump(c) in (b, 4, 5), c.counter))
    move = MOVES[c.n % 3]
    whole(c, (move == "ahead", move != "back", move in ("back", "left"), move == 'a "quoted" \\u000a é\n'))


def order_of_evaluation(c):
    c.row[bump(c)] = bump(c)
    c.row[c.counter] = bump(c)
    c.row[bump(c) % 5] += 10
    c.row[bump(c) % 5] //= 2
    c.points[bump(c) % 3].hits %= 2
    c.counter += bump(c)
    c.row[0], c.row[1] = c.row[1], c.row[0]
    c.point.hits, c.points[0].hits, c.counter = c.points[0].hits + 1, c.point.hits, bump(c) - 1
    i = 0
    i, c.row[i] = 2, 99
    first = second = c.row[4] = bump(c)
    for j in range(bump(c) - 16, bump(c) - 14):
        c.counter += j
    abs(bump(c))
    whole(c, (i, first, second, c.counter + bump(c), c.p and bump(c), c.counter, c.points[0].hits))
    whole(c, c.row)


def updates(c):
    a, x = c.a, 0
    a += 3
    a -= c.b
    a *= 5
    a //= c.b
    a %= 17
    a **= 2
    a <<= 2
    a >>= 1
    a |= 9
    a &= 0xFF
    a ^= c.n
    x += c.x
    x /= 4
    x -= c.a - c.b
    x //= 0.5
    x %= 7
    size: float = c.y
    later: int
    later = 3
    size = int(size)
    exact(c, (a, x, PRIMES[size % 5], later))


def loops(c):
    total, n = 0, c.n
    for i in range(n):
        n += 1
        total += i
    for i in range(c.a % 5, -4, -2):
        i *= 2
        total += i
    for i in range(c.a % 7, 3, c.b):
        if i == 1:
            continue
        if i < -20:
            break
        for j in range(2, 4):
            total += i * j
    last = -1
    for last in range(c.n):  # noqa: B007
        pass
    while n:
        n //= 2
        total += 1
    while True:
        n += 3
        if n > c.n:
            found = n
            break
    while NEVER:
        total = -1
    while LIMIT > 0:
        break
    whole(c, (total, last, found))


def sequences(c):
    total = 0
    for power in POWERS:
        total += power
    for step in (1, 0.5, c.x):
        total += step
    for index, prime in enumerate(PRIMES):
        c.row[index] = prime * c.a
    for point, (_, reach) in zip(c.points, NAMED):  # noqa: B905
        point.hits += reach
    for index, point in enumerate(c.crowd):
        point.x += index
        total += point.x
    for line in GRID:
        for cell in line:
            total += cell
    for single in c.singles:
        total += single
    k = c.n % 5
    local = [c.a, 0.5, 2]
    exact(c, (total, c.row[-1], c.row[-k], c.row[k - 5], PRIMES[-2], GRID[k % 2][-1], local[k % 3], [4, 5][c.p]))
    exact(c, (len(c.row), len(PRIMES), len(c.crowd), len(local), c.crowd[-1].x, c.crowd[0].hits, c.points[1].hits))


def split(value):
    if value < 0:
        return 0, (value, False)
    return value / 2, (1, value > 3)


def nearer(first, second, bias=0, weight=1.0):
    return first if first.x * weight + bias < second.x else second


def sign(x):
    """Of an int or a float."""
    if x > 0:
        return 1
    elif x < 0:  # noqa: RET505
        return -1.0
    else:
        return False
    return None


def halved(value, really):
    if really:
        value /= 2
    return value


def leave_early(c):
    if c.p:
        return None
    return nudge(c.point)


def scaler(factor):
    def scaled(value):
        return value * factor

    return scaled


doubled, tenth = scaler(2), scaler(0.1)


def functions(c):
    half, (rest, big) = split(c.a)
    pair = split(c.x)
    a, b = c.a, c.b
    a, b = b, a + b
    exact(c, (half, rest, big, pair[0], pair[1][0], split(c.n)[1][1], len(pair), a, b, min(split(c.a)[1])))
    c.points[0].x = c.x
    nearer(c.point, c.points[0], weight=c.y).hits = 50
    nearer(second=c.point, first=c.points[0], bias=2).trail[c.n % 3] = 4
    leave_early(c)
    exact(c, (c.point.hits, c.point.trail[1], c.point.x, sign(c.a), sign(c.x), halved(c.a, c.p), doubled(a), tenth(a)))


def records(c):
    point = c.points[c.n % 3]
    point.x, point.trail[1], point.alive = c.x, c.y, c.p
    copy(c.point, point)
    point.trail[1] += 1
    exact(c, (c.point.x, c.point.trail[1], c.point.alive, c.points[0].trail[1]))
    clear(point)
    call(c.nudge)
    exact(c, (point.x, point.hits, point.alive, point.trail[1], c.point.x))
    c.singles[1] = c.x / 3
    c.singles[0] += 0.1
    c.singles[2] = c.bits
    exact(c, (c.same_singles[1], c.singles[0] * c.singles[1], c.singles[1] / 3, c.singles[2], max(c.singles[0], 1)))
    c.rng.state = c.bits
    exact(c, (random.uniform(c.rng), random.below(c.rng, 10)))
    close(c, (random.normal(c.rng),))


def toString(long, Math, int_):
    this, Py, _ = long + 1, Math * 2, int_
    return this + Py + _ + abs(LIMIT // long)


def odd_names(c):
    r"""A docstring with */ and \u002a/ and \unknown and é."""
    odd = c.odd
    odd.double, odd.class_, odd.new, odd.größe, odd.速度, odd.Py = c.x, 1, 2, 3, 4, 5
    odd.source[1][c.p] = odd.view = 6
    final = toString(c.b, 2, 3)
    exact(c, (odd.double, odd.class_, odd.new, odd.größe, odd.速度, odd.Py, odd.source[1][0], odd.view, final))
    clear(odd)
    copy(odd, c.odd)
    whole(c, odd.source[1])


def positive(value):  # noqa: RET503
    if value >= 0:
        return value
    fail("{} is negative", value)


def choices(c):
    assert c.n >= 0, "n is never negative"
    match c.n:
        case 0:
            result = 10
        case 1 | 2 if c.p:
            result = 20
        case _ if c.q:
            result = 0.5
        case _:
            result = positive(c.n)
    match MOVES[c.n % 2]:
        case "back":
            result += 1
    if c.a > 3:
        result += 100
    elif c.a < bump(c) < 9:
        result += 200
    elif c.x:
        result += 300
    exact(c, (result, c.counter))


def reused_names(c):
    for index in range(c.n):
        index = index * 2 + 1
        whole(c, (index,))
    stop, pair = c.n, (c.a, c.b)
    for _ in range(stop):
        stop = 0
        whole(c, (stop,))
    for value in pair:
        pair = (1, 2)
        whole(c, (value, pair[0]))


def only_dead_code_names(c):
    if False:
        fail("never {}", bump(c))
    whole(c, (c.a, 0 and bump(c)))  # noqa: SIM223


def longest_tuple(c):
    """Not among ALL, since compiling it takes seconds."""
    whole(c, (c.a in SQUARES, max(SQUARES)))


def extremes_of_many(c):
    whole(c, (max(c.a, c.n, c.p), min(c.a, c.n, 3, c.b)))
    exact(c, (max(c.x, 0.5, math.nan, c.y), min(c.x, c.a, c.y)))


def paid(amount, move=Move.BACK, mode="plain", edges=POWERS):
    return amount * move + edges[1] if mode == "plain" else 0


def looked_up_constants(c):
    match c.n:
        case Move.AHEAD | Limits.NEAR:
            c.counter = REWARDS["hit"]
    whole(c, (c.counter, Move.BACK.value, len(Move), c.n in {Move.AHEAD, 3}, c.n == MOVES.index("back")))
    exact(c, (c.x * REWARDS["wall"], REWARDS["rounds"][c.p], Limits.EDGES[c.n % 3], float("-inf"), 10**-3))
    exact(c, (paid(c.x), paid(c.a, 2, edges=PRIMES), paid(c.x, mode="none")))


def constant_indices(c):
    c.row[-1] = c.n
    c.row[Move.LAST] += 2
    c.crowd[-1].x = c.x
    mixed = c.n % 5, "text", c.x
    whole(c, (c.row[4], PRIMES[mixed[-3]], PRIMES[mixed[Move.AHEAD]], mixed[-2] == "text"))
    exact(c, (mixed[-1], mixed[len(NAMED)], mixed[PRIMES[0]], c.crowd[len(c.crowd) - 1].x, c.singles[-3]))


def whole_lists(c):
    for number, prime in enumerate(PRIMES, c.n):
        c.row[number - c.n] = c.a * number % prime
    for number, power in enumerate(POWERS, start=True):
        c.point.trail[number - 1] = power * (c.a % 9 - 4)
    whole(c, (sum(c.row), min(c.row), max(c.row), PRIMES[sum(c.row) % 5], sum(PRIMES), sum((c.p, c.q))))
    exact(c, (sum(c.point.trail), min(c.point.trail), max(c.singles), sum([c.p, 2.5])))


ALL = (
    *(int_arithmetic, float_arithmetic, transcendental, bools, comparisons, order_of_evaluation, updates),
    *(loops, sequences, functions, records, odd_names, choices, reused_names, only_dead_code_names, extremes_of_many),
    *(looked_up_constants, constant_indices, whole_lists),
)
