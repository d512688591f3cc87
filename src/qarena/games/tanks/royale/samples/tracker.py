"""Tracker. Tank Royale has none, so this is the plan of classic Robocode's, carried out by Tank Royale's library."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    bearing_to,
    distance_to,
    fire,
    forward,
    gun_left,
    left,
    rescan,
)
from qarena.games.tanks.steps import DONE, SKIP

NO_TARGET = -1


class Memory(Routines):
    target: int
    searched: int  # turns of the gun since the target was seen
    gun_step: float
    distance: float  # with `bearing`, where the target was when its scan was taken up
    bearing: float


def run(bot: Client, mind: Memory, step: int) -> int:
    if step == 0:
        mind.target, mind.searched, mind.gun_step = NO_TARGET, 0, -10.0
        bot.intent.adjust_gun_for_body_turn = True
    else:
        mind.searched += 1
        if mind.searched > 2:
            mind.gun_step = -10.0 if mind.searched > 5 else 10.0
        if mind.searched > 11:
            mind.target = NO_TARGET
    return gun_left(bot, mind, mind.gun_step)


def _aim(bot: Client, mind: Memory, notice: Notice) -> int:
    mind.target, mind.gun_step = notice.other, bearing_to(bot, notice.x, notice.y, bot.gun_direction)
    return gun_left(bot, mind, mind.gun_step)


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    if step > 0:
        return _approach(bot, mind, step) if mind.distance > 150.0 else _attack(bot, mind, step)
    if mind.target != NO_TARGET and mind.target != notice.other:
        return DONE
    mind.searched, mind.distance = 0, distance_to(bot, notice.x, notice.y)
    mind.bearing = bearing_to(bot, notice.x, notice.y, bot.direction)
    return _aim(bot, mind, notice)


def _approach(bot: Client, mind: Memory, step: int) -> int:
    match step:
        case 1:
            return left(bot, mind, mind.bearing)
        case 2:
            return forward(bot, mind, mind.distance - 140.0)
    return DONE


def _attack(bot: Client, mind: Memory, step: int) -> int:
    match step:
        case 1:
            return fire(bot, 3.0)
        case 2:
            return forward(bot, mind, -40.0 if abs(mind.bearing) < 90.0 else 40.0) if mind.distance < 100.0 else SKIP
        case 3:
            return rescan(bot, mind)
    return DONE


def on_hit_bot(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    match step:
        case 0:
            return _aim(bot, mind, notice)
        case 1:
            return fire(bot, 3.0)
        case 2:
            return forward(bot, mind, -50.0)
    return DONE


SCRIPT = sample("Picks a target, closes in and fires hard.", run, memory=Memory, on_scan=on_scan, on_hit_bot=on_hit_bot)
