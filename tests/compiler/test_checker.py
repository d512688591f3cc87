"""Each mistake is refused with its file, its line and its cause. tests/robocode/constructs.py has what is accepted."""

import textwrap
from typing import Annotated

import pytest

from qarena.compiler.checker import check
from qarena.compiler.checker.program import Call, reachable, walk
from qarena.compiler.kernels import Kernel
from qarena.compiler.passes import Lowering
from qarena.compiler.source import run_source
from qarena.core.links import call
from qarena.core.random import Rng
from qarena.core.records import Buffer, Record
from qarena.core.routines import Routine
from qarena.errors import CodeError


class Body(Record):
    distance: float
    shots: int
    rng: Rng
    other: Rng
    seen: Annotated[list[float], 4]
    extra: Buffer[float]


HEADER = """import enum, math, random, statistics, time
import numpy as np
from qarena.core.geometry import clamp
from qarena.core.primitives import copy, fail
from qarena.core.random import Rng, below, uniform
from qarena import tanks
from qarena.core.named import named
LIMIT, PAIR, REWARDS, EDGES, EMPTY = 4, (1, 2), {"hit": 1}, np.zeros(3), []
Move = enum.Enum("Move", "AHEAD BACK")
def twice(x): return 2 * x
def nothing(robot): robot.shots += 1
def drawn(robot): return uniform(robot.rng)
def pause(): yield
class Gun: pass
NAMES = ['ahead', 'back']
"""


def loaded(text):
    """The function `turn` of a file, and the line that is marked with `# here`."""
    source = HEADER + textwrap.dedent(text)
    line = next(number for number, line in enumerate(source.splitlines(), 1) if line.endswith("# here"))
    return run_source(source, "robots/mine.py")["turn"], line


def in_turn(body):
    marked = body if "# here" in body else f"{body}  # here"
    return loaded("def turn(robot):\n" + textwrap.indent(marked, "    "))


def message_for(function):
    with pytest.raises(CodeError) as raised:
        check(function, [Body])
    return str(raised.value)


