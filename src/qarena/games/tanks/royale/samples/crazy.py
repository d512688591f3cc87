"""Crazy."""

from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import (
    fire,
    left,
    set_forward,
)
from qarena.games.tanks.steps import DONE, ONE_TURN

FAR = 40000.0
TURNS = (90.0, -180.0, 180.0)


class Memory(Routines):
    distance: float  # as last ordered


def run(bot: Client, mind: Memory, step: int) -> int:
    if step % len(TURNS) == 0:
        mind.distance = FAR
        set_forward(bot, mind, FAR)
    return left(bot, mind, TURNS[step % len(TURNS)])


def on_scan(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    return fire(bot, 1.0) if step == 0 else DONE


def reverse(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    if step > 0:
        return DONE
    mind.distance = -mind.distance
    set_forward(bot, mind, mind.distance)
    return ONE_TURN


def on_hit_bot(bot: Client, mind: Memory, notice: Notice, step: int) -> int:
    return reverse(bot, mind, notice, step) if notice.rammed else DONE


SCRIPT = sample(
    "Drives in wide curves, and reverses at whatever it hits.",
    run,
    memory=Memory,
    on_scan=on_scan,
    on_hit_wall=reverse,
    on_hit_bot=on_hit_bot,
)
