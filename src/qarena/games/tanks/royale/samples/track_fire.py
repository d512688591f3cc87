"""TrackFire."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing_to,
    fire,
    gun_left,
    rescan,
)
from qarena.games.tanks.steps import DONE, SKIP


class Memory(Routines):
    error: float  # how far the gun was off at the last scan


def run(bot: Client, mind: Memory, step: int) -> int:
    return gun_left(bot, mind, -10.0)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            mind.error = bearing_to(bot, notice.x, notice.y, bot.gun_direction)
            return gun_left(bot, mind, mind.error)
        case 1:
            power = min(3.0 - abs(mind.error), bot.energy - 0.1)
            return fire(bot, power) if power > 0.0 and bot.gun_heat == 0.0 else SKIP
        case 2:
            return rescan(bot, mind)
    return DONE


SCRIPT = sample("Stands still, keeps its gun on the target and fires hard.", run, memory=Memory, on_scan=on_scan)
