"""Corners."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing,
    distance_to,
    fire,
    forward,
    gun_left,
    left,
    rescan,
    resume,
    stop,
)
from qarena.games.tanks.steps import DONE, SKIP, power_for_distance

APPROACH_STEPS = 5
SWEEP_STEPS = 30


class Memory(Routines):
    defeats: int  # each poor round moves it on to the next corner
    enemies: int
    wary: bool  # it stops to fire
    distance: float


def run(bot: Client, mind: Memory, step: int) -> int:
    match step:
        case 0:
            mind.enemies, mind.wary = bot.enemy_count, False
            return left(bot, mind, bearing(90.0 * ((int(4.0 * mind.luck) + mind.defeats) % 4), bot.direction))
        case 1 | 3:
            mind.wary = True
            return forward(bot, mind, 5000.0)
        case 2:
            return left(bot, mind, 90.0)
        case 4:
            return gun_left(bot, mind, 90.0)
    sweep = (step - APPROACH_STEPS) // SWEEP_STEPS
    return gun_left(bot, mind, 3.0 if sweep % 2 == 0 else -3.0)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            mind.distance = distance_to(bot, notice.x, notice.y)
            return stop(bot, mind) if mind.wary else SKIP
        case 1:
            return fire(bot, power_for_distance(mind.distance, bot.energy))
        case 2 if mind.wary:
            return rescan(bot, mind)
        case 3:
            return resume(bot, mind)
    return DONE


def on_death(bot: Client, mind: Memory) -> None:
    if bot.enemy_count >= 0.75 * mind.enemies:
        mind.defeats += 1


SCRIPT = sample(
    "Makes for a corner and sweeps its gun; tries another after a poor round.",
    run,
    memory=Memory,
    remembers=True,
    on_scan=on_scan,
    on_death=on_death,
)
