"""The senses of a duellist, as plain Python."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarena import CodeError, duel, tanks
from qarena.tanks import Robot

FACTORS = st.floats(-2.0, 2.0)


def even():
    profile = duel.Profile()
    duel.blur(profile, 0.1)
    return profile


@settings(derandomize=True, max_examples=25, deadline=None)
@given(FACTORS, FACTORS)
def test_the_mass_of_an_even_profile_is_the_share_of_its_width(low, high):
    inside = min(high, 1.25) - max(low, -1.25)
    assert duel.mass(even(), low, high) == pytest.approx(max(inside, 0.0) / 2.5, abs=1e-9)


def test_any_number_has_a_bin():
    assert [duel.bin_of(factor) for factor in (-math.inf, math.nan, 0.0, math.inf)] == [0, 0, 55, 110]


def test_a_shadow_takes_away_from_the_exposure():
    threat = duel.Threat()
    threat.lit.bins[:] = [0.0 if index < 55 else 0.5 if index == 55 else 1.0 for index in range(duel.BINS)]
    assert duel.exposure(threat, even(), -2.0, 2.0) == pytest.approx(0.5)
    assert duel.exposure(threat, even(), -1.0, -0.1) == 0.0


def test_a_view_or_a_guess_that_does_not_exist_is_refused():
    with pytest.raises(CodeError, match="no view 7"):
        duel.recall(duel.Study(), duel.Settings(), duel.Situation(), 7, duel.Profile())
    with pytest.raises(CodeError, match="no guess -1"):
        duel.trust(duel.Beliefs(), -1)


@pytest.mark.parametrize("side", [-1.0, 0.0, 1.0])
def test_a_path_meets_a_wave_on_the_side_to_which_it_drives(side):
    robot = Robot(field_width=800.0, field_height=600.0, x=400.0, y=400.0, heading=math.pi / 2, time=10)
    waves, path = duel.Waves(coming=1), duel.Path()
    situation = duel.situation_of(waves, waves.threats[0])
    situation.low, situation.high = math.inf, -math.inf
    tanks.launch(situation.wave, 400.0, 120.0, 10, 2.0, 0.0, 1.0)
    duel.begin_path(robot, waves, path)
    duel.extend_path(robot, waves, path, duel.Leg(x=400.0, y=120.0, side=side), 0, 1)
    assert (duel.turns_to_impact(robot, waves, 0), duel.turns_to_impact(robot, waves, 1)) == (20.0, math.inf)
    assert (path.passed, path.crashed) == (1, False)
    assert (path.lows[0] + path.highs[0]) / 2 == pytest.approx(0.78 * side, abs=0.06)
    assert 0.1 < path.highs[0] - path.lows[0] < 0.3
