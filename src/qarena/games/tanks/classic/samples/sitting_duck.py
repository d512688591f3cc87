"""sample.SittingDuck."""

from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import ONE_TURN


def run(robot: Robot, mind: Routines, step: int) -> int:
    return ONE_TURN


SCRIPT = sample("Does nothing.", run, plain=False)
