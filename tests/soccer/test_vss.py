from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test
from soccer.soccer_scenes import Scene

import qarena
import qarena.envs
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.rsoccer import read_observation
from qarena.tasks import vss_v0

RECORDED = np.load(Path(__file__).parents[1] / "data/soccer/vss-v0-steps.npz")
SHORT_MATCH = {"game.half_seconds": 5}


def test_the_reward_and_its_sums_are_those_that_rsoccer_gave():
    names = ("episodes", "actions", "observations", "rewards", "sums")
    memories = {episode: vss_v0.Memory() for episode in RECORDED["episodes"]}
    for episode, action, observation, reward, sums in zip(*(RECORDED[name] for name in names), strict=True):
        robot = Robot(left=action[0], right=action[1])
        read_observation(robot, observation)
        robot.scored = bool(robot.ball.x > 0.75)
        assert vss_v0.reward(robot, vss_v0.Settings(), memories[episode]) == pytest.approx(reward, abs=1e-4)
        assert vss_v0.state(robot, memories[episode]) == pytest.approx([*observation, *sums], abs=1e-3)
    assert RECORDED["rewards"].max() == 10


def test_observations_are_laid_out_and_scaled_as_rsoccers():
    blue, yellow = [[-0.45, 0.18, np.pi / 2], [-0.2, 0, 0], [-0.2, 0.3, 0]], [[0.3, 0, 0], [0.45, 0.45, 0], [0.5, 0, 0]]
    env = gymnasium.make("qarena/VSS-v0", settings={"game.placement": [[0.09, -0.18], *blue, *yellow]})
    start, _ = env.reset(seed=0)
    assert (start.shape, start.dtype) == ((40,), np.float32)
    assert start[:11] == pytest.approx([0.1, -0.2, 0, 0, -0.5, 0.2, 1, 0, 0, 0, 0], abs=1e-6)
    assert start[30:35] == pytest.approx([0.5, 0.5, 0, 0, 0])
    after, reward, *_, info = env.step(np.ones(2, np.float32))
    assert after[9] * 1.197994 == pytest.approx((after[5] - start[5]) * 0.9 / 0.025, rel=1e-4)
    assert info["energy"] == pytest.approx(-0.0002 * 2 * 46.077, rel=1e-4)
    assert reward == pytest.approx(info["move"] + info["energy"])


def test_a_very_slow_wheel_stands_still():
    scene = Scene("vss").put((0, -0.5), {0: (0, 0)})
    scene.robots[0].left = scene.robots[0].right = 0.04
    assert scene.run(10).place_of(0) == (0, 0)
    scene.robots[0].left = scene.robots[0].right = 0.045
    assert scene.run(10).place_of(0)[0] > 0.01


@pytest.mark.parametrize("side", [1, -1])
def test_the_round_ends_once_the_balls_centre_is_over_a_goal_line(side):
    assert not Scene("vss").put((0.749 * side, 0)).run(1).status.over
    status = Scene("vss").put((0.751 * side, 0)).run(1).status
    assert (status.over, status.truncated, status.results[0].score) == (True, False, side)


def test_the_pusher_scores_within_008_of_its_082_in_rsim():
    assert qarena.play("pusher", rounds=1000)["players"][0]["score"] / 1000 == pytest.approx(0.82, abs=0.08)


def test_variation_draws_other_materials_each_round():
    assert len({Scene("vss", seed, variation=0.3).pitch.materials.grip for seed in range(3)}) == 3
    assert Scene("vss", 1).pitch.materials.grip == 7.6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "settings"), [("VSS-v0", {}), ("Soccer-v0", SHORT_MATCH)])
def test_gymnasiums_checker_passes(name, settings):
    check_env(gymnasium.make(f"qarena/{name}", settings=settings).unwrapped)


@pytest.mark.filterwarnings("error")
def test_pettingzoos_checker_passes_with_six_robots():
    env = qarena.envs.parallel_env("soccer-team", settings=SHORT_MATCH)
    assert len(env.possible_agents) == 6
    parallel_api_test(env)


def test_the_vector_environment_gives_what_single_ones_do():
    arguments = {"num_envs": 3, "settings": {"game.step_limit": 7}}
    native = gymnasium.make_vec("qarena/VSS-v0", **arguments)
    wrapped = gymnasium.make_vec("qarena/VSS-v0", vectorization_mode="sync", **arguments)
    np.testing.assert_equal(native.reset(seed=4), wrapped.reset(seed=4))
    for actions in np.random.default_rng(0).uniform(-1, 1, (20, 3, 2)).astype(np.float32):
        np.testing.assert_equal(native.step(actions), wrapped.step(actions))


def test_the_striker_scores_from_rsoccers_observations_alone():
    striker, env = qarena.load("striker"), gymnasium.make("qarena/VSS-v0", settings={"game.step_limit": 400})
    goals = 0
    for seed in range(40):
        (observation, info), over = env.reset(seed=seed), False
        while not over:
            action = striker.act(observation)
            assert action in env.action_space
            observation, _, terminated, truncated, info = env.step(action)
            over = terminated or truncated
        goals += info["goal_score"]
    assert goals >= 37


@pytest.mark.parametrize("observation", [np.zeros(39), np.zeros((2, 40)), np.full(40, np.nan), "kick", 3])
def test_the_striker_refuses_anything_else(observation):
    with pytest.raises(qarena.InputError, match="VSS-v0: 40 finite numbers"):
        qarena.load("striker").act(observation)
