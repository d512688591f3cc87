"""Ordinary Python as people write it. Each program prints what it finds; see `back_ends` for what it is given."""

# ruff: noqa: E501

HEADER = """import bisect, math, random, statistics
from collections import deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from random import choice
from typing import Annotated, NamedTuple
import numpy as np
from qarena.core.named import named, numbers_of

class Move(Enum):
    AHEAD = auto(); BACK = auto(); FIRE = auto()
    def reach(self, scale): return scale * self.value
    @property
    def drives(self): return self is not Move.FIRE
class Level(IntEnum):
    LOW = 1; HIGH = 5
class Spot(NamedTuple):
    x: float
    y: float = 2.0
    def norm(self): return math.hypot(self.x, self.y)
@dataclass(frozen=True)
class Config:
    step: float = 100
    sides: tuple = (1, -1)
    def stride(self, n): return self.step * self.sides[n % 2]
@dataclass
class Wave:
    age: int = 3
    power: float = 0.5
    def grow(self, by=1):
        self.age += by
        return self.age
@dataclass
class Memory:
    LIMIT = 4
    count: int = 0
    mode: str = "seek"
    last: Move = Move.BACK
    seen: float | None = None
    where: tuple[float, int] = (1.5, 2)
    spot: Spot = Spot(1.0)
    wave: Wave = field(default_factory=Wave)
    waves: list[Wave] = field(default_factory=lambda: [Wave() for _ in range(3)])
    row: list[float] = field(default_factory=lambda: [1.0, 0.0, 2.5, -1.0])
    trail: deque[float] = field(default_factory=lambda: deque(maxlen=3))
    path: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=4))
    moves: deque[Move] = field(default_factory=lambda: deque(maxlen=2))
    w: np.ndarray = field(default_factory=lambda: np.arange(6.0).reshape(2, 3) / 4)
    def bump(self, by=1):
        self.count += by
        return self.count
    @property
    def is_full(self): return self.count >= self.LIMIT
    @staticmethod
    def half(number): return number / 2

MOVES, NAMES, LEVELS = list(Move), ["ahead", "back-left", "fire"], list(Level)
ORDERS = {Move.AHEAD: (300, 0), Move.BACK: (-300, 0.5)}
BY_NAME, BY_NUMBER, BY_PAIR = {"ahead": 100, "back-left": -50, "fire": 0}, {0: 1.5, 2: -1, 5: 7}, {(0, True): 1, (1, False): 2}
NESTED = {"near": {"power": 3, "edges": [1, 2]}, "far": {"power": 1, "edges": [4, 5, 6]}}
Step = namedtuple("Step", "distance turn")
STEPS, CONFIG, RAGGED = [Step(100, 0.5), Step(-100, 0)], Config(), [[1], [2, 3], [4, 5, 6]]
W, B, LONG = np.arange(6).reshape(2, 3) / 4 - 0.5, np.array([0.1, -0.2]), [k / 7 for k in range(4500)]
clip, double = (lambda v, low, high: max(low, min(high, v))), (lambda v: 2 * v)
def inc(m): m.count += 1
def dec(m): m.count -= 2
def wait(turns):
    for _ in range(turns):
        yield
    return turns * 1.5
def age(wave, turns):
    while wave.grow() % turns:
        yield
def oldest(m): return max(m.waves, key=lambda wave: wave.age)
def find(items, least):
    for item in items:
        if item > least:
            return item
    return None
def collect(into, value): into.append(value)
def adder(amount): return lambda value: value + amount
def spread(first, *others, scale=1): return scale * (first + sum(others))
PLANS = {"ahead": lambda m: wait(2), "back-left": lambda m: wait(1), "fire": lambda m: wait(0)}
"""

