"""What are cases worth in tanks? python benchmarks/cases.py [SEEDS]

It trains examples/careful.toml with and without rule cases and learned cases, round a table and round a network.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

import qarena
from qarena.lab.runs.history import WIN
from qarena.lab.statistics import mean_and_reach

RECIPE = Path(__file__).parent.parent / "examples" / "careful.toml"
LEVEL, WINDOW = 0.85, 100
VARIANTS = {"no cases": (False, False), "rules": (True, False), "learned": (False, True), "both": (True, True)}


def rounds_to_level(run):
    """Until the last WINDOW training rounds first hold LEVEL wins. A run that never gets there counts as endless."""
    shares = np.convolve(run.history(["outcome"])["outcome"] == WIN, np.ones(WINDOW), "valid") / WINDOW
    return np.argmax(shares >= LEVEL) + WINDOW if shares.max() >= LEVEL else np.inf


def with_reach(mean, reach, form):
    return format(mean, form) if reach is None else f"{mean:{form}} ± {reach:{form}}"


def line(values, name, runs):
    rounds = np.quantile([rounds_to_level(run) for run in runs], [0.5, 0.25, 0.75], method="nearest")
    hits = mean_and_reach([run.history(["wall_hits"])["wall_hits"].sum() for run in runs])
    wins = mean_and_reach([100 * run.summary()["evaluation"]["players"][0]["win_share"] for run in runs])
    seconds = statistics.mean(run.checkpoint.seconds for run in runs)
    cells = ["{:,.0f} ({:,.0f} to {:,.0f})".format(*rounds), with_reach(*hits, ",.0f")]
    return " | ".join([values, name, *cells, with_reach(*wins, ".1f"), f"{seconds:.1f}"])


def main(seeds=20):
    print(f"values | cases | rounds to {LEVEL:.0%} wins: median (quartiles) | wall hits | frozen wins, % | seconds")
    for values in ("table", "network", "cases"):
        for name, (rules, learned) in VARIANTS.items():
            if learned or values != "cases":
                settings = {"learner.values": values, "learner.cases": {"use_rules": rules, "learn": learned}}
                with tempfile.TemporaryDirectory() as folder:
                    runs = qarena.sweep(RECIPE, seeds=seeds, settings=settings, jobs=1, out=folder).runs
                    print(line(values, name, runs), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
