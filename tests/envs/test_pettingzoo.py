import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import qarena
from qarena.envs import parallel_env
from qarena.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

DUEL = {"learners": 2}
MELEE = {"learners": 4, "opponent": ["Fire", "SpinBot"]}


def play_out(env, seed):
    """What each step returned."""
    env.reset(seed=seed)
    steps = []
    while env.agents:
        steps.append(env.step({agent: (len(steps) + number) % 2 for number, agent in enumerate(env.agents)}))
    return steps


@pytest.mark.parametrize("arguments", [DUEL, MELEE, {"learners": 10}, {"recipe": "gridworld", "learners": 1}])
def test_pettingzoos_own_tests_have_no_complaint(arguments):
    parallel_api_test(parallel_env(**arguments), num_cycles=5000)
    parallel_seed_test(lambda: parallel_env(**arguments))


def test_a_robot_that_dies_in_a_melee_gets_one_last_step():
    env = parallel_env(**MELEE)
    steps = play_out(env, seed=0)
    ends = {agent: [n for n, step in enumerate(steps) if step[2].get(agent)] for agent in env.possible_agents}
    assert len({tuple(end) for end in ends.values()}) > 2
    for agent, (end,) in ends.items():
        assert [agent in step[0] for step in steps] == [number <= end for number in range(len(steps))]
    env.reset()
    assert env.agents == env.possible_agents


def test_the_winner_of_a_duel_is_told():
    infos = play_out(parallel_env(**DUEL), seed=0)[-1][4]
    assert sorted(info["won"] for info in infos.values()) == [False, True]


def test_one_learner_meets_what_it_does_in_gymnasium():
    single = gymnasium.make("qarena/Tank-v0", opponent="Walls")
    single.reset(seed=3)
    for number, step in enumerate(play_out(parallel_env(learners=1, opponent="Walls"), seed=3)):
        assert data_equivalence(single.step(number % 2)[:4], tuple(part["robot_0"] for part in step[:4]), exact=True)


class Restless:
    """Decides at random turns, and is paid 1 for each turn."""

    STATE = {"time": qarena.Range(0, 10_000)}  # noqa: RUF012
    ACTIONS = ("wait", "rest")

    def state(robot):
        return robot.time

    def due(robot, rng):
        return robot.time == 0 or qarena.uniform(rng) < 0.1

    def act(robot):
        pass

    def reward(robot):
        return 1.0


def test_agents_that_decide_at_different_turns_are_paid_everything_once():
    steps = play_out(parallel_env(task=Restless, observations="raw"), seed=0)
    idle = [step for step in steps[:-1] if not step[4]["robot_0"]["due"]]
    assert idle
    assert all(step[1]["robot_0"] == 0 for step in idle)
    assert sum(step[1]["robot_0"] for step in steps) == steps[-1][0]["robot_0"][0]


@pytest.mark.parametrize("actions", [{"robot_0": 0}, {"robot_0": 0, "robot_1": 0, "robot_2": 0}, [0, 0]])
def test_each_agent_needs_an_action(actions):
    env = parallel_env(**DUEL)
    env.reset(seed=0)
    with pytest.raises(InputError, match=r"each of \['robot_0', 'robot_1'\]"):
        env.step(actions)


def test_more_robots_than_the_game_takes_are_refused():
    with pytest.raises(InputError, match="2 to 10 players, not 11"):
        parallel_env(learners=10, opponent="Fire")


def test_a_droid_is_shown_its_own_messages_against_each_opponent_in_turn():
    env = parallel_env("tank-team", learners=1, settings={"task.hold": 1, "game.battle_rounds": 1})
    leader = env.worlds.arena.stages[0].bodies[0][0]
    for seed in (0, None, None):
        env.reset(seed=seed)
        for _ in range(5):
            message = env.step(dict.fromkeys(env.agents, 0))[4]["robot_1"]["message"]
        assert (message["x"], message["y"]) == pytest.approx((leader.x, leader.y), abs=16)


def test_a_droid_is_shown_what_its_leader_sends():
    env = parallel_env("tank-team", settings={"task.hold": 1})
    assert env.teams == {"robot_0": 0, "robot_1": 0, "robot_2": 1, "robot_3": 1}
    env.reset(seed=0)
    for _ in range(5):
        infos = env.step(dict.fromkeys(env.agents, 0))[4]
    for (leader, _), droid in zip(env.worlds.arena.stages[0].bodies, ("robot_1", "robot_3"), strict=True):
        assert infos[droid]["message_age"] == 0
        assert (infos[droid]["message"]["x"], infos[droid]["message"]["y"]) == pytest.approx(
            (leader.x, leader.y), abs=16
        )
    last = play_out(env, seed=0)[-1][4]
    assert len({(env.teams[agent], info["won"]) for agent, info in last.items()}) == len({env.teams[a] for a in last})
