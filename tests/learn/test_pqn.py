"""PQN: its returns, its updates in shards, and the settings that pick it."""

import numpy as np
import pytest
from lab.stored_bytes import stored

import qarena
from qarena import Choice, InputError
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.core.records import as_array
from qarena.core.seat import Seat
from qarena.learn.crew import Crew
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode
from qarena.learn.network.pqn import grow_scale
from qarena.learn.network.shapes import matrices
from qarena.learn.settings import LearnerSettings

SPACE = Space({"state": Choice(4)}, ("left", "right"))
LINEAR = {"method": "pqn", "hidden": [], "head": "plain", "inputs": "bins", "value_scale": 1, "optimiser": "sgd"}
LINEAR |= {"momentum": 0, "rate": 0, "rollout": 4, "minibatches": 1, "reuse": 1, "trace_decay": 0.25}
PQN = {"learner.values": "network", "learner.network": {"hidden": 16, "rollout": 8, "rate": 0.003}}


def learner_with(network, **settings):
    return new_learner(SPACE, LearnerSettings(values="network", network=network, **settings))


def values_of(learner):
    agent, values = Agent(learner, Mode.GREEDY), []
    for state in range(4):
        agent.start([state])
        values.append(learner.options(agent.decision).values[:2])
    return np.array(values)


class Shards:
    """Two seats of a table-like network, in which the left action is worth 10 times the state and the right one -1."""

    def __init__(self, count, **network):
        self.learner = learner_with(LINEAR | network, gamma=0.5, epsilon=0)
        next(matrices(self.learner.network))[0][:] = [[0, -1], [10, -1], [20, -1], [30, -1]]
        self.pqn, self.seats = self.learner.merger(count, 2), [Seat(), Seat()]
        self.links = [
            (self.pqn.decision(number % count, seat).link(), self.pqn.question(number % count, seat).link())
            for number, seat in enumerate(self.seats)
        ]
        self.between = [self.pqn.between_passes(shard).link() for shard in range(count)]
        self.merge = self.pqn.merge(Crew()).link()

    def step(self, *told):
        for seat, (_, question), (state, reward, *flags) in zip(self.seats, self.links, told, strict=False):
            seat.observation[0], seat.reward = state, reward
            seat.first, seat.terminated = "first" in flags, "terminated" in flags
            call(question)
        for link in (*self.between, *(decision for decision, _ in self.links[: len(told)])):
            call(link)

    def returns(self):
        rollout = self.pqn.lesson.rollouts[0]
        count = rollout.count
        call(self.merge)
        return as_array(rollout.returns)[:count].tolist()


def blend(next_value, next_return):
    return 0.5 * (0.75 * next_value + 0.25 * next_return)


def test_a_return_blends_the_next_value_with_the_same_seats_next_return():
    shards = Shards(1)
    shards.step((0, 0, "first"), (3, 0, "first"))
    shards.step((1, 1), (2, 100))
    shards.step((2, 2), (1, 200, "terminated"))
    shards.step((3, 4), (3, 400))
    middle, last = 2 + blend(20, 4 + 15), 4 + 15
    assert shards.returns() == [1 + blend(10, middle), 100 + blend(20, 200), middle, 200, last, 400 + 15]


def test_a_return_stops_at_the_end_of_a_round_and_of_a_rollout_and_no_transition_is_lost():
    shards = Shards(1)
    for told in ((0, 0, "first"), (1, 1), (2, 0, "first"), (3, 2)):
        shards.step(told)
    assert shards.returns() == [1 + 5, 2 + 15]
    shards.step((1, 4))
    shards.step((2, 8))
    assert shards.returns() == [4 + blend(10, 8 + 10), 8 + 10]


@pytest.mark.parametrize("count", [1, 2])
def test_an_update_follows_the_mean_gradient_of_all_shards(count):
    shards = Shards(count, rate=0.5)
    shards.step((1, 0, "first"), (2, 0, "first"))
    shards.step((0, 18, "terminated"), (0, 4, "terminated"))
    call(shards.merge)
    first, second = 0.5 * (18 - 10) / 2, 0.5 * (4 - 20) / 2  # each moves its own weight, and the bias that all share
    assert values_of(shards.learner)[:, 0] == pytest.approx(np.array([0, 10 + first, 20 + second, 30]) + first + second)