ENUMS_AND_TEXTS = """
    move = MOVES[n % 3]
    print(move, move.name, move.value, move == Move.FIRE, move is not Move.BACK, move in (Move.AHEAD, Move.FIRE))
    print(move.reach(x), move.drives, Move(n % 3 + 1), Move[["BACK", "FIRE"][n % 2]], [k.name for k in Move])
    distance, turn = ORDERS[move]
    print(distance, turn)
    ---
    level = LEVELS[n % 2]
    print(level + 1, level > 2, level.name, m.row[Level.LOW], max(level, 3))
    match MOVES[n % 3], n > 3:
        case Move.AHEAD | Move.BACK, True: print("late")
        case Move.FIRE, _ if x > 0: print("fire")
        case _: print("other")
    ---
    action = named(n % 3, NAMES)
    print(action == "fire", action == 1, action in ("ahead", "fire"), action.startswith("back"), "left" in action)
    print(BY_NAME[NAMES[action]], RAGGED[action][-1], action + 1, f"{action} is {action:d}", action != "ahead")
    print(BY_NAME[named(n % 3, NAMES, True)], BY_NUMBER.get(action, 9))
    m.mode = action
    print(m.mode, m.mode == action)
    ---
    print(m.mode, m.last, m.mode == "seek", m.mode in BY_NAME, m.last is Move.BACK, bool(m.mode))
    phase = "ahead"
    if n > 2: phase = "größer" if x > 0 else "fire"
    m.mode, m.last = phase, MOVES[n % 3]
    print(phase.upper(), BY_NAME.get(phase), BY_NAME[m.mode])
"""
CONSTANTS = """
    print(BY_NUMBER.get(n, -2), n in BY_NUMBER, BY_PAIR.get((n % 2, x > 0), 0), len(BY_NAME), max(BY_NAME, key=BY_NAME.get))
    print(BY_NUMBER[n])
    ---
    ranges = NESTED["near" if x < 0 else "far"]
    print(ranges["power"], len(ranges["edges"]), sum(ranges["edges"]), [(k, v) for k, v in BY_NAME.items()])
    print(ranges["edges"][n], RAGGED[n % 3][n // 3])
    ---
    step = STEPS[n % 2]
    print(step.distance, step[1], CONFIG.step, CONFIG.stride(n), LONG[n * 700], W[1, 2], W[n % 2][n % 3], W[n % 2, -1])
    print(W.shape, len(W[0]), LONG[-1], 10**-3, -2**63, 2**62 - 1 + 2**62)
    ---
    [inc, dec][n % 2](m)
    print(m.count, (math.sin, double, abs)[n % 3](x), {"up": inc, "down": dec}["up"] is inc)
"""
FUNCTIONS = """
    scale = 2
    def scaled(value, extra=1):
        return scale * value + extra + m.count
    def twice(value): return scaled(scaled(value))
    shifted = lambda value: value + n
    scale = 3
    print(scaled(x), twice(n), shifted(x), clip(x, -1, 1), double(n), adder(n)(x), list(map(shifted, (1, 2))))
    print(spread(n), spread(n, x, 2, scale=2), spread(*(n, 1)), (lambda: n)())
    ---
    print(m.bump(), m.bump(by=n), m.is_full, m.half(n), m.LIMIT, m.wave.grow(), m.waves[n % 3].grow(n), oldest(m).age)
    ---
    print(m.where, m.spot, m.spot.norm(), m.where == (1.5, 2), (n, x) < (3, 0.0))
    here = Spot(x, y=n + 0.5) if n else Spot(1.0)
    first, second = here
    m.where, m.spot = (second, n), here
    print(here.x, first, here.norm(), Wave(power=x).power, here == m.spot)
    ---
    print(m.seen, m.seen is None, m.seen or -1, find(m.row, x), find(m.row, x) == 2.5)
    m.seen = None if n < 2 else x
    best = None
    for wave in m.waves:
        if wave.grow(n) % 2 and (best is None or wave.age > best.age): best = wave
    if best: print(best.age)
    if (gap := x - n) < -2: print(gap)
    print(m.seen + 1)
"""
LISTS = """
    squares = [k * k for k in range(n) if k != 2]
    print(squares, len(squares), sum(squares), [(a, b) for a in range(2) for b in m.row if b > x], 9 in squares)
    print(any(v > x for v in m.row), all(v > x for v in m.row), any(squares), all(m.row), sum(v * n for v in m.row))
    print(next((v for v in m.row if v < x), 9), max(squares, default=-1), min(v for v in m.row if v > x))
    ---
    print(m.row[1:], m.row[:n], m.row[-n:], m.row[::-1], m.row[n:0:-2], (1, x, 3)[:2], NAMES[1:], LONG[n:n + 2])
    m.row[1:] = m.row[:-1]
    m.row[0] = x
    m.row = m.row[1:] + [n]
    print(m.row, m.row.index(max(m.row)), m.row.count(0), list(reversed(m.row)), list(zip(range(9), m.row)))
    ---
    found, counts = [], [0] * 3
    for k, v in enumerate(m.row, 1):
        counts[k % 3] += v
        if v > x: collect(found, v)
    found += [n, 0.25]
    found.insert(1, x)
    print(found, counts, found.pop(), found.pop(0), sorted(found), sorted(range(4), key=lambda k: m.row[k], reverse=True))
    found.sort(); found.reverse(); found.remove(n)
    print(found, found == [x], bool(found), max(range(4), key=lambda k: m.row[k] * x), list(filter(None, counts)))
    ---
    grid = [[0] * 2 for _ in range(3)]
    grid[n % 3][1] = x
    queue = [1]
    for item in queue:
        if item < n: queue.append(item + 1)
    low, high = sorted([n, x])
    print(grid, queue, low, high, [w.age for w in sorted(m.waves, key=lambda w: -w.grow(n))], n in range(1, 6, 2))
    print(queue[n - 2], queue[n % 3])
    ---
    total = 0
    for k in range(3000):
        total += sum([j for j in range(k % 50)][1:])
    print(total, len([k for k in range(20000 + n)]), sum((2**62, 2**61 * (n % 2))))
    ---
    m.trail.append(x); m.path.append((x, n)); m.moves.appendleft(MOVES[n % 3])
    print(len(m.trail), m.trail[0], m.trail[-1], sum(m.trail) / len(m.trail), max(m.trail), list(m.path), m.moves[0])
    for place, (a, b) in enumerate(m.path): print(place, a + b)
    if n == 4: print(m.trail.popleft(), m.path.pop(), Move.FIRE in m.moves, statistics.mean(m.trail))
    print(np.mean(m.trail), np.argsort([x, n + 0.1, 1.1]).tolist(), np.searchsorted([1, 3], x))
    if n == 6: m.trail.clear()
    print(m.trail[1] if m.trail else None)
"""
NUMBERS = """
    print(np.clip(x, -1, 1), np.hypot(x, n), np.sign(x), np.radians(n), np.arctan2(x, 1), np.sqrt(x), np.exp(1000 * x))
    print(np.floor(x), np.ceil(x), np.round(x), np.abs(x), np.minimum(x, n), np.log(n), np.interp(x, [0, 2], [1, 5]))
    print(round(x / 7, 2), round(2.675 + n, 2), round(x * 10, -1), divmod(n, 4), math.log(n + 1, 3), math.dist((0, 0), (n, x)))
    print(math.isclose(x, 0.75), bisect.bisect([1, 3], x), np.digitize(x, [1, 3]), float("inf"), math.prod(m.row[2:]))
    ---
    v = np.array([x, n, x > 0])
    hidden = np.tanh(W @ v + B)
    print(np.dot(W[0], v), hidden.tolist(), np.argmax(hidden), hidden.max(), np.linalg.norm(v), np.mean(m.row), v.sum())
    m.w += 0.1 * np.outer(hidden, v)
    m.w[0, 1] -= x
    m.w[1] *= 0.5
    v[1:] /= 2
    print(m.w.tolist(), (hidden @ m.w).tolist(), (m.w.T @ hidden)[n % 3], (-v * (v > 0)).tolist(), np.zeros((2, 1)).tolist())
    print(np.concatenate([v, [1]]).tolist(), np.maximum(v, 0).tolist(), np.dot(v, m.row[:3 + (n == 4)]))
    ---
    names = ("a", "b")
    print(numbers_of(x, ("a",)), numbers_of([n, x > 0], names), numbers_of({"b": x, "a": MOVES[n % 3]}, names))
    print(numbers_of(np.array([x, n]), names), numbers_of([k * x for k in range(2)], names), numbers_of(Spot(x), names))
    ---
    items = [1, 2, 3, 4]
    random.shuffle(items)
    print(random.random(), random.uniform(-n, n), random.randint(1, 6), random.randrange(2, 20, 3), choice(NAMES), items)
    print(random.gauss(0, 2), random.choices(MOVES, [1, 0, 3])[0], random.sample(range(5), 2), random.choice(m.waves).age)
    print(np.random.rand(), np.random.randint(3), np.random.choice(3, p=[0.2, 0.5, 0.3]), np.random.randn(2).tolist())
    print(random.randrange(n))
"""
GENERATORS = """
    print("start", n)
    total = x
    for k in range(n % 3 + 1):
        if k == 1: continue
        yield
        total += k
    took = yield from wait(2)
    print("end", n, total, took)
    ---
    pair, mode = (n, x > 0), NAMES[n % 3]
    while m.bump() % 5:
        if m.count % 2:
            yield
            print("odd", pair)
        elif mode == "fire":
            break
        else:
            yield from wait(1)
            print("even", mode)
    if n > 4: return
    yield inc(m)
    print(m.count)
    ---
    for wave in m.waves:
        yield from age(wave, n % 3 + 1)
        print(wave.age)
    target = oldest(m)
    yield
    print(target.grow(), [w.age for w in m.waves])
    ---
    def pause():
        yield from wait(n % 2)
        return m.bump()
    for turns in [1, 0]:
        done = yield from PLANS[NAMES[(n + turns) % 3]](m)
        count = yield from pause()
        print(done, count)
"""
PRINTING = """
    print(f"!{x:.1f}|{n:3d}|{x:+08.2f}|{n:<3}|{x:^9}|{x * 1e7:,.0f}|{x:e}|{x / 3:g}|{x / 7:.1%}|{x / 3:.3}|{n:.2f}|{n=}")
    print("!", x / 3, x * 1e20, x * 1e-7, n > 2, f"{n > 2:d}", (n, x), m.row, m.spot, {"a": n}, NAMES[n % 3], sep="|")
    print(f"!{m.mode:>6} {m.mode!r} {NAMES[n % 3]:*<7.5} {x * math.inf} {-n:05} {2.5:.0f} {x * 0.0}", end=" ")
    text = f"turn {n}" + ": " + str(x)
    print(text, [NAMES[k] for k in range(n % 3)], m.seen)
    print("!%d%% of %5.1f %s|%-3d|" % (x, x, NAMES[n % 3], n), "{:.1f} {}".format(x, n))
    print()
    ---
    if n == 4: raise ValueError(f"{n} is too many")
    print(n)
"""

ALL = [
    body
    for group in (ENUMS_AND_TEXTS, CONSTANTS, FUNCTIONS, LISTS, NUMBERS, GENERATORS, PRINTING)
    for body in group.split("    ---\n")
]
