"""SpinBot."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing_to,
    fire,
    forward,
    left,
    set_left,
)
from qarena.games.tanks.steps import DONE, SKIP


def run(bot: Client, mind: Routines, step: int) -> int:
    set_left(bot, mind, -10000.0)
    mind.max_speed = 5.0
    return forward(bot, mind, 10000.0)


def on_scan(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    return fire(bot, 3.0) if step == 0 else DONE


def on_hit_bot(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return fire(bot, 3.0) if abs(bearing_to(bot, notice.x, notice.y, bot.direction)) < 10.0 else SKIP
        case 1 if notice.rammed:
            return left(bot, mind, -10.0)
    return DONE


SCRIPT = sample("Drives in circles and fires hard.", run, on_scan=on_scan, on_hit_bot=on_hit_bot)