@pytest.mark.parametrize("network", [{}, {"head": "plain"}, {"layout": "separate"}, {"layout": "action-in"}])
@pytest.mark.parametrize("hidden", [[], [3]])
def test_a_larger_scale_changes_no_value(network, hidden):
    learner = learner_with(network | {"hidden": hidden})
    rng = np.random.default_rng(0)
    for layer, arrays in zip(learner.network.layers, matrices(learner.network), strict=True):
        for array in () if layer.is_fixed else arrays:
            array[:] = rng.normal(size=array.shape)
    before = values_of(learner)
    grow_scale(learner.network, 8.0)
    assert learner.arrays["value_scale"] == [8]
    assert values_of(learner) == pytest.approx(before)


def test_a_seat_outside_any_shard_learns_too():
    learner = learner_with({"hidden": 8, "rollout": 2, "rate": 0.01, "trace_decay": 0}, gamma=0, epsilon=1)
    agent, state = Agent(learner), 0
    action = agent.start([state])
    for step in range(3000):
        reward, state = 100.0 * state * action, step % 4
        action = agent.step([state], reward, False, False)
    assert values_of(learner) == pytest.approx(np.array([[0, 0], [0, 100], [0, 200], [0, 300]]), abs=10)


def test_it_finds_the_grid_worlds_true_values_without_being_told_their_size(tmp_path):
    table = qarena.train("gridworld", out=tmp_path / "table")
    run = qarena.train("gridworld", settings=PQN | {"learner.network.trace_decay": 0}, out=tmp_path / "network")
    for row, column, action in np.argwhere(table.arrays["visits"] > 0):
        value = run.explain([row, column])["options"][action]["value"]
        assert value == pytest.approx(table.arrays["values"][row, column, action], abs=1)


@pytest.mark.parametrize("cases", [False, True])
def test_a_resumed_run_is_the_same_bit_for_bit_whatever_the_jobs(cases, tmp_path):
    settings = PQN | {"learner.cases.learn": cases, "shards": 3}
    whole = qarena.train("gridworld", settings=settings, rounds=600, out=tmp_path / "whole", jobs=1)
    half = qarena.train("gridworld", settings=settings, rounds=270, out=tmp_path / "parts", jobs=3)
    parts = qarena.train(resume=half, rounds=330, jobs=2)
    assert stored(parts) == stored(whole)


def test_a_run_that_diverges_stops(tmp_path):
    reckless = {"learner.network.optimiser": "sgd", "learner.network.rate": 10}
    with pytest.raises(InputError, match=r"diverged.*learner\.network\.rate"):
        qarena.train("gridworld", settings=PQN | reckless, out=tmp_path)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ("pqn", True, "dueling")),
        ({"network": {"hidden": 8, "layout": "separate"}}, ("pqn", True, "plain")),
        ({"network": {"replay": 100}}, ("replay", False, "plain")),
        ({"network": {"batch": 8, "head": "dueling"}}, ("replay", False, "dueling")),
        ({"rule": "sarsa"}, ("replay", False, "plain")),
        ({"rule": "sarsa", "network": {"method": "pqn"}}, ("pqn", True, "dueling")),
    ],
)
def test_the_method_follows_from_the_settings_that_are_given(settings, expected):
    made = LearnerSettings(values="network", **settings)
    assert (made.network.method, made.network.normalise, made.network.head) == expected
    assert LearnerSettings(**made.model_dump()) == made


@pytest.mark.parametrize(
    ("network", "learner", "message"),
    [
        ({"method": "pqn", "replay": 10}, {}, r"replay does nothing.*method=replay"),
        ({"rollout": 4, "replay": 10}, {}, r"rollout does nothing.*method=pqn"),
        ({"method": "pqn"}, {"rule": "double-q"}, r"double-q needs learner\.network\.method=replay"),
        ({"head": "dueling", "layout": "separate"}, {}, r"needs learner\.network\.layout=shared"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(network, learner, message, tmp_path):
    settings = {"learner": {"values": "network", "network": network, **learner}}
    with pytest.raises(InputError, match=message):
        qarena.train("gridworld", settings=settings, out=tmp_path)


def test_rollouts_that_are_too_large_are_refused():
    settings = LearnerSettings(values="network", network={"rollout": 1024})
    with pytest.raises(InputError, match=r"Lower learner\.network\.rollout"):
        new_learner(Space({"state": Choice(1000)}, SPACE.actions), settings).merger(8, 4096)
