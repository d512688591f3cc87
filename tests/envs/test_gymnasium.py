import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import given
from hypothesis import strategies as st

import qarena
import qarena.envs
from qarena.compiler.kernels import Kernel
from qarena.errors import InputError
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.training.setup import Setup

GRID, TANK = "qarena/GridWorld-v0", "qarena/Tank-v0"
UP, RIGHT, DOWN, LEFT = range(4)

pytestmark = pytest.mark.filterwarnings("error")


def episode(env, actions, seed=None):
    """The first observation, then (observation, reward, terminated, truncated) for each step."""
    steps, over = [env.reset(seed=seed)[0]], False
    while not over:
        steps.append(env.step(actions[(len(steps) - 1) % len(actions)])[:4])
        over = any(steps[-1][2:])
    return steps


@pytest.mark.parametrize("observations", ["scaled", "raw", "discrete"])
@pytest.mark.parametrize("name", [GRID, TANK])
def test_gymnasiums_checker_has_no_complaint(name, observations):
    check_env(gymnasium.make(name, observations=observations).unwrapped)


def test_the_grid_pays_at_the_goal_and_says_which_moves_stay_inside():
    env = gymnasium.make(GRID)
    seed = next(seed for seed in range(99) if env.reset(seed=seed)[0] == 3)  # the bottom left cell
    assert env.reset(seed=seed)[1]["action_mask"].tolist() == [1, 1, 0, 0]
    assert env.unwrapped.action_masks().tolist() == [True, True, False, False]
    assert [env.step(move)[:3] for move in (LEFT, UP, RIGHT)] == [(3, 0, False), (0, 0, False), (1, 0, False)]
    state, reward, terminated, truncated, info = env.step(RIGHT)
    assert (state, reward, terminated, truncated, info["won"]) == (2, 100, True, False, True)
    assert info["action_mask"].any()


def test_a_step_limit_truncates():
    steps = episode(gymnasium.make(GRID, settings={"game.step_limit": 7}), [LEFT], seed=0)
    assert len(steps) == 1 + 7
    assert steps[-1][2:] == (False, True)


