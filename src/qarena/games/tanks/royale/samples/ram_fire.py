"""RamFire."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing_to,
    distance_to,
    fire,
    forward,
    left,
    rescan,
)
from qarena.games.tanks.steps import DONE, SKIP, power_to_weaken


class Memory(Routines):
    side: float = 1.0  # where it last saw a bot; it searches the other way


def run(bot: Client, mind: Memory, step: int) -> int:
    return left(bot, mind, -5.0 * mind.side)


def _face(bot: Client, mind: Memory, notice: Notice) -> int:
    turn = bearing_to(bot, notice.x, notice.y, bot.direction)
    mind.side = 1.0 if turn >= 0.0 else -1.0
    return left(bot, mind, turn)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return _face(bot, mind, notice)
        case 1:
            return forward(bot, mind, distance_to(bot, notice.x, notice.y) + 5.0)
        case 2:
            return rescan(bot, mind)
    return DONE


def on_hit_bot(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return _face(bot, mind, notice)
        case 1:
            power = power_to_weaken(notice.energy)
            return fire(bot, power) if power > 0.0 else SKIP
        case 2:
            return forward(bot, mind, 40.0)
    return DONE


SCRIPT = sample(
    "Rams, and fires only on contact.", run, memory=Memory, remembers=True, on_scan=on_scan, on_hit_bot=on_hit_bot
)
