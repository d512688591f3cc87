"""The network: its gradients, its optimisers, its targets, and what it can learn."""

import math

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena import Angle, Choice, Flag, InputError, Range
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.core.records import Buffer, Single, as_array
from qarena.core.seat import Seat
from qarena.learn.inputs import encode, encoder_for
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode, Progress
from qarena.learn.network.batches import add_gradient, evaluate_all, new_batch
from qarena.learn.network.layers import tanh
from qarena.learn.network.optimisers import descend, new_optimiser
from qarena.learn.network.settings import NetworkSettings
from qarena.learn.network.shapes import matrices, parts_of
from qarena.learn.settings import LearnerSettings

ONLINE = {"replay": 1, "target_every": 0, "optimiser": "sgd", "momentum": 0}
LAYOUTS = ("shared", "action-in", "separate")
OUTPUTS = [*({"layout": layout, "head": "plain"} for layout in LAYOUTS), {"head": "dueling"}]
shapes = st.fixed_dictionaries(
    {
        "hidden": st.lists(st.integers(1, 5), max_size=3),
        "activation": st.sampled_from(["relu", "tanh", "sigmoid"]),
        "normalise": st.booleans(),
    }
).flatmap(lambda shape: st.sampled_from([shape | output for output in OUTPUTS]))


def learner_for(axes, actions, seed=0, network=None, **settings):
    space = Space(axes, tuple(map(str, range(actions))))
    return new_learner(space, LearnerSettings(values="network", network=network or {}, **settings), seed)


def values_at(learner, observation):
    agent = Agent(learner, Mode.GREEDY)
    agent.start(observation)
    return np.array([option["value"] for option in learner.explain(agent.decision)["options"]])


def random_network(shape, seed):
    """A learner with random weights, five observations, and a batch that holds them."""
    rng = np.random.default_rng(seed)
    learner = learner_for({"x": Range(-1, 1), "y": Range(-1, 1)}, 3, network=shape)
    learner.arrays["parameters"][:] = rng.normal(0, 0.7, len(learner.arrays["parameters"]))
    inputs, batch = rng.uniform(-1, 1, (5, 2)).astype(np.float32), new_batch(learner.network, 7)
    batch.size = 5
    as_array(batch.rows)[:5], as_array(batch.actions)[:5] = range(5), rng.integers(0, 3, 5)
    as_array(batch.targets)[:5] = rng.normal(size=5)
    return learner, inputs, batch


@given(shapes, st.integers(0, 1000), st.sampled_from([math.inf, 0.5]))
def test_gradients_match_finite_differences(shape, seed, huber):
    learner, inputs, batch = random_network(shape, seed)
    batch.huber, parameters, agent = huber, learner.arrays["parameters"], Agent(learner, Mode.GREEDY)
    add_gradient(learner.network, batch, Buffer[Single](inputs), 5)

    def loss():
        errors = []
        for example, observation in enumerate(inputs):
            agent.start(observation)
            errors.append(abs(learner.options(agent.decision).values[batch.actions[example]] - batch.targets[example]))
        pulls = np.minimum(errors, huber)
        return np.mean(pulls * (errors - pulls / 2))

    deltas = []
    for index, original in enumerate(parameters.copy()):
        ends = np.float32([original - 1e-5, original + 1e-5])
        losses = []
        for parameters[index] in (*ends, original):
            losses.append(loss())
        deltas.append((losses[1] - losses[0]) / float(ends[1] - ends[0]))
    for layer in learner.network.layers:
        if layer.is_fixed:
            deltas[layer.weights :] = [0] * (len(deltas) - layer.weights)
    assert as_array(batch.gradient) == pytest.approx(deltas, rel=2e-3, abs=2e-4)


@given(shapes, st.integers(0, 1000))
def test_a_batch_has_the_values_of_its_observations_one_by_one(shape, seed):
    learner, inputs, batch = random_network(shape, seed)
    values = np.zeros((5, 3))
    evaluate_all(learner.network, learner.network.parameters, batch, Buffer[Single](inputs), Buffer[float](values))
    assert values == pytest.approx(np.array([values_at(learner, row) for row in inputs]), abs=1e-4)


def test_the_action_in_layout_is_one_network_with_a_one_hot_action():
    learner, inputs, _ = random_network({"hidden": [4], "activation": "tanh", "layout": "action-in", **ONLINE}, 0)
    layers = list(matrices(learner.network))
    first = np.vstack([layers[0][0], *(biases for _, biases in layers[::2])])
    both = np.hstack([np.tile(inputs[0], (3, 1)), np.eye(3)])
    expected = np.tanh(both @ first) @ layers[1][0] + layers[1][1]
    assert values_at(learner, inputs[0]) == pytest.approx(expected.ravel(), abs=1e-4)


