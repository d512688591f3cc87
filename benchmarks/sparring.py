"""Measure training against a robot that the real Robocode runs.

    python benchmarks/sparring.py speed [JAR]     turns a second, beside the engine's own, on one core and on two
    python benchmarks/sparring.py memory [JAR]    the memory of Python and Java over 20,000 rounds
    python benchmarks/sparring.py transfer        tank-samples trained against the real SpinBot, and against ours

Without a jar, the opponent is the real sample.SpinBot. `speed` needs two idle cores, and Linux to pin them.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

import qarena
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.lab.engine_pool import keeping_engines_warm

SHOW_TURNS = 150  # the engine plays them after each round is decided, and they count as turns on both sides
BATTLE_ROUNDS = 35
UNJUDGED = {"evaluation_rounds": 0}


def cpu_seconds():
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (own, *own.children(recursive=True)))


def rates(work):
    """Return the turns in a second and in a second of processor time, after a run that warms the engines."""
    with keeping_engines_warm():
        work()
        started, used = time.perf_counter(), cpu_seconds()
        turns = work()
        return np.array([turns / (time.perf_counter() - started), turns / (cpu_seconds() - used)])


def speed(opponent, folder, rounds):
    entrant = Path(opponent) if opponent.endswith(".jar") else "sample.SpinBot"
    run = qarena.train("tank-classic", vs="SpinBot", rounds=2000, settings=UNJUDGED, out=folder / "start")
    jar = qarena.export(run, folder / "ours.jar", learn=True)

    def stock():
        return play_battle([jar, entrant], rounds, battle_rounds=BATTLE_ROUNDS, turn_limit=GENEROUS_TURN_LIMIT).turns

    def driven(jobs):
        out = Path(tempfile.mkdtemp(dir=folder))
        done = qarena.train("tank-classic", vs=opponent, rounds=jobs * rounds, jobs=jobs, settings=UNJUDGED, out=out)
        return done.checkpoint.steps + SHOW_TURNS * done.checkpoint.rounds

    first, second, *_ = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {first})
    own, one = rates(stock), rates(lambda: driven(1))
    os.sched_setaffinity(0, {first, second})
    two = rates(lambda: driven(2))
    print(f"{'':32}{'turns/s':>10}{'per CPU-s':>12}")
    for name, (wall, cpu) in [("the exported jar, one core", own), ("training, one core", one), ("training, two", two)]:
        print(f"{name:32}{wall:10,.0f}{cpu:12,.0f}")
    print("training / the engine's own: {:.2f} ({:.2f} by CPU time)".format(*one / own))
    print("two cores / one: {:.2f} ({:.2f} by CPU time, were both cores kept busy)".format(*two / one * (1, 2)))


class MemoryLog(qarena.Watcher):
    """It prints the resident memory after each tenth of the rounds."""

    def __init__(self, rounds):
        super().__init__()
        self.step, self.done = rounds // 10, 0

    def advance(self, count):
        before, self.done = self.done, self.done + count
        if self.done // self.step > before // self.step:
            own = psutil.Process()
            java = sum(child.memory_info().rss for child in own.children(recursive=True))
            print(f"{self.done:7,} rounds: Python {own.memory_info().rss / 1e6:5.0f} MB, Java {java / 1e6:5.0f} MB")


def memory(opponent, folder, rounds):
    qarena.train(
        "tank-samples", vs=opponent, rounds=rounds, jobs=1, settings=UNJUDGED, out=folder, watcher=MemoryLog(rounds)
    )


def transfer(folder, rounds, seeds):
    """Both are trained with the same settings, and judged against the real SpinBot on the same seed."""
    settings = UNJUDGED | {"game.battle_rounds": BATTLE_ROUNDS, "learner.decay_rounds": rounds * 4 // 5}
    for opponent in ("SpinBot", "real:SpinBot"):
        shares = []
        for seed in range(seeds):
            out = Path(tempfile.mkdtemp(dir=folder))
            watcher = MemoryLog(rounds) if opponent.startswith("real:") else None
            run = qarena.train(
                "tank-samples", vs=opponent, rounds=rounds, seed=seed, settings=settings, out=out, watcher=watcher
            )
            real = qarena.play(run, vs="SpinBot", battles=20, seed=1000, engine="robocode")["score_share"]
            ours = qarena.play(run, "SpinBot", rounds=20_000, seed=1000)["players"][0]["score_share"]
            print(f"trained against {opponent}, seed {seed}: {real:.1%} in Robocode, {ours:.1%} in the simulator")
            shares.append(real)
        print(f"trained against {opponent}: mean {statistics.mean(shares):.1%}, worst {min(shares):.1%} in Robocode")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["speed", "memory", "transfer"])
    parser.add_argument("jar", nargs="?", default="real:SpinBot")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--seeds", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if asked.measure == "speed":
            speed(asked.jar, Path(scratch), asked.rounds or 700)
        elif asked.measure == "memory":
            memory(asked.jar, Path(scratch), asked.rounds or 20_000)
        else:
            transfer(Path(scratch), asked.rounds or 20_000, asked.seeds)
