import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena.core.seat import Seat
from qarena.learn.exploration import (
    EXP_STEP,
    Exploration,
    Options,
    choose,
    negative_exp,
    pick,
    scheduled,
)
from qarena.learn.learner import Mode, exploration_for
from qarena.learn.settings import LearnerSettings

BOLTZMANN = Exploration(boltzmann=True, start=1.0)


def weighed(exploration, values, seat=None):
    options = Options(count=len(values))
    options.values[: len(values)] = values
    action = choose(exploration, options, seat or Seat())
    return options, [weight / options.total for weight in options.weights[: len(values)]], action


def test_the_articles_printed_decision():
    values = [-2.6121109205097683, -0.9225833518300154, -1.9101180820403036]
    values += [-1.5324221662755257, -1.0267866181848935, -1.3407928359453818]
    printed = [0.050441674598822324, 0.27323856526964685, 0.10177968729898158]
    printed += [0.14848834415120214, 0.2461994580991779, 0.1798522705821701]
    options, chances, _ = weighed(BOLTZMANN, values)
    assert chances == pytest.approx(printed, abs=1e-15)
    assert pick(options, 0.46314301126269086) == 3


def test_boltzmann_does_not_overflow():
    assert weighed(BOLTZMANN, [1e6, 1e6 + math.log(3), -1e6])[1] == pytest.approx([0.25, 0.75, 0])


def test_epsilon_is_shared_among_all_actions_and_the_rest_among_the_best():
    assert weighed(Exploration(start=0.2), [-3, -1, -1, -2])[1] == pytest.approx([0.05, 0.45, 0.45, 0.05])


def test_ties_are_broken_at_random():
    seat = Seat()
    counts = Counter(weighed(Exploration(), [1, 0, 1, 1], seat)[2] for _ in range(900))
    assert set(counts) == {0, 2, 3}
    assert min(counts.values()) > 240


@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.booleans()), min_size=1, max_size=12).filter(
        lambda actions: not all(forbidden for _, forbidden in actions)
    ),
    st.booleans(),
    st.floats(0, 1),
    st.floats(0, 1, exclude_max=True),
)
def test_a_forbidden_action_is_never_drawn(actions, boltzmann, amount, draw):
    seat = Seat(masked=True)
    seat.forbidden[: len(actions)] = [forbidden for _, forbidden in actions]
    options, chances, _ = weighed(Exploration(boltzmann=boltzmann, start=amount), [value for value, _ in actions], seat)
    assert sum(chances) == pytest.approx(1)
    assert not seat.forbidden[pick(options, draw)]


@pytest.mark.parametrize(
    ("settings", "levels"),
    [
        ({}, [0.8, 0.8, 0.8, 0.8]),
        ({"decay_rounds": 100}, [0.8, 0.4, 0, 0]),
        ({"decay_rounds": 100, "decay_to": 0.25}, [0.8, 0.5, 0.2, 0.2]),
        ({"decay_rounds": 100, "decay_to": 0.25, "schedule": "exponential"}, [0.8, 0.4, 0.2, 0.2]),
        ({"cutoff_round": 100}, [0.8, 0.8, 0, 0]),
    ],
)
def test_schedules(settings, levels):
    exploration = exploration_for(LearnerSettings(epsilon=0.8, **settings), Mode.LEARN)
    assert [scheduled(exploration, rounds) for rounds in (0, 50, 100, 500)] == pytest.approx(levels)


@given(st.floats(0, 39))
def test_boltzmann_weights_are_exponential(gap):
    assert negative_exp(gap / EXP_STEP) == pytest.approx(math.exp(-gap), rel=1e-15, abs=0)


@pytest.mark.parametrize("steps", [41 / EXP_STEP, math.inf, math.nan])
def test_a_weight_past_the_table_is_zero(steps):
    assert negative_exp(steps) == 0
