"""A soccer robot's two wheel speeds, as a continuous action."""

from qarena.envs.controls import Command, Controls
from qarena.games.soccer.robot import Robot


def set_wheels(robot: Robot, command: Command) -> None:
    robot.left, robot.right = command.values[0], command.values[1]


WHEELS = Controls(2, set_wheels)