def test_the_three_forms_describe_one_state():
    raw, scaled, discrete = (
        episode(gymnasium.make(TANK, observations=form, field="400x400"), [2], seed=1)[9][0]
        for form in ("raw", "scaled", "discrete")
    )
    heading, distance, bearing, wall, bullet = raw
    expected = [np.sin(heading), np.cos(heading), distance / 300 - 1, np.sin(bearing), np.cos(bearing)]
    assert scaled[:5] == pytest.approx(expected, abs=1e-5)
    assert np.unravel_index(discrete, (4, 20, 4, 2, 2))[1] == min(distance // 30, 19)
    assert np.unravel_index(discrete, (4, 20, 4, 2, 2))[3:] == (wall, bullet)


def test_a_bare_reset_goes_on_from_the_last_seed():
    env = gymnasium.make(TANK, opponent=["Crazy", "Fire"], settings={"game.battle_rounds": 2})
    first, again = ([episode(env, [0, 3, 5], seed) for seed in (4, None, None)] for _ in range(2))
    assert data_equivalence(first, again, exact=True)
    assert not data_equivalence(first[0], first[1])


def test_unseeded_environments_differ():
    assert not data_equivalence(*(episode(gymnasium.make(TANK), [2]) for _ in range(2)))


def test_an_episode_is_the_built_in_loops_round():
    actions, seen = np.random.default_rng(0).integers(6, size=10_000).tolist(), []

    def decide(seat):
        if seat.first:
            seen.append([])
        seen[-1].append((seat.observation[1], seat.reward, seat.terminated))
        seat.action = actions[len(seen[-1]) - 1]

    setup = Setup.of("tank-classic", {"opponents": ["Crazy"]})
    arena = Arena(setup.game, setup.game_settings, setup.lineups(TaskPlayer("", setup.task)), seed=7)
    seat = arena.record.worlds[0].occupants[0].seat
    seat.decide = Kernel(decide, interpreted=True).bind(seat)
    arena.run(rounds=3, steps=10**6)

    env = gymnasium.make(TANK, opponent="Crazy", observations="raw")
    for decisions, seed in zip(seen, (7, None, None), strict=True):
        expected = [(np.float32(min(distance, 600)), *rest) for distance, *rest in decisions[1:]]
        assert [(state[1], reward, ended) for state, reward, ended, _ in episode(env, actions, seed)[1:]] == expected


def test_a_run_acts_on_raw_and_discrete_observations(here):
    run = qarena.train("gridworld", rounds=500, settings={"evaluation_rounds": 0})
    for form in ("raw", "discrete"):
        env = gymnasium.make(GRID, observations=form)
        observation, over, moves = env.reset(seed=3)[0], False, 0
        while not over and moves < 3:
            observation, _, over, _, _ = env.step(run.act(observation))
            moves += 1
        assert over


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("name", "count"), [(GRID, 1), (GRID, 5), (TANK, 3)])
def test_the_vector_environment_returns_what_single_ones_do(name, count, mode):
    native = gymnasium.make_vec(name, count, autoreset_mode=mode)
    singles = gymnasium.make_vec(name, count, "sync", {"autoreset_mode": mode})
    assert type(native).__module__ == "qarena.envs.vector"
    assert native.metadata["autoreset_mode"] is mode
    assert data_equivalence(native.reset(seed=5), singles.reset(seed=5), exact=True)
    native.action_space.seed(0)
    endings = 0
    for _ in range(400):
        actions = native.action_space.sample()
        result = native.step(actions)
        assert data_equivalence(result, singles.step(actions), exact=True)
        ended = result[2] | result[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            resets = [env.reset(options={"reset_mask": ended}) for env in (native, singles)]
            assert data_equivalence(*resets, exact=True)
    assert endings >= count


@pytest.fixture(scope="module")
def tanks():
    return [gymnasium.make_vec(TANK, count) for count in (1, 6)]


@given(seed=st.integers(0, 2**70), world=st.integers(0, 5), actions=st.lists(st.integers(0, 5), max_size=20))
def test_a_world_does_not_depend_on_its_batch(tanks, seed, world, actions):
    alone, batch = tanks
    assert np.array_equal(alone.reset(seed=seed + world)[0][0], batch.reset(seed=seed)[0][world])
    for action in actions:
        one, many = alone.step([action]), batch.step([action if other == world else 0 for other in range(6)])
        assert all(np.array_equal(a[0], b[world]) for a, b in zip(one[:4], many[:4], strict=True))


def test_what_was_returned_never_changes():
    env = gymnasium.make_vec(GRID, 4, observations="scaled", autoreset_mode="SameStep")
    results, copies = [env.reset(seed=0)], []
    for step in range(30):
        copies.append(pickle.dumps(results[-1]))
        results.append(env.step(np.full(4, step % 2)))
    assert [pickle.dumps(result) for result in results[:-1]] == copies


def test_rendering_shows_the_tank_where_it_is():
    env = gymnasium.make(TANK, field="1000x500", render_mode="rgb_array")
    env.reset(seed=2)
    image, tank = env.render(), env.unwrapped.worlds.arena.stages[0].state.tanks[0]
    assert image.shape == (320, 640, 3)
    rows, columns = np.nonzero((image == (0x56, 0xB4, 0xE9)).all(axis=2))
    assert (columns.mean(), rows.mean()) == pytest.approx((0.64 * tank.x, 0.64 * (500 - tank.y)), abs=10)


@pytest.mark.parametrize("action", [-1, 6, 2**80, 1.0, "ahead", None, [1], True])
def test_a_wrong_action_is_refused(action):
    env = gymnasium.make(TANK).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError, match="a whole number from 0 to 5"):
        env.step(action)


@pytest.mark.parametrize("action", [np.int32(1), np.uint8(1), np.array(1)])
def test_any_numpy_integer_is_an_action(action):
    env = gymnasium.make(TANK)
    assert data_equivalence(episode(env, [action], seed=0), episode(env, [1], seed=0))


def test_a_step_outside_an_episode_is_refused():
    env = gymnasium.make(GRID).unwrapped
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        env.step(UP)
    episode(env, [UP, RIGHT], seed=0)
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        env.step(UP)


def test_a_wrong_batch_of_actions_moves_no_world(tanks):
    batch = tanks[1]
    batch.reset(seed=0)
    ticks = batch.worlds.ticks
    for actions in ([0, 0, 0, 0, 0, 6], [0] * 5, 0, np.zeros(6)):
        with pytest.raises(InputError, match=r"shape \(6,\) with whole numbers from 0 to 5"):
            batch.step(actions)
    assert batch.worlds.ticks == ticks


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"opponent": "Firee"}, "Did you mean 'Fire'"),
        ({"opponent": "self"}, "parallel_env"),
        ({"oponent": "Fire"}, "Did you mean 'opponent'"),
        ({"field": "10x10"}, "from 400 to 5000"),
        ({"cooling": 2}, "game.cooling"),
        ({"observations": "pixels"}, "scaled, raw, discrete"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"autoreset_mode": "sometimes"}, "NextStep"),
        ({"num_envs": 0}, "from 1 to 65,536"),
    ],
)
def test_a_wrong_argument_says_what_was_expected(arguments, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make_vec(TANK, **arguments)
