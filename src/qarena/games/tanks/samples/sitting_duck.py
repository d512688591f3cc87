"""sample.SittingDuck."""

from qarena.games.tanks.robot import Robot
from qarena.games.tanks.samples.calls import ONE_TURN
from qarena.games.tanks.samples.driver import Mind, sample


def run(robot: Robot, mind: Mind, step: int) -> int:
    return ONE_TURN


SCRIPT = sample("Does nothing.", run, plain=False)
