"""Self-play in many worlds, threads, step limits, and the attributes of a vector environment."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test

from qarena.envs import parallel_env
from qarena.envs.ids import IDS
from qarena.errors import CodeError, InputError

TANK, TEAM = "qarena/Tank-v0", "qarena/Team-v0"

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", IDS)
def test_the_checkers_pass_on_every_id(name):
    is_match = name in ("Soccer-v0", "Team-v0")
    arguments = {"settings": {"game.half_seconds": 2}} if is_match else {}
    env = gymnasium.make(f"qarena/{name}", **arguments)
    check_env(env.unwrapped)
    assert len(env.observation_space.shape) < 2 > len(env.action_space.shape)  # or Stable-Baselines3 warns
    agents = parallel_env(f"qarena/{name}", 2 if is_match or "Tank" in name else 1, **arguments)
    parallel_api_test(agents)
    assert agents.state() in agents.state_space


def test_an_id_can_import_itself():
    code = "import gymnasium; print(gymnasium.make('qarena.envs:qarena/GridWorld-v0').action_space)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "Discrete(4)\n"


def test_the_rows_of_a_melee_are_pettingzoos_agents_until_the_round_ends():
    batch, agents = gymnasium.make_vec(TANK, 2, learners=3), parallel_env(learners=3)
    batch.reset(seed=0)
    agents.reset(seed=1)
    rows, waits = {"robot_0": 3, "robot_1": 4, "robot_2": 5}, 0
    while agents.agents:
        assert np.array_equal(batch.state()[4], agents.state())
        seen, earned, *_ = agents.step({agent: rows[agent] % 6 for agent in agents.agents})
        observations, rewards, terminated, _, info = batch.step(np.arange(6))
        assert terminated[3:].tolist() == [not agents.agents] * 3
        for agent, row in rows.items():
            assert rewards[row] == earned.get(agent, 0)
            assert info["due"][row] == (agent in agents.agents)
            if agent in agents.agents:
                assert np.array_equal(observations[row], seen[agent])
            elif agents.agents:
                waits += 1
                assert not observations[row].any()
    assert waits
    assert info["won"][3:].sum() == 1


def test_each_team_drives_its_own_six_wheels():
    env = gymnasium.make_vec(TEAM, 1, learners=2)
    assert (env.num_envs, env.single_action_space) == (2, gymnasium.spaces.Box(-1, 1, (6,)))
    env.reset(seed=0)
    wheels = np.linspace(-0.55, 0.55, 12).reshape(2, 6)
    env.step(wheels)
    teams = env.worlds.arena.stages[0].bodies
    assert [[speed for robot in team for speed in (robot.left, robot.right)] for team in teams] == pytest.approx(wheels)


def test_a_joined_team_is_its_robots_side_by_side():
    joined, apart = (gymnasium.make_vec("qarena/Soccer-v0", 2, team=team) for team in ("joined", "apart"))
    joined.reset(seed=0)
    apart.reset(seed=0)
    skills = np.array([[0, 1, 2], [3, 2, 1]])
    (together, mean, *_), (each, rewards, *_) = joined.step(skills), apart.step(skills.ravel())
    assert np.array_equal(together, each.reshape(2, -1))
    assert mean == pytest.approx(rewards.reshape(2, 3).mean(axis=1))


def test_threads_change_no_result():
    one, several = (gymnasium.make_vec(TANK, 20, learners=2, autoreset_mode="SameStep", jobs=jobs) for jobs in (1, 3))
    assert data_equivalence(one.reset(seed=0), several.reset(seed=0), exact=True)
    one.action_space.seed(0)
    for actions in (one.action_space.sample() for _ in range(150)):
        assert data_equivalence(one.step(actions), several.step(actions), exact=True)
    several.close()


def test_threads_go_on_rightly_after_a_task_has_failed():
    env, sound = (gymnasium.make_vec(TANK, 24, jobs=jobs) for jobs in (2, 1))
    env.reset(seed=0)
    stage = env.worlds.arena.stages[0]
    hit, stage.seated[0].memory.settings.hit = stage.seated[0].memory.settings.hit, np.inf
    with pytest.raises(CodeError, match="not a finite number"):
        env.step(np.zeros(24, int))
    stage.seated[0].memory.settings.hit = hit
    env.reset(seed=1)
    sound.reset(seed=1)
    assert data_equivalence(env.step(np.ones(24, int)), sound.step(np.ones(24, int)), exact=True)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("name", "limit"), [(TANK, 10), ("qarena/GridWorld-v0", 3)])
def test_a_step_limit_works_as_gymnasiums_wrapper_does(name, limit, mode):
    native = gymnasium.make_vec(name, 3, max_episode_steps=limit, autoreset_mode=mode)
    singles = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, max_episode_steps=limit)
    native.reset(seed=0)
    singles.reset(seed=0)
    native.action_space.seed(0)
    cuts = 0
    for actions in (native.action_space.sample() for _ in range(60)):
        result = native.step(actions)
        assert data_equivalence(result, singles.step(actions), exact=True)
        cuts += result[3].sum()
    assert cuts > 10
    assert gymnasium.spec("qarena/VSS-v0").max_episode_steps == 1200


def test_attributes_are_read_set_and_called_by_row():
    env = gymnasium.make_vec("qarena/GridWorld-v0", 2)
    env.reset(seed=0)
    assert env.get_attr("action_space") == (gymnasium.spaces.Discrete(4),) * 2
    assert np.array_equal(env.call("action_masks"), env.action_masks())
    env.set_attr("label", ["a", "b"])
    assert env.get_attr("label") == env.call("label") == ("a", "b")
    with pytest.raises(AttributeError):
        env.get_attr("gravity")
    with pytest.raises(InputError, match="a list of 2, not of 3"):
        env.set_attr("label", [1, 2, 3])


def test_one_environment_has_one_agent():
    with pytest.raises(InputError, match=r"2 agents\. Use make_vec"):
        gymnasium.make(TANK, learners=2)


@pytest.mark.parametrize("game", ["tanks", "royale"])
def test_the_state_has_the_opponent_that_nobody_has_seen(game):
    env = parallel_env(learners=1, opponent="Fire", game=game, settings={"game.starts": [[100, 200, 0], [700, 500, 0]]})
    observations, _ = env.reset(seed=0)
    state = env.state()
    assert np.array_equal(state[:7], observations["robot_0"])
    assert state[7:].reshape(2, 7)[:, [0, 1, 5]] == pytest.approx(np.array([[0.1, 0.2, 1], [0.7, 0.5, 1]]))


def test_the_state_of_a_match_has_the_ball_and_six_robots():
    env = gymnasium.make_vec(TEAM, 2, learners=2)
    observations, _ = env.reset(seed=0)
    movers = env.state()[0, observations[:2].size :].reshape(7, 7)
    assert movers[1, 0] == pytest.approx(env.worlds.arena.stages[0].bodies[0][0].x)
