"""What each learned part of the champion is worth, in the simulator, on seeds that it was never tuned on.

`ladder.py --without PART` asks the same of the real engine. Intervals are 95%, over battles.
"""

import time

import numpy as np
from ladder import ROUNDS, champion_without, percent

from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.lookup import find
from qarena.lab.statistics import mean_and_reach

LEAGUE = ("Matcher", "Guesser", "Surfer", "Hunter")
SEEDS = range(1000, 1010)


def battle(player, opponent, seed):
    """The player's share of the score, the steps played, and the CPU time that they took."""
    game = player.game
    arena, started = Arena(game, game.settings(), [[player, opponent]], seed), time.process_time()
    scores = np.concatenate(list(arena.stints(ROUNDS)))["results"]["score"].sum(axis=0)
    return scores[0] / scores.sum(), arena.record.steps, time.process_time() - started


def main():
    whole = champion_without([])
    print("| Without | The league's learners | `Apprentice` | The whole champion |\n|---|---|---|---|")
    for parts in ([], ["cases"], ["q_learning"], ["tuning"], ["q_learning", "tuning"]):
        player = champion_without(parts)
        league = [np.mean([battle(player, find(name), seed)[0] for name in LEAGUE]) for seed in SEEDS]
        apprentice = [battle(player, find("Apprentice"), seed)[0] for seed in SEEDS]
        shares, steps, seconds = zip(*(battle(player, whole, seed) for seed in SEEDS), strict=True)
        cells = " | ".join(percent(*mean_and_reach(values)) for values in (league, apprentice, shares))
        print(f"| {', '.join(parts) or 'nothing'} | {cells} |", flush=True)
        if not parts:
            speed = sum(steps) / sum(seconds)
    print(f"\nChampion against champion: {speed:,.0f} steps a second of CPU time.")


if __name__ == "__main__":
    main()
