"""Fire."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing,
    bearing_to,
    distance_to,
    fire,
    forward,
    gun_left,
    left,
    rescan,
)
from qarena.games.tanks.steps import DONE


class Memory(Routines):
    stride: float = 50.0


def run(bot: Client, mind: Memory, step: int) -> int:
    return gun_left(bot, mind, -5.0)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return fire(bot, 3.0 if distance_to(bot, notice.x, notice.y) < 50.0 and bot.energy > 50.0 else 1.0)
        case 1:
            return rescan(bot, mind)
    return DONE


def on_hit_by_bullet(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return left(bot, mind, bearing(notice.direction, bot.direction) - 90.0)
        case 1:
            return forward(bot, mind, mind.stride)
        case 2:
            mind.stride = -mind.stride
            return rescan(bot, mind)
    return DONE


def on_hit_bot(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    if step == 0:  # the original turns its gun the wrong way
        return gun_left(bot, mind, -bearing_to(bot, notice.x, notice.y, bot.gun_direction))
    return fire(bot, 3.0) if step == 1 else DONE


SCRIPT = sample(
    "Stands and fires at what its slow gun finds; sidesteps when hit.",
    run,
    memory=Memory,
    remembers=True,
    on_scan=on_scan,
    on_hit_by_bullet=on_hit_by_bullet,
    on_hit_bot=on_hit_bot,
)
