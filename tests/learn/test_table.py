"""The update rules, on cases that can be worked out on paper and on Gymnasium's own problems."""

import itertools

import gymnasium
import numpy as np
import pytest

from qarena import Choice, InputError, Range
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode, Progress
from qarena.learn.settings import LearnerSettings
from qarena.learn.targets import UPDATE_RULES


def learner_for(states, actions, seed=0, **settings):
    space = Space({"state": Choice(states)}, tuple(map(str, range(actions))))
    return new_learner(space, LearnerSettings(**settings), seed)


def one_update(rule, terminated=False, truncated=False, forbidden=(), seed=0):
    learner = learner_for(2, 2, seed, rule=rule, alpha=0.5, gamma=0.9, epsilon=0.5)
    values = learner.arrays["values"]
    values[:] = [[1, 1], [-4, -2]]
    agent = Agent(learner)
    first = agent.start([0])
    for action in forbidden:
        agent.seat.masked = agent.seat.forbidden[action] = True
    second = agent.step([1], 3.0, terminated, truncated)
    assert learner.arrays["visits"].sum() == learner.arrays["visits"][0, first] == 1
    return values[0, first], second


def test_q_learning_takes_the_best_next_value_even_if_it_is_negative():
    assert one_update("q-learning")[0] == pytest.approx(1 + 0.5 * (3 + 0.9 * -2 - 1))


def test_sarsa_takes_the_value_of_the_action_that_follows():
    results = {action: value for value, action in (one_update("sarsa", seed=seed) for seed in range(20))}
    assert results == pytest.approx({0: 1 + 0.5 * (3 + 0.9 * -4 - 1), 1: 1 + 0.5 * (3 + 0.9 * -2 - 1)})


def test_expected_sarsa_takes_the_mean_by_the_policy():
    assert one_update("expected-sarsa")[0] == pytest.approx(1 + 0.5 * (3 + 0.9 * (0.25 * -4 + 0.75 * -2) - 1))


def test_double_q_lets_one_estimate_choose_and_the_other_judge():
    moved = set()
    for seed in range(10):
        learner = learner_for(2, 2, seed, rule="double-q", alpha=1.0, gamma=1.0)
        values, gaps = learner.arrays["values"], learner.arrays["gaps"]
        first, second = np.array([5.0, 1.0]), np.array([2.0, 3.0])
        values[1], gaps[1] = (first + second) / 2, (first - second) / 2
        agent = Agent(learner)
        cell = (0, agent.start([0]))
        agent.step([1], 0.0, False, False)
        moved.add((values[cell] + gaps[cell], values[cell] - gaps[cell]))
    assert moved == {(2.0, 0.0), (0.0, 1.0)}


@pytest.mark.parametrize("rule", UPDATE_RULES)
def test_nothing_is_bootstrapped_past_death_but_a_time_limit_still_is(rule):
    rate = 0.25 if rule == "double-q" else 0.5
    assert one_update(rule, terminated=True)[0] == pytest.approx(1 + rate * (3 - 1))
    assert one_update(rule, truncated=True) == one_update(rule)


@pytest.mark.parametrize("rule", UPDATE_RULES)
def test_forbidden_actions_do_not_count_in_the_target(rule):
    rate = 0.25 if rule == "double-q" else 0.5
    assert one_update(rule, forbidden=[1]) == (pytest.approx(1 + rate * (3 + 0.9 * -4 - 1)), 0)


def walk(learner, states, last_reward):
    agent = Agent(learner)
    actions = [agent.start(states[:1])] + [agent.step([state], 0.0, False, False) for state in states[1:]]
    agent.step([0], last_reward, True, False)
    return actions


def test_traces_carry_a_reward_back_and_are_replaced_on_a_second_visit():
    learner = learner_for(3, 1, rule="sarsa", alpha=1.0, gamma=0.5, trace_decay=0.5)
    walk(learner, [0, 1, 0, 2], 16.0)
    assert learner.arrays["values"].ravel().tolist() == [4, 1, 16]