def test_tanh_is_close_to_the_true_one_and_stays_inside_its_range():
    xs = np.linspace(-20, 20, 8001)
    ours = np.array([tanh(x) for x in xs])
    assert np.abs(ours - np.tanh(xs)).max() < 1e-5
    assert np.abs(ours).max() <= 1


def steps_of(gradients, **settings):
    optimiser, parameter = new_optimiser(NetworkSettings(**settings), 1), Buffer[Single].of(1)
    for gradient in gradients:
        descend(optimiser, 0.1, parameter, Buffer[Single](np.float32([gradient])))
        yield parameter[0]


def test_sgd_adds_a_share_of_its_last_step():
    assert list(steps_of([1, 2], optimiser="sgd", momentum=0.5)) == pytest.approx([-0.1, -0.1 - 0.1 * 2.5])


def test_adam_divides_the_mean_gradient_by_its_root_mean_square():
    mean, square = (0.09 * 4 - 0.1 * 2) / 0.19, (0.000999 * 16 + 0.001 * 4) / 0.001999
    assert list(steps_of([4, -2])) == pytest.approx([-0.1, -0.1 - 0.1 * mean / square**0.5], rel=1e-4)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("scaled", [0.5, 1, 0, 0, 0, 1, 1]),
        ("numbers", [0.5, 1, 0, 1, 1]),
        ("bins", [0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1]),
    ],
)
def test_inputs_are_scaled_from_the_axes(style, expected):
    encoder = encoder_for(Space({"r": Range(100, 500, 2), "a": Angle(4), "c": Choice(3), "f": Flag}, ()), style)
    seat, inputs = Seat(), Buffer[float].of(encoder.width)
    seat.observation[:4] = 400, math.pi / 2, 2, 1
    encode(encoder, seat, inputs)
    assert list(inputs) == pytest.approx(expected)


@pytest.mark.parametrize("output", OUTPUTS)
def test_values_start_at_the_initial_value(output):
    learner = learner_for({"x": Range(0, 1)}, 3, network=output | {"value_scale": 4}, initial_value=2)
    assert values_at(learner, [0.3]) == pytest.approx([2, 2, 2])


def test_layer_normalisation_standardises_each_examples_sums_before_the_activation():
    learner, inputs, _ = random_network({"hidden": [6], "head": "plain", "normalise": True}, 0)
    (first, first_biases), (gains, shifts), (last, last_biases) = matrices(learner.network)
    sums = inputs[0] @ first + first_biases
    hidden = np.maximum((sums - sums.mean()) / np.sqrt(sums.var() + 1e-5) * gains[0] + shifts, 0)
    assert values_at(learner, inputs[0]) == pytest.approx(hidden @ last + last_biases, abs=1e-4)


@pytest.mark.parametrize(
    ("head", "outputs", "expected"),
    [("dueling", [10, 1, 2, 3, 6], [8, 9, 10, 13]), ("factored", [10, 1, 5, 0, 1], [7.5, 8.5, 11.5, 12.5])],
)
def test_a_head_adds_advantages_less_their_mean_to_the_value_of_the_state(head, outputs, expected):
    space = Space({"x": Range(0, 1)}, ("stay, 1", "stay, 3", "go, 1", "go, 3"))
    learner = new_learner(space, LearnerSettings(values="network", network={"hidden": [], "head": head}))
    next(matrices(learner.network))[1][:] = outputs
    assert values_at(learner, [0.3]).tolist() == expected


@pytest.mark.parametrize("actions", [("up, fast", "down"), ("a, 1", "b, 2"), ("a", "b")])
def test_actions_that_are_not_all_combinations_of_parts_have_one_part(actions):
    assert parts_of(actions) == [(action,) for action in actions]


def linear(values, network=None, **settings):
    """A network with no hidden layer on one-hot states, which is a table with a bias for each action."""
    network = ONLINE | {"hidden": [], "inputs": "bins", "rate": 0.25} | (network or {})
    learner = learner_for({"state": Choice(len(values))}, 2, network=network, **{"epsilon": 0, **settings})
    next(matrices(learner.network))[0][:] = values
    return learner


@pytest.mark.parametrize(
    ("rule", "ending", "forbidden", "next_value"),
    [
        ("q-learning", (False, False), None, -2),
        ("q-learning", (False, True), None, -2),
        ("q-learning", (True, False), None, 0),
        ("q-learning", (False, False), 1, -4),
        ("double-q", (False, False), 1, -4),
        ("expected-sarsa", (False, False), None, -2.5),
        ("sarsa", (False, False), None, None),
    ],
)
def test_the_online_form_takes_one_gradient_step_towards_the_rules_target(rule, ending, forbidden, next_value):
    learner = linear([[1, 1], [-4, -2]], rule=rule, epsilon=0.5)
    agent = Agent(learner)
    first = agent.start([0])
    if forbidden:
        agent.seat.masked = agent.seat.forbidden[forbidden] = True
    second = agent.step([1], 3.0, *ending)
    target = 3 + 0.9 * ((-4, -2)[second] if next_value is None else next_value)
    assert values_at(learner, [0])[first] == pytest.approx(1 + 2 * 0.25 * (target - 1))  # a weight and a bias move


