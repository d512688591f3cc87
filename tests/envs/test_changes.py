"""Options at reset, copies in mid-episode, and functions as opponents."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import qarena
from qarena.envs import parallel_env
from qarena.errors import InputError

TANK, VSS = "qarena/Tank-v0", "qarena/VSS-v0"
START = [[0.45, 0.0], [0, 0, 0], [-0.5, 0.4, 0], [-0.5, -0.4, 0], [0.5, 0.4, 0], [0.5, -0.4, 0], [0.65, 0, 0]]


def steps(env, count, action):
    return [env.step(action) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "options", "arguments", "action"),
    [
        (VSS, {"placement": START}, {"settings": {"game.placement": START}}, [1, 0.5]),
        (TANK, {"game.starts": [[90, 90, 0]]}, {"settings": {"game.starts": [[90, 90, 0]]}}, 2),
        (TANK, {"opponent": "Crazy", "field": (500, 400)}, {"opponent": "Crazy", "field": "500x400"}, 2),
    ],
)
def test_an_option_does_what_the_argument_does_and_then_holds(name, options, arguments, action):
    changed, made, plain = gymnasium.make(name), gymnasium.make(name, **arguments), gymnasium.make(name)
    changed.reset(seed=9)
    for seed, given in ((0, options), (None, None)):
        results = [
            (env.reset(seed=seed, options=own), steps(env, 5, action))
            for env, own in ((changed, given), (made, None), (plain, None))
        ]
        assert data_equivalence(results[0], results[1], exact=True)
        assert not data_equivalence(results[0], results[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oponent": "Fire"}, "Unknown option 'oponent'. Did you mean 'opponent'"),
        ({"placement": START}, "Unknown option 'placement'"),
        ({"field": "10x10"}, "from 400 to 5000"),
        ({"opponent": "self"}, "learners=2"),
        ({"opponent": []}, "2 to 10 players"),
        ({"opponent": "scripted"}, "plays soccer"),
    ],
)
def test_a_wrong_option_is_refused_and_changes_nothing(options, message):
    env = gymnasium.make(TANK)
    before = env.reset(seed=0), steps(env, 3, 1)
    with pytest.raises(InputError, match=message):
        env.reset(options=options)
    assert data_equivalence(before, (env.reset(seed=0), steps(env, 3, 1)), exact=True)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_curriculum_reaches_each_world_at_its_next_episode(mode):
    env = gymnasium.make_vec(VSS, 2, autoreset_mode=mode, max_episode_steps=3)
    env.reset(seed=0)
    env.set_attr("placement", [None, START])
    balls = [step[0][:, 0].tolist() for step in steps(env, 4, np.zeros((2, 2)))]
    first = 2 if mode == "SameStep" else 3
    assert [ball == pytest.approx(0.5) for _, ball in balls[: first + 1]] == [False] * first + [True]
    assert balls[first][0] != pytest.approx(0.5)
    assert env.get_attr("placement") == (None, START)


def backwards(observation):
    return 1 if observation[2] < 0 else 4


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    ("make", "options", "action"),
    [
        (lambda: gymnasium.make(VSS), None, [1, 0.5]),
        (lambda: gymnasium.make(TANK, opponent=backwards), None, 2),
        (
            lambda: gymnasium.make_vec(TANK, 3, max_episode_steps=7),
            {"opponent": "Crazy", "field": "400x400"},
            [0, 2, 5],
        ),
        (parallel_env, None, {"robot_0": 2, "robot_1": 3}),
    ],
)
def test_a_copy_goes_on_as_the_original_does(duplicate, make, options, action):
    env = duplicate(make())
    env.reset(seed=4, options=options)
    steps(env, 3, action)
    twin = duplicate(env)
    first, second = ((steps(each, 12, action), each.reset(), steps(each, 2, action)) for each in (twin, env))
    assert data_equivalence(first, second, exact=True)


def test_a_function_as_the_opponent_plays_as_an_agent_that_follows_it():
    against, both = gymnasium.make(TANK, opponent=backwards), parallel_env()
    against.reset(seed=2)
    seen, _ = both.reset(seed=2)
    while both.agents:
        seen, rewards, *_ = both.step({"robot_0": 2, "robot_1": backwards(seen["robot_1"])})
        assert data_equivalence(against.step(2)[:2], (seen["robot_0"], rewards["robot_0"]), exact=True)


def test_a_functions_mistakes_reach_the_caller():
    with pytest.raises(InputError, match=r"The function lambda: Expected .* from 0 to 5, not 'ahead'"):
        gymnasium.make(TANK, opponent=lambda observation: "ahead").reset()
    with pytest.raises(ZeroDivisionError):
        gymnasium.make_vec(TANK, 20, opponent=lambda observation: 1 // 0, jobs=2).reset()


def test_a_function_plays_and_is_watched():
    env = gymnasium.make(TANK, opponent="Fire")
    observation, info = env.reset(seed=5)
    while "score" not in info:
        observation, *_, info = env.step(backwards(observation))
    result = qarena.play(backwards, "Fire", rounds=1, seed=5)["players"][0]
    assert (result["name"], result["score"]) == ("backwards", pytest.approx(info["score"]))
    assert "backwards made this choice" in str(qarena.watch("Fire", backwards).recording.logs[0].decisions[0])
    spinner = qarena.envs.player(lambda observation: [1, -1], VSS)
    assert qarena.play(spinner, rounds=1, settings={"game.step_limit": 9})["length_mean"] == 9
    for elsewhere in ({"engine": "robocode"}, {"vs": "Walls"}):
        with pytest.raises(InputError, match="A function plays only"):
            qarena.play(backwards, "Fire", **elsewhere)