def test_exploring_cuts_the_traces_of_q_learning():
    outcomes = set()
    for seed in range(12):
        learner = learner_for(2, 2, seed, alpha=1.0, gamma=1.0, trace_decay=1.0, epsilon=1.0)
        learner.arrays["values"][1] = [0, -1]
        first, second = walk(learner, [0, 1], 8.0)
        outcomes.add((second, learner.arrays["values"][0, first]))
    assert outcomes == {(0, 8.0), (1, 0.0)}


def test_averaging_makes_a_value_the_mean_of_its_returns():
    learner = learner_for(1, 1, alpha=0.0, averaging=True, initial_value=50)
    for reward in (1.0, 2.0, 9.0):
        walk(learner, [0], reward)
    assert learner.arrays["values"].item() == pytest.approx(4)


@pytest.mark.parametrize(("rule", "trace_decay"), list(itertools.product(UPDATE_RULES, (0.0, 0.8))))
def test_the_convergence_figure_is_the_squared_distance_between_the_tables_of_consecutive_rounds(rule, trace_decay):
    learner, progress = learner_for(4, 2, rule=rule, trace_decay=trace_decay, initial_spread=1.0), Progress()
    for states in np.random.default_rng(1).integers(4, size=(3, 30)):
        before = learner.arrays["values"].copy()
        walk(learner, states, 5.0)
        call(learner.report(progress).link())
        assert progress.change == pytest.approx(((learner.arrays["values"] - before) ** 2).sum())


def test_a_table_past_the_limit_is_refused_before_it_is_made():
    space = Space({name: Range(0, 1, bins=1000) for name in "abcde"}, ("go",))
    with pytest.raises(InputError, match="1,000,000,000,000,000 cells"):
        new_learner(space, LearnerSettings())


def episode(env, agent, state=None):
    observation, _ = env.reset()
    if state is not None:
        observation = env.unwrapped.s = state
    action, total, ended, path = agent.start([observation]), 0, False, []
    while not ended:
        observation, reward, terminated, truncated, _ = env.step(action)
        action = agent.step([observation], reward, terminated, truncated)
        total, ended, path = total + reward, terminated or truncated, [*path, observation]
    return total, path


def trained_on(name, episodes, **settings):
    env = gymnasium.make(name, max_episode_steps=200)
    env.reset(seed=0)
    learner = learner_for(int(env.observation_space.n), int(env.action_space.n), **settings)
    agent = Agent(learner)
    for _ in range(episodes):
        episode(env, agent)
    return env, Agent(learner, Mode.GREEDY)


def test_q_learning_walks_along_the_cliffs_edge():
    env, greedy = trained_on("CliffWalking-v1", 500, alpha=0.5, gamma=1.0)
    assert episode(env, greedy) == (-13, [*range(24, 36), 47])


@pytest.mark.parametrize("rule", ["sarsa", "expected-sarsa"])
def test_on_policy_rules_keep_away_from_the_cliff(rule):
    total, path = episode(*trained_on("CliffWalking-v1", 1200, rule=rule, alpha=0.1, gamma=1.0))
    assert total in (-15, -17)
    assert not set(path) & set(range(27, 33))


def test_q_learning_reaches_the_optimal_return_in_taxi():
    name = next(name for name in gymnasium.registry if name.startswith("Taxi-"))
    env, greedy = trained_on(name, 10_000, alpha=1.0, gamma=1.0, epsilon=0.1, initial_value=20)
    starts = np.flatnonzero(env.unwrapped.initial_state_distrib)
    assert np.mean([episode(env, greedy, start)[0] for start in starts]) == pytest.approx(7.93)


def test_a_table_may_have_as_many_features_as_a_seat():
    axes = {f"feature{number}": Choice(2 if number in (0, 63) else 1) for number in range(64)}
    learner = new_learner(Space(axes, ("only",)), LearnerSettings(alpha=1))
    agent = Agent(learner)
    agent.start([1] + [0] * 63)
    agent.step([0] * 64, 5.0, True, False)
    assert learner.arrays["values"].tolist() == [[0], [0], [5], [0]]
