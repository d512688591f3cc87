"""Playing without learning, on all cores."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from typing import Any

import numpy as np

from qarena.core.machine import cores
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.arena import LOG_ROUNDS, Arena
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.lineup import Lineup
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.arena.totals import Totals
from qarena.lab.ctrl_c import ending_at_second_ctrl_c
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.statistics import FEWEST_ROUNDS, OTHER_SAMPLES
from qarena.lab.waiting import result_of

BATCHES = 64
"""Whole battles are shared out in this many batches at most. It is fixed, so that totals never depend on cores."""
FEWEST_BATCH_ROUNDS = 100
MOST_REPEATED_ROUNDS = 2000
"""A single battle of up to this length is played again from other drawn starts, to find how much its start matters."""


@ending_at_second_ctrl_c()
def play(
    game: Game,
    settings: GameSettings,
    lineup: Lineup,
    rounds: int,
    seed: int,
    jobs: int | None = None,
    on_rounds: Callable[[int], None] = lambda count: None,
) -> dict[str, Any]:
    """Play on `jobs` threads, or on all cores. `on_rounds` hears of each batch of finished rounds, and may raise."""
    jobs = 1 if settings.arena else jobs  # there is only one real game
    batch_battles = math.ceil(max(FEWEST_BATCH_ROUNDS, rounds / BATCHES) / settings.battle_rounds)
    batch_rounds = batch_battles * settings.battle_rounds
    remembered = any(player.remembers for player in lineup)
    abandoned = threading.Event()
    conducts: list[Mapping[str, Conduct]] = []

    def play_batch(first: int, battles_later: int = 0) -> Totals:
        with closing(arena_for(game, settings, [lineup], seed)) as arena:
            totals = played_in(arena, first, battles_later)
        conducts.append(arena.conduct())
        return totals

    def played_in(arena: Arena, first: int, battles_later: int) -> Totals:
        arena.record.worlds[0].rounds = first + battles_later * settings.battle_rounds
        totals, count = Totals(game, settings, rounds, remembered), min(batch_rounds, rounds - first)
        # Added up in fixed blocks, since a sum of floats depends on how it is grouped.
        for done in range(0, count, LOG_ROUNDS):
            logs = []
            for log in arena.stints(min(done + LOG_ROUNDS, count)):
                if abandoned.is_set():
                    return totals
                logs.append(log)
                on_rounds(0 if battles_later else len(log))
            totals.add_log(first + done, np.concatenate(logs), len(lineup))
        return totals

    arena_for(game, settings, [lineup], seed)  # compiles, before the clock starts
    started, firsts = time.perf_counter(), range(0, rounds, batch_rounds)
    totals = Totals(game, settings, rounds, remembered)
    with keeping_engines_warm(), ThreadPoolExecutor(jobs or cores()) as pool:

        def played(batches: list[tuple[int, int]]) -> Iterable[Totals]:
            if jobs == 1:  # it stays on this thread, where a debugger expects it
                return (play_batch(*batch) for batch in batches)
            return map(result_of, [pool.submit(play_batch, *batch) for batch in batches])

        try:
            for batch in played([(first, 0) for first in firsts]):
                totals.merge(batch)
            seconds = time.perf_counter() - started
            if settings.links_rounds and FEWEST_ROUNDS <= rounds <= min(settings.battle_rounds, MOST_REPEATED_ROUNDS):
                totals.other_battles += played([(0, later + 1) for later in range(OTHER_SAMPLES)])
        finally:
            abandoned.set()
    summary = totals.summary([player.name for player in lineup], seconds)
    for player, figures in zip(lineup, summary["players"], strict=True):
        if isinstance(player, RealRobot):
            _describe_real(figures, game, [each[player.name] for each in conducts if player.name in each])
    return summary


def _describe_real(figures: dict[str, Any], game: Game, conducts: Iterable[Conduct]) -> None:
    """Nobody counts the tallies of a robot that a real game runs. Its figures tell of its conduct in their place."""
    whole = Conduct()
    for conduct in conducts:
        whole.add(conduct)
    for tally in game.tallies:
        del figures[tally]
    figures |= asdict(whole)
