"""Measuring how long a translated bot takes over a turn, by letting it play a simulated round."""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.records import SCALARS, Record, fields
from qarena.core.seat import Seat
from qarena.games.game import Status
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale.client import Intent
from qarena.games.tanks.royale.game import RoyaleSettings, new_world
from qarena.games.tanks.royale.rounds import reset, step
from qarena.games.tanks.royale.samples import SAMPLES
from qarena.games.tanks.royale.world import client_of

TURN_LIMIT = 0.030
"""The seconds that the game gives a bot for each turn."""
LIBRARY_SHARE = 0.002
"""Of these, the game's own library and the network take about so many."""
TURNS = 400
TRIES = 3
HOPELESS = 10
"""A try ends at a turn that takes so many times the limit."""
clock = time.perf_counter if sys.platform == "win32" else time.thread_time
"""It leaves out the time that other programs take. Windows counts a thread's own time only in steps of 16 ms."""


def slowest_turn(new_program: Callable[[], Any], limit: float) -> float:
    """Return the seconds of a bot's slowest turn against SpinBot.

    If that is too long, the same round is played again and each turn's best time counts. So a busy machine is not
    held against the bot.
    """
    best = list(_turn_times(new_program(), limit))
    for _ in range(TRIES - 1):
        if max(best) + LIBRARY_SHARE > limit:
            again = list(_turn_times(new_program(), limit))
            best = [*map(min, best, again), *again[len(best) :]]
    return max(best)


def _turn_times(program: Any, limit: float) -> Iterator[float]:
    world, status, seat = new_world(RoyaleSettings(), 2), Status(new_battle=True), Seat(new_round=True, new_battle=True)
    bot, opponent, script = client_of(world.bots[0].robot), client_of(world.bots[1].robot), SAMPLES["SpinBot"]
    opponents_turn = library_kernel(script.turn).bind(opponent, script.memory(), seat)
    one_step = library_kernel(step).bind(world, status)
    call(library_kernel(reset).bind(world, status))
    for turn in range(TURNS):
        _copy_numbers(program.client, bot, but=("direct", "overshooting"))
        for index in range(bot.event_count):
            _copy_numbers(program.client.events[index], bot.events[index])
        started = clock()
        if turn == 0:
            program.begin_round()
        program.take_tick()
        yield (seconds := clock() - started)
        if status.over or seconds > HOPELESS * limit:
            return
        bot.direct = True
        bot.intent = Intent(**{name: getattr(program.client.intent, name) for name in fields(Intent)})
        call(opponents_turn)
        seat.new_round = seat.new_battle = False
        call(one_step)


def _copy_numbers(target: Any, source: Record, but: tuple[str, ...] = ()) -> None:
    """Copy a record into its translation, apart from its lists, its intent and its robot."""
    for name, kind in fields(type(source)).items():
        if kind in SCALARS.values() and name not in but:
            setattr(target, name, getattr(source, name))
        elif issubclass(kind, Record) and kind not in (Intent, Robot):
            _copy_numbers(getattr(target, name), getattr(source, name))
