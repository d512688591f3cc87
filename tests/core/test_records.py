import gc
import math
import weakref
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena import CodeError, Record, absolute_angle, relative_angle
from qarena.compiler.kernels import Kernel, bind
from qarena.compiler.source import run_source
from qarena.core.links import Link, call
from qarena.core.primitives import clear, copy, fail
from qarena.core.random import Rng, below, next_bits, normal, uniform
from qarena.core.records import Buffer, as_array


class Part(Record):
    size: float = 2.0
    on: bool


class Whole(Record):
    parts: Annotated[list[Part], 3]
    numbers: Buffer[float]
    rng: Rng
    count: int
    then: Link


def rearrange(whole):
    whole.parts[0].size, whole.parts[0].on = 7.0, True
    copy(whole.parts[1], whole.parts[0])
    clear(whole.parts[0])
    whole.numbers[len(whole.numbers) - 1] = uniform(whole.rng) + normal(whole.rng)
    whole.count = below(whole.rng, 1000)
    call(whole.then)


def grow(part):
    if part.size > 2.5:
        fail("{} is too großartig", part.size)
    part.size += 1.0


@pytest.mark.parametrize("outer", [False, True], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("inner", [False, True], ids=["calls compiled", "calls interpreted"])
def test_compiled_code_and_python_share_records_and_call_each_other(outer, inner):
    array, reference = np.zeros(4), Rng()
    whole = Whole(numbers=Buffer[float](array))
    whole.then = Kernel(grow, inner).bind(whole.parts[2])
    link = Kernel(rearrange, outer).bind(whole)
    call(link)
    assert [(part.size, part.on) for part in whole.parts] == [(2.0, False), (7.0, True), (3.0, False)]
    assert array.tolist() == [0, 0, 0, uniform(reference) + normal(reference)]
    assert whole.count == below(reference, 1000)
    with pytest.raises(CodeError, match="3 is too großartig"):
        call(link)


def test_a_link_keeps_its_records_alive():
    link = bind(grow, Part())
    litter = [Part(size=9.0) for _ in range(1000)]
    call(link)
    assert {part.size for part in litter} == {9.0}


@pytest.mark.parametrize("keep", [lambda whole: as_array(whole.numbers), lambda whole: bind(rearrange, whole).run])
def test_views_and_bound_functions_keep_a_buffers_memory_alive(keep):
    array = np.ones(4)
    memory, kept = weakref.ref(array), keep(Whole(numbers=Buffer[float](array)))
    del array
    gc.collect()
    assert memory() is not None
    del kept
    gc.collect()
    assert memory() is None


def test_a_misspelt_field_cannot_be_set():
    with pytest.raises(AttributeError):
        Part().sise = 1.0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count = 0", "Memory.count needs a type: write `count: int = 0`"),
        ("count: int = 0.5", "Memory.count is an int of 64 bits, so it cannot start at 0.5"),
        ("count: int = 2**63", "Memory.count is an int of 64 bits"),
        ("size: float = None", "Memory.size must start at a number"),
        ("seen: Annotated[list[float], 2] = [1.0]", "Memory.seen is a list that has no fixed length"),
        ("seen: list[float] = []", "or let it grow as a deque"),
        ("seen: __import__('collections').deque", "Memory.seen is a deque that has no limit"),
        ("mode: str = 'x' * 33", "holds a text of up to 32 bytes"),
        ("seen: dict", "Memory.seen cannot be a dict"),
        ("part: Part = Part()", "Memory.part cannot have a default"),
        ("def __init__(self): self.count = 3", "Memory.__init__ would never run"),
    ],
)
def test_a_start_that_would_not_take_effect_is_refused(line, cause):
    with pytest.raises(TypeError, match=cause):
        run_source(f"class Memory(Record):\n    {line}", "mine.py", globals() | {"__name__": "mine"})


def test_the_generator_is_splitmix64():
    rng = Rng(state=1234567)
    assert [next_bits(rng) % 2**64 for _ in range(2)] == [6457827717110365317, 3203168211198807973]


@given(st.floats(-1e4, 1e4) | st.sampled_from([math.tau, -math.tau, math.pi, -math.pi, 2 * math.tau]))
def test_angles_wrap_as_robocode_wraps_them(angle):
    rest = math.fmod(angle, math.tau)
    assert absolute_angle(angle) == (rest + math.tau if rest < 0 else rest)
    assert relative_angle(angle) == (
        rest - math.tau if rest >= math.pi else rest + math.tau if rest < -math.pi else rest
    )
