"""Playing without learning, and adding up the result."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.games.game import DRAW, Game, GameSettings
from qarena.lab.arena.arena import LOG_ROUNDS, Arena, Lineup
from qarena.lab.statistics import Z, ratio_error, ratio_moments, share_interval

BATCHES = 64
"""Whole battles are shared out in this many batches at most. It is fixed, so that totals never depend on cores."""
FEWEST_BATCH_ROUNDS = 100


@dataclass
class Totals:
    """Sums over rounds. The arrays have an entry for each player."""

    rounds: int = 0
    steps: int = 0
    squared_steps: float = 0.0
    draws: int = 0
    wins: Any = 0
    scores: Any = 0
    moments: Any = 0
    tallies: Any = 0

    @classmethod
    def of(cls, winners: NDArray[Any], lengths: NDArray[Any], scores: NDArray[Any], tallies: Any = 0) -> "Totals":
        """From each round's winner, length, and score and tallies per player."""
        wins = np.bincount(winners[winners != DRAW], minlength=scores.shape[1])
        moments = ratio_moments(scores, scores.sum(axis=1, keepdims=True))
        sums = (len(winners), int(lengths.sum()), float((lengths**2.0).sum()), int((winners == DRAW).sum()))
        return cls(*sums, wins, scores.sum(axis=0), moments, np.sum(tallies, axis=0))

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    def summary(self, names: Sequence[str], tallies: Sequence[str], seconds: float) -> dict[str, Any]:
        """What `qarena play --json` prints."""
        mean = self.steps / self.rounds
        return {
            "rounds": self.rounds,
            "steps": self.steps,
            "seconds": seconds,
            "draws": self.draws,
            "length_mean": mean,
            "length_sd": max(0.0, self.squared_steps / self.rounds - mean**2) ** 0.5,
            "players": [self._player(number, name, tallies) for number, name in enumerate(names)],
        }

    def _player(self, number: int, name: str, tallies: Sequence[str]) -> dict[str, Any]:
        wins, score, whole = int(self.wins[number]), float(self.scores[number]), float(self.scores.sum())
        share = score / whole if whole else 1 / len(self.scores)
        error = ratio_error(score, whole, self.moments[:, number].tolist()) if whole else 0.0
        counted = {tally: float(self.tallies[number][i]) for i, tally in enumerate(tallies)}
        return {
            "name": name,
            "wins": wins,
            "draws": self.draws,
            "win_share": wins / self.rounds,
            "win_share_interval": share_interval(wins, self.rounds),
            "score": score,
            "score_share": share,
            "score_share_se": error,
            "score_share_interval": [max(0.0, share - Z * error), min(1.0, share + Z * error)],
            **{tally: int(count) if count.is_integer() else count for tally, count in counted.items()},
        }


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
    battle, players, abandoned = settings.battle_rounds, len(lineup), threading.Event()
    batch = -(-max(FEWEST_BATCH_ROUNDS, -(-rounds // BATCHES)) // battle) * battle

    def totals_of(logs: list[NDArray[Any]]) -> Totals:
        log = np.concatenate(logs)
        results = log["results"][:, :players]
        return Totals.of(log["winner"], log["length"], results["score"], results["tallies"])

    def play_batch(first: int) -> Totals:
        arena = Arena(game, settings, [lineup], seed)
        arena.record.worlds[0].rounds = first
        totals, logs = Totals(), []
        # Added up in fixed blocks, since a sum of floats depends on how it is grouped.
        for block in range(0, min(batch, rounds - first), LOG_ROUNDS):
            for log in arena.stints(min(block + LOG_ROUNDS, batch, rounds - first)):
                if abandoned.is_set():
                    return totals
                logs.append(log)
                on_rounds(len(log))
            totals, logs = totals + totals_of(logs), []
        return totals

    Arena(game, settings, [lineup], seed)  # compiles, before the clock starts
    started, starts = time.perf_counter(), range(0, rounds, batch)
    with ThreadPoolExecutor(jobs or cores()) as pool:
        try:
            # One job stays on this thread, where a debugger expects it.
            totals = sum((map if jobs == 1 else pool.map)(play_batch, starts), Totals())
        finally:
            abandoned.set()
    return totals.summary([player.name for player in lineup], game.tallies, time.perf_counter() - started)
