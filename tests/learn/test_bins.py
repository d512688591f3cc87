import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena import Angle, Choice, InputError, Range
from qarena.core.axes import Space
from qarena.core.seat import Seat
from qarena.learn.bins import bin_of, binnings, state_of

FINITE = st.floats(allow_nan=False, allow_infinity=False)


def binned(axis, *values):
    made = binnings([axis])
    return [bin_of(made[0], value) for value in values]


def test_bins_are_half_open_with_open_ends():
    assert binned(Range(0, 600, bins=20), -5, 0, 29.999, 30, 569.9, 570, 1e9) == [0, 0, 0, 1, 18, 19, 19]


def test_sectors_are_centred_and_wrap():
    degrees = (0, 44.9, 45.1, 180, -180, -44.9, -45.1, 360, 720)
    assert binned(Angle(4), *map(math.radians, degrees)) == [0, 0, 1, 2, 2, 0, 3, 0, 0]
    assert binned(Angle(4, centred=False), -1e-300, 0, math.tau) == [3, 0, 0]


@given(st.lists(st.floats(-1e6, 1e6), unique=True, max_size=30), FINITE)
def test_a_range_is_binned_as_numpy_would(edges, value):
    edges = sorted(edges)
    assert binned(Range(0, 1, bins=edges), value, *edges) == np.digitize([value, *edges], edges).tolist()


@given(st.integers(1, 40), st.booleans(), FINITE)
def test_every_angle_has_a_sector(count, centred, angle):
    assert binned(Angle(count, centred), angle)[0] in range(count)


@given(st.integers(0, 19), FINITE)
def test_a_guess_never_changes_the_bin(guess, value):
    for binning in binnings([Range(0, 600, bins=20), Angle(20)]):
        assert bin_of(binning, value, guess) == bin_of(binning, value)


def test_the_four_axes_begin_their_sectors():
    for count in range(4, 101, 4):
        assert binned(Angle(count, centred=False), *(n * math.pi / 2 for n in range(4))) == [
            *range(0, count, count // 4)
        ]


def test_states_are_numbered_in_c_order_and_each_has_a_typical_observation():
    space = Space({"a": Range(0, 10, bins=[-2, 0, 10]), "b": Angle(3), "c": Choice(2)}, ("go",))
    axes, seat = binnings(space.axes.values()), Seat()
    for state in range(24):
        seat.observation[:3] = space.typical_observation(state)
        assert state_of(axes, seat) == state


@pytest.mark.parametrize(
    "make", [lambda: Range(0, 1, [2, 1]), lambda: Range(1, 1), lambda: Angle(0), lambda: Choice([])]
)
def test_impossible_axes_are_refused(make):
    with pytest.raises(InputError):
        make()
