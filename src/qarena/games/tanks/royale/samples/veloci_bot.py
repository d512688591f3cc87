"""VelociBot. It sets rates, and never an amount."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    fire,
)
from qarena.games.tanks.steps import DONE, ONE_TURN


def _set_speed(bot: Client, mind: Routines, speed: float) -> None:
    bot.intent.target_speed = mind.speed = speed


def _set_turn_rate(bot: Client, mind: Routines, rate: float) -> None:
    bot.intent.turn_rate = mind.amounts.body.rate = rate


def run(bot: Client, mind: Routines, step: int) -> int:
    if step == 0:
        bot.intent.gun_turn_rate = mind.amounts.gun.rate = 15.0
    match step % 64:
        case 0:
            _set_turn_rate(bot, mind, 0.0)
            _set_speed(bot, mind, 4.0)
        case 32:
            _set_speed(bot, mind, -6.0)
    return ONE_TURN


def on_scan(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    return fire(bot, 1.0) if step == 0 else DONE


def on_hit_by_bullet(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    _set_turn_rate(bot, mind, 5.0)
    return DONE


def on_hit_wall(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    _set_speed(bot, mind, -bot.intent.target_speed if bot.intent.target_speed != 0.0 else -4.0)
    return DONE


SCRIPT = sample(
    "Drives to and fro with a spinning gun, and veers when hit.",
    run,
    on_scan=on_scan,
    on_hit_by_bullet=on_hit_by_bullet,
    on_hit_wall=on_hit_wall,
)
