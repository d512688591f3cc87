"""Walls."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing_to,
    fire,
    forward,
    gun_left,
    left,
    rescan,
)
from qarena.games.tanks.steps import DONE


class Memory(Routines):
    peeking: bool  # it keeps firing for as long as it sees a bot


def run(bot: Client, mind: Memory, step: int) -> int:
    side = max(bot.arena_width, bot.arena_height)
    match step:
        case 0:
            mind.peeking = False
            return left(bot, mind, -(bot.direction % 90.0))
        case 1:
            return forward(bot, mind, side)
        case 2:
            mind.peeking = True
            return gun_left(bot, mind, 90.0)
        case 3:
            return left(bot, mind, 90.0)
    mind.peeking = step % 2 == 0
    return forward(bot, mind, side) if mind.peeking else left(bot, mind, 90.0)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return fire(bot, 2.0)
        case 1 if mind.peeking:
            return rescan(bot, mind)
    return DONE


def on_hit_bot(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    if step > 0:
        return DONE
    in_front = abs(bearing_to(bot, notice.x, notice.y, bot.direction)) < 90.0
    return forward(bot, mind, -100.0 if in_front else 100.0)


SCRIPT = sample(
    "Drives along the walls with its gun facing in.", run, memory=Memory, on_scan=on_scan, on_hit_bot=on_hit_bot
)
