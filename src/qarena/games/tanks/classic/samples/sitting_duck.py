"""sample.SittingDuck."""

from qarena.games.tanks.classic.samples.calls import ONE_TURN
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.robot import Robot


def run(robot: Robot, mind: Routines, step: int) -> int:
    return ONE_TURN


SCRIPT = sample("Does nothing.", run, plain=False)