MISTAKES = {
    # Names
    "x = robot.distanse": "robot has no field 'distanse'. Did you mean 'distance'?",
    "robot.zzz = 1": "It has: distance, shots, rng",
    "x = LIMT": "'LIMT' is not defined. Did you mean 'LIMIT'?",
    "x = math.sqr(2)": "math has no 'sqr'. Did you mean 'sqrt'?",
    "x = robot.distance.x": "robot.distance is a float, which has no field 'x'",
    "x = robot.distance()": "robot.distance is a float, not a function",
    "x = twice + 1": "+ needs a number, not a function. Call it",
    # Kinds
    "robot.shots = robot.shots / 2": "a float is stored in robot.shots, which holds an int. Say int(...)",
    "robot.shots += 0.5": "a float is stored in robot.shots",
    "robot.distance = 1, 2": "robot.distance holds a float, not a tuple of 2",
    "robot.rng = robot.other": "Say copy(target, source)",
    "copy(robot.rng, robot)": "copy() works on records of one type",
    "x = robot.seen[robot.distance]": "an index needs an int, not a float",
    "for i in range(robot.shots / 2): pass": "range() needs an int, not a float",
    "for i in range(0, 4, 0): pass": "the step of a range cannot be 0",
    "x = robot.distance[0]": "a float has no items",
    "x = 1 if robot.shots else robot.rng": "cannot be an int in one case and a Rng record in another",
    "if robot.rng: pass": "a condition needs a number, not a Rng record",
    "x = robot.shots == 'ahead'": "an int cannot be compared with a text",
    "robot.set_ahead(5)": "robot has no method 'set_ahead'. Call a function, as in set_ahead(robot, ...)",
    "x = robot.distance & 1": "& needs an int",
    "x = ~(robot.shots > 1)": "Say `not`",
    "x = robot.shots ** -1": "Make the base a float",
    "robot.shots = 2**64 - robot.shots": "does not fit in 64 bits",
    "a, b, c = PAIR": "3 values are needed, not a tuple of 2",
    "x = nothing(robot)": "nothing(robot) returns nothing",
    "robot.shots == 1": "does nothing",
    # Constant indices
    "x = robot.seen[4]": "index 4 is out of range for robot.seen, which has 4 items",
    "robot.seen[-5] = 1": "index -5 is out of range",
    "x = robot.seen[LIMIT]": "index 4 is out of range",
    "x = PAIR[2]": "index 2 is out of range for PAIR",
    # Flow
    "if robot.shots:\n    x = 1\nrobot.shots = x  # here": "x may have no value here",
    "for i in range(robot.shots):\n    pass\nrobot.shots = i  # here": "i may have no value here",
    "while robot.shots:\n    robot.shots = x  # here\n    x = 1": "x may have no value here",
    "LIMIT += 1": "LIMIT is used before it is given a value",
    "if robot.shots:\n    return 1\nrobot.shots = 1  # here": "returns an int on some paths and nothing on this",
    "if robot.shots:\n    return  # here\nreturn 1": "nothing on this one",
    "x = " + "+".join("1" * 400): "nests more than 100 deep",
    "x = " + " or ".join("1" * 400): "nests more than 100 deep",
    "turn(robot)": "a function cannot call itself (turn -> turn)",
    # Calls
    "x = twice()": "twice(x): missing a required argument: 'x'",
    "x = twice(1, 2)": "twice(x): too many positional arguments",
    "x = twice(1, y=1)": "unexpected keyword argument 'y'",
    "x = clamp(high=drawn(robot), low=drawn(robot), value=0)": "in the order of the parameters",
    "x = math.atan2(1)": "atan2() takes 2 arguments here, not 1",
    "x = max(robot.distance)": "takes several numbers, or a list or tuple of them",
    "fail(3)": "a message is a text, not an int",
    "x = uniform(robot)": "uniform() cannot be called like this: rng has no field 'state'",
    "x = below(robot.rng, 2.5)": "below() cannot be called like this: shr64() needs an int, not a float",
    # Waiting
    "pause()": "Write `yield from pause()`",
    "yield pause()": "write `yield from pause()`",
    "yield from twice(1)": "does not wait, so call it without `yield from`",
    "yield 3": "gives no value",
    "x = 1 + (yield)": "on a line of its own",
    "while robot.distance != 0: pass": "put `yield` in it",
    # Constants, lists and inner functions
    "x = REWARDS[robot.shots]": "a text cannot be compared with an int",
    "x = REWARDS['hot']": "REWARDS['hot'] fails with KeyError",
    "REWARDS['hit'] += 1": "cannot be changed",
    "EMPTY.append(1)": "EMPTY cannot be changed",
    "EDGES[0] = 1": "EDGES cannot be changed",
    "x = (1, 2); x[0] = 3": "x cannot be changed",
    "x = [1]; x.append('a')": "cannot be an int in one case and a text in another",
    "x = np.array([1, 2]); x[0] = 0.5": "Make it of floats from the start",
    "robot.seen.append(1)": "deque(maxlen=8)",
    "x = Move.AHED": "Did you mean 'AHEAD'?",
    "x = robot.shots == Move.AHEAD": "make its class an IntEnum",
    "x = named(robot.shots, NAMES) == 'ahed'": "there is no action 'ahed'. Did you mean 'ahead'?",
    "x = named(robot.shots, NAMES) in ('back', 'left')": "there is no action 'left'",
    "x = Rng.state": "a record must come in as a parameter",
    "x = robot.shots is 1.5": "compare numbers with ==",
    "x = 1; fs = [lambda: x]; x = 2; fs[0]()": "this function uses x, which changes",
    "def again(): again()  # here\nagain()": "cannot call itself",
    "print(f'{robot.distance:d}')": "a float cannot be written with the format 'd'",
    "print(robot)": "Print its fields",
    # What to write instead
    "random.seed(1)": "qarena sets the seed",
    "x = np.cumsum(PAIR)": "write a comprehension or a for loop",
    "x = time.time()": "the game's own clock",
    "x = {1, robot.shots}": "use a tuple",
    "x = {robot.shots: 1}": "keys that are constants",
    "x = '%d %d' % robot.shots": "Write an f-string",
    "x = EDGES.sum(axis=robot.distance)": "sum() cannot be called like this",
    "old = robot.seen\nrobot.seen = PAIR + PAIR  # here": "There, write robot.seen.copy()",
    "x = Gun()": "make it a NamedTuple or a dataclass",
    "x = tanks.normal_relative_angle(1)": "Use relative_angle from qarena",
    "global LIMIT": "keep what changes in a field of Memory",
    "for i in PAIR:  # here\n    pass\nelse:\n    pass": "a loop cannot have an else",
    "match robot.shots:\n    case other:  # here\n        pass": "a case is a constant",
    "del robot": "del cannot be used",
}


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("code", MISTAKES, ids=lambda code: code[:80])
def test_a_mistake_is_named_with_its_file_and_line(code):
    turn, line = in_turn(code)
    message = message_for(turn)
    assert message.startswith(f"mine.py:{line}: ")
    assert MISTAKES[code] in message


