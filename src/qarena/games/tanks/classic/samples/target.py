"""sample.Target. Its energy only ever falls, so the original's custom event comes down to a test in a loop."""

from qarena.games.tanks.classic.samples.calls import ahead, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import ONE_TURN


class Memory(Routines):
    threshold: float
    fleeing: bool


def run(robot: Robot, mind: Memory, step: int) -> int:
    if step == 0:
        mind.threshold, mind.fleeing = 80.0, False
    if mind.fleeing:
        mind.fleeing = False
        return ahead(robot, 100.0)
    if robot.energy > mind.threshold:
        return ONE_TURN
    mind.threshold -= 20.0
    mind.fleeing = True
    return right(robot, -65.0)


SCRIPT = sample("Never fires, and moves on each time it has lost 20 energy.", run, plain=False, memory=Memory)
