"""The reward of the task behind qarena/Team-v0."""

import pytest

from qarena.soccer import Robot
from qarena.tasks import team_v0


@pytest.mark.parametrize("seconds", [0.025, 0.05])
def test_a_robot_is_paid_by_the_metre_whatever_the_length_of_a_step(seconds):
    robot = Robot(vx=1.0)
    robot.ball.x, robot.reality.step_seconds = 0.5, seconds
    assert team_v0.reward(robot, team_v0.Settings(approach=1.0), team_v0.Memory()) == pytest.approx(seconds)
