"""What each learned part of the champion is worth, on seeds that it was never tuned on.

    python benchmarks/champion_ablation.py                          every part, in the simulator
    python benchmarks/champion_ablation.py --without PART --out RUN  a run without that part, for `qarena play --vs`

Intervals are 95%, over battles.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import qarena
from qarena.core.records import fields
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.lookup import find
from qarena.lab.statistics import mean_and_reach
from qarena.lab.training.setup import Setup
from qarena.tasks.champion.settings import Settings

LEAGUE = ("Matcher", "Guesser", "Surfer", "Hunter")
SEEDS, ROUNDS = range(1000, 1005), 35
PARTS = {
    "tuning": {f"task.{name}": getattr(Settings(), name) for name in fields(Settings)},
    "cases": {"task.cases": False},
    "q_learning": {"task.q_learning": False},
    "powers": {"task.powers": False},
    "shadows": {"task.shadows": False},
    "shield": {"task.shield": False},
}


def settings_without(parts):
    changes = {key: value for part in PARTS if part in parts for key, value in PARTS[part].items()}
    return changes | {"rounds": 0, "evaluation_rounds": 0, "worlds": 1}


def champion_without(parts):
    """The shipped champion, with some of its parts switched off."""
    return TaskPlayer(
        "champion", Setup.of("tank-champion", settings_without(parts)).task, qarena.load("champion").learner
    )


def percent(mean, reach):
    return f"{mean:.1%}" + (f" ± {100 * reach:.1f}" if reach is not None else "")


def battle(player, opponent, seed):
    """The player's share of the score, the steps played, and the CPU time that they took."""
    game = player.game
    arena, started = Arena(game, game.settings(), [[player, opponent]], seed), time.process_time()
    scores = np.concatenate(list(arena.stints(ROUNDS)))["results"]["score"].sum(axis=0)
    return scores[0] / scores.sum(), arena.record.steps, time.process_time() - started


def table():
    whole = champion_without([])
    print("| Without | The league's learners | `Apprentice` | The whole champion |\n|---|---|---|---|")
    for parts in ([], ["shield"], ["shield", "cases"], ["shield", "q_learning"]):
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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--without", action="append", default=[], choices=PARTS, help="switch a part off")
    parser.add_argument("--out", type=Path, default=Path("runs/ablated"), help="the run to make")
    asked = parser.parse_args()
    if asked.without:
        qarena.train("tank-champion", from_run="champion", settings=settings_without(asked.without), out=asked.out)
    else:
        table()