@pytest.mark.parametrize(("rule", "next_value"), [("q-learning", 7), ("double-q", 5)])
def test_the_target_network_values_the_next_state_and_double_q_picks_by_the_other(rule, next_value):
    learner = linear([[1, 0], [7, 5]], {"target_every": 2}, rule=rule)
    agent = Agent(learner)
    next(matrices(learner.network))[0][1] = [0, 1]
    agent.start([0])
    agent.step([1], 0, False, False)
    assert learner.training.batch.targets[0] == pytest.approx(0.9 * next_value)
    assert list(learner.training.target_parameters) != list(learner.network.parameters)
    agent.step([1], 0, False, False)
    assert list(learner.training.target_parameters) == list(learner.network.parameters)


@pytest.mark.parametrize(("terminated", "discounts"), [(True, [0.125, 0, 0, 0]), (False, [0.125, 0.125, 0.25, 0.5])])
def test_n_step_returns_sum_rewards_up_to_the_end_of_the_episode(terminated, discounts):
    learner = linear([[0, 0]] * 5, {"steps": 3, "replay": 10}, gamma=0.5)
    agent = Agent(learner)
    agent.start([0])
    for state, reward in enumerate([8, 16, 32, 64], 1):
        agent.step([state], reward, terminated and state == 4, state == 4)
    replay = learner.training.replay
    assert replay.stored == 4
    assert list(replay.returns)[:4] == [8 + 8 + 8, 16 + 16 + 16, 32 + 32, 64]
    assert list(replay.discounts)[:4] == discounts
    assert as_array(replay.inputs).reshape(-1, 5)[:4].argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert as_array(replay.next_inputs).reshape(-1, 5)[:4].argmax(axis=1).tolist() == [3, 4, 4, 4]


def test_seats_that_share_a_network_keep_their_transitions_apart():
    learner = linear([[0, 0]] * 4, {"replay": 2})
    one, other = Agent(learner), Agent(learner)
    one.start([0]), other.start([2])
    one.step([1], 1, False, False), other.step([3], 2, False, False)
    replay = learner.training.replay
    assert as_array(replay.inputs).reshape(2, 4).argmax(axis=1).tolist() == [0, 2]
    assert as_array(replay.next_inputs).reshape(2, 4).argmax(axis=1).tolist() == [1, 3]


def test_updates_wait_for_the_warm_up_and_then_come_at_their_pace():
    learner = linear([[0, 0]], {"replay": 100, "warm_up": 10, "update_every": 5})
    agent = Agent(learner)
    agent.start([0])
    for _ in range(24):
        agent.step([0], 1, False, False)
    assert learner.optimiser.steps == 3


def test_a_thinned_memory_reaches_further_back():
    learner = linear([[0, 0]], {"replay": 100, "keep": 0.25})
    agent = Agent(learner)
    agent.start([0])
    for time in range(2000):
        agent.step([0], time / 1000, False, False)
    replay = learner.training.replay
    assert learner.optimiser.steps == replay.stored == pytest.approx(500, abs=60)
    assert 1000 * np.ptp(as_array(replay.returns)) == pytest.approx(400, abs=100)


def test_a_round_reports_its_loss_and_how_far_the_values_moved():
    learner, progress = linear([[1, 0]]), Progress()
    agent, report = Agent(learner), learner.report(progress).link()
    for error in (4, 2):
        agent.start([0])
        agent.step([0], 5, True, False)
        call(report)
        assert progress.loss == error**2
    assert progress.change == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"hidden": [4096] * 3}, r"learner\.network\.hidden"), ({"replay": 10**7}, r"learner\.network\.replay")],
)
def test_a_network_that_is_too_large_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        learner_for({"state": Choice(100)}, 2, network=settings)


def test_a_replay_memory_balances_gymnasiums_cart_pole():
    axes = {"x": Range(-2.4, 2.4), "speed": Range(-3, 3), "angle": Range(-0.21, 0.21), "spin": Range(-3, 3)}
    network = {"steps": 8, "value_scale": 100, "update_every": 2, "target_every": 50, "decay_rounds": 200}
    learner = learner_for(axes, 2, 0, network, rule="double-q", gamma=0.99, epsilon=1, decay_rounds=120, decay_to=0.05)
    env = gymnasium.make("CartPole-v1")

    def episode(agent, seed):
        action, length, over = agent.start(env.reset(seed=seed)[0]), 0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(action)
            action, length = agent.step(observation, reward, terminated, truncated), length + 1
            over = terminated or truncated
        return length

    learning, frozen = Agent(learner), Agent(learner, Mode.GREEDY)
    for seed in range(200):
        episode(learning, seed)
    assert np.mean([episode(frozen, seed) for seed in range(1000, 1010)]) >= env.spec.reward_threshold