def test_the_message_follows_the_calls_through_the_users_functions():
    turn, line = loaded("""
        def inner(value):
            return uniform(value)  # here
        def middle(robot):
            return inner(robot.rng) + inner(robot.seen)
        def turn(robot):
            middle(robot)
        """)
    assert message_for(turn).splitlines() == [
        f"mine.py:{line}: uniform() cannot be called like this: rng is a list of 4, which has no field 'state'",
        f"  called from middle at mine.py:{line + 2}",
        f"  called from turn at mine.py:{line + 4}",
    ]


def test_all_mistakes_are_reported_at_once_and_none_that_only_follows_from_another():
    turn, line = loaded("""
        def first(robot):
            gap = robot.distanse  # here
            for item in robot.nothing:
                robot.shots = item + gap
                robot.shots = 0.5
            return gap
        def turn(robot):
            robot.distance = first(robot) + 1
            if robot.shoots:
                time.sleep(1)
            robot.seen[9] = first(robot)
            robot.seen[9] = 1
        """)
    lines = [text for text in message_for(turn).splitlines() if not text.startswith("  called from")]
    assert [int(text.split(":")[1]) - line for text in lines] == [0, 1, 3, 7, 8, 10]


def test_a_list_cannot_be_kept_across_a_yield():
    turn, line = loaded("""
        from qarena.core.routines import proceed
        def act(routine):  # here
            steps = [2 * k for k in PAIR]
            yield
            routine.step = steps[0]
        def turn(routine):
            proceed(routine, act(routine))
        """)
    with pytest.raises(CodeError, match=rf"mine.py:{line}: a list \(steps\) lasts only for its turn"):
        Lowering().entry(turn, [Routine])


def test_a_result_that_the_library_cannot_use_is_blamed_on_the_users_function():
    state, line = loaded("def turn(robot):  # here\n    return PAIR")
    names = {"__name__": Kernel.__module__, "state": state}
    adapter = run_source("def adapter(robot):\n    a, b, c = state(robot)", "adapter", names)["adapter"]
    assert message_for(adapter).startswith(f"mine.py:{line}: turn() returns a tuple of 2, but 3 values are needed")


def test_a_function_is_typed_once_for_each_set_of_argument_kinds():
    program = check(in_turn("robot.distance = twice(1) + twice(robot.shots) + twice(0.5)")[0], [Body])
    assert [node.kind for node in walk(program.body) if isinstance(node, Call)] == [int, int, float]
    assert len(reachable(program)) == 3


def test_only_a_kernel_that_asks_for_it_is_checked():
    turn, line = in_turn("robot.shots = 2.5")
    with pytest.raises(CodeError, match=f"mine.py:{line}: a float is stored"):
        Kernel(turn, checked=True).bind(Body())
    body = Body()
    call(Kernel(turn).bind(body))
    assert body.shots == 2


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("robot.distance = robot.extra[0]", "index 0 is out of range for robot.extra, which has 0 items"),
        ("robot.distance = robot.extra[-1]", "index -1 is out of range for robot.extra, which has 0 items"),
        ("robot.distance = 2 ** (robot.shots - 1)", "an int to the power -1 is not an int"),
        ("robot.shots **= robot.shots - 1", "an int to the power -1 is not an int"),
        ("for i in range(0, 4, robot.shots): pass", "the step of a range cannot be 0"),
        ("assert robot.shots > 0", "assert robot.shots > 0 failed"),
    ],
)
def test_what_only_running_can_show_is_named_with_its_line_too(code, cause):
    turn, line = in_turn(code)
    with pytest.raises(CodeError) as raised:
        call(Kernel(turn, checked=True).bind(Body()))
    assert str(raised.value).startswith(f"mine.py:{line}: {cause}")
