"""MyFirstBot."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing,
    fire,
    forward,
    gun_left,
    left,
)
from qarena.games.tanks.steps import DONE


def run(bot: Client, mind: Routines, step: int) -> int:
    match step % 4:
        case 0:
            return forward(bot, mind, 100.0)
        case 2:
            return forward(bot, mind, -100.0)
    return gun_left(bot, mind, 360.0)


def on_scan(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    return fire(bot, 1.0) if step == 0 else DONE


def on_hit_by_bullet(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    return left(bot, mind, bearing(notice.direction, bot.direction) - 90.0) if step == 0 else DONE


SCRIPT = sample("Seesaws, and spins its gun at each end.", run, on_scan=on_scan, on_hit_by_bullet=on_hit_by_bullet)
