"""Ranges as a task's actions."""

import gymnasium
import numpy as np
import pytest

import qarena.envs
from qarena import Range
from qarena.errors import CodeError, InputError
from qarena.lab.training.setup import Setup

CONTINUOUS = "qarena/TankContinuous-v0"


def orders(action, **arguments):
    """The speed and the turn in degrees that an action gives the tank."""
    env = gymnasium.make(CONTINUOUS, settings={"task.hold": 1, "game.starts": [[400, 300, 0]]}, **arguments)
    env.reset(seed=0)
    env.step(action)
    robot = env.unwrapped.worlds.arena.stages[0].bodies[0][0]
    return np.copysign(robot.max_velocity, robot.velocity), np.degrees(qarena.relative_angle(robot.heading))


def test_a_box_is_stretched_over_each_range():
    assert orders([0.25, -0.3, 0, 0]) == pytest.approx((2, -3))
    assert orders([-7, 7, 0, 0]) == pytest.approx((-8, 10))


def test_discrete_and_factored_actions_pick_levels():
    assert orders([2, 0, 4, 3], actions="factored") == pytest.approx((8, -10))
    assert orders(np.ravel_multi_index((2, 0, 4, 3), (3, 3, 5, 4)), actions="discrete") == pytest.approx((8, -10))


@pytest.mark.parametrize("action", [[0, 0, 0, np.nan], [0, 0], "left", [[0], [0, 0]]])
def test_a_wrong_action_is_refused(action):
    with pytest.raises(InputError, match=r"finite numbers .* shape \(4,\)"):
        orders(action)


def test_a_list_of_names_is_not_continuous():
    with pytest.raises(InputError, match="ACTIONS are ranges"):
        gymnasium.make("qarena/Tank-v0", actions="continuous")


@pytest.mark.parametrize(
    ("definitions", "message"),
    [
        ({"ACTIONS": {"turn": Range(-1, 1), "fire": ["no", "yes"]}}, "either every part is a Range or none is"),
        ({"ACTIONS": {name: Range(-1, 1) for name in "abcde"}}, "1,024 combinations"),
        ({"ACTIONS": Range(-1, 1), "allowed": lambda robot: True}, "cannot forbid a continuous action"),
    ],
)
def test_actions_that_cannot_work_are_refused(definitions, message):
    def state(robot):
        return robot.x

    def act(robot):
        pass

    task = {"STATE": {"x": Range(0, 1)}, "state": state, "reward": state, "act": act}
    with pytest.raises(CodeError, match=message):
        Setup.of("tank-classic", {}, task | definitions)
