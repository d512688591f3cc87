"""Target."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    forward,
    left,
)
from qarena.games.tanks.steps import DONE, ONE_TURN


class Memory(Routines):
    threshold: float


def run(bot: Client, mind: Memory, step: int) -> int:
    if step == 0:
        mind.threshold = 80.0
    return ONE_TURN


def is_hurt(bot: Client, mind: Memory) -> bool:
    return bot.energy <= mind.threshold


def flee(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            mind.threshold -= 20.0
            return left(bot, mind, -65.0)
        case 1:
            return forward(bot, mind, 100.0)
    return DONE


SCRIPT = sample(
    "Never fires, and moves on each time it has lost 20 energy.",
    run,
    memory=Memory,
    condition=is_hurt,
    on_condition=flee,
)
