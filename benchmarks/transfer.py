"""Does an exported robot play in real Robocode as it does in the simulator?

    python benchmarks/transfer.py replay      turns logged in the real engine, replayed here (minutes)
    python benchmarks/transfer.py agreement   win and score shares in both engines (a quarter of an hour)
    python benchmarks/transfer.py learning    an untrained robot that learns in the real game (minutes)
    python benchmarks/transfer.py timing      export time and skipped turns; it needs a quiet machine (minutes)

Recipes or runs may follow the first word. It exits with 1 if a target is missed.
"""

import argparse
import itertools
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import qarena
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.engines.robocode.install import find_robocode
from qarena.engines.robocode.playing import play_in_engine
from qarena.games.tanks.classic.versions import nearest_known
from qarena.lab.runs.history import WIN
from qarena.lab.runs.store import is_run, shipped_runs
from qarena.lab.watcher import Watcher

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from robocode.agreement import log_battle, replay

EXAMPLES = Path(__file__).parent.parent / "examples"
ROBOTS = [
    "tank-classic",
    "tank-samples",
    *(str(EXAMPLES / f"{name}.toml") for name in ("circler", "descendant", "duellist")),
]
SAMPLES = ["MyFirstRobot", "SpinBot", "Walls", "Crazy", "Tracker"]
RULES = {"game.version": nearest_known(find_robocode().version)}
BATTLES = {"game.battle_rounds": 35} | RULES

REPLAYED_TURNS, MOST_TIES = 100_000, 5
REAL_ROUNDS, SIMULATED_ROUNDS, MOST_ERRORS = 1000, 20_000, 4
LEARNING_BATTLE, BLOCK, REAL_SEEDS, SIMULATED_SEEDS = 200, 50, 5, 40
MOST_SKIPPED, MOST_EXPORT_SECONDS = 1e-4, 5.0


def trained(robots, folder):
    for robot in robots:
        out = folder / Path(robot).stem
        yield qarena.load(robot) if is_run(Path(robot)) or robot in shipped_runs() else qarena.train(robot, out=out)


def replays(runs, folder):
    """Each robot has a long battle against another of the samples."""
    for seed, (run, sample) in enumerate(zip(runs, itertools.cycle(SAMPLES))):
        rounds = math.ceil(1.1 * REPLAYED_TURNS / qarena.play(run, sample, settings=BATTLES)["length_mean"])
        (log,) = log_battle([run.player()], [f"sample.{sample}"], rounds, seed)
        found = replay(run.player(), log)
        print(
            f"{run.name:<14}{sample:<14}{found.turns:>9,} turns{found.decisions:>8,} decisions"
            f"{found.differing_turns:>6,} differ, {found.differing_moves} only in a move; "
            f"largest error {found.largest_error:.1e}",
            found.first_difference or "",
        )
        yield found.turns >= REPLAYED_TURNS and found.differing_turns == found.differing_moves <= MOST_TIES


def distances(real, simulated):
    """How many standard errors apart the two win shares are, and the two score shares."""
    pooled = (real["wins"] + simulated["wins"]) / (REAL_ROUNDS + SIMULATED_ROUNDS)
    win_error = math.sqrt(pooled * (1 - pooled) * (1 / REAL_ROUNDS + 1 / SIMULATED_ROUNDS))
    score_error = math.hypot(*(each["score_share_se"] or 0.0 for each in (real, simulated)))  # None: no spread
    errors = {"win_share": win_error, "score_share": score_error}
    return {key: (real[key] - simulated[key]) / error if error else 0.0 for key, error in errors.items()}


def agreement(runs, folder):
    print(f"{'':<28}{'rounds won':^28}{'score share':^28}\n{'':<28}{'    real      sim    s.e.   ' * 2}skipped errors")
    for number, run in enumerate(runs):
        for seed, sample in enumerate(SAMPLES, 100 * number):
            settings = BATTLES | {"rounds": REAL_ROUNDS, "seed": seed}
            real = play_in_engine([run, sample], settings, Watcher(), turn_limit=GENEROUS_TURN_LIMIT)["players"][0]
            simulated = qarena.play(run, sample, rounds=SIMULATED_ROUNDS, seed=seed, settings=BATTLES)["players"][0]
            apart = distances(real, simulated)
            cells = "".join(f"{real[key]:>8.1%}{simulated[key]:>9.1%}{z:>+8.1f}   " for key, z in apart.items())
            print(f"{run.name:<14}{sample:<14}{cells}{real['skipped_turns']:>7}{real['errors']:>7}", *real["messages"])
            yield max(map(abs, apart.values())) <= MOST_ERRORS and not real["errors"]


def learning(runs, folder):
    """Two battles in a row for each seed. The second starts from what the first saved."""

    def training(seed, rounds):
        settings = {"evaluation_rounds": 0} | RULES
        out = folder / f"{seed}-{rounds}"
        return qarena.train("tank-classic", vs="MyFirstRobot", rounds=rounds, seed=seed, settings=settings, out=out)

    def real_wins(seed):
        jar, home = qarena.export(training(seed, 0), folder / f"{seed}.jar", learn=True), folder / f"home-{seed}"
        options = {"home": home, "turn_limit": GENEROUS_TURN_LIMIT}
        battles = [
            play_battle([jar, "sample.MyFirstRobot"], LEARNING_BATTLE, seed=2 * seed + i, **options) for i in (0, 1)
        ]
        assert not (errors := [battle.robots[0].messages for battle in battles if battle.robots[0].errors]), errors
        return [played.winner == 0 for battle in battles for played in battle.rounds]

    outcomes = [training(seed, 2 * LEARNING_BATTLE).history()["outcome"] == WIN for seed in range(SIMULATED_SEEDS)]
    real, simulated = (
        np.reshape(wins, (len(wins), -1, BLOCK)).mean(axis=2)
        for wins in ([real_wins(seed) for seed in range(REAL_SEEDS)], outcomes)
    )
    print(f"rounds      won: real ({REAL_SEEDS} seeds)   simulator ({SIMULATED_SEEDS} seeds, s.d.)    s.e. apart")
    for block, (ours, theirs) in enumerate(zip(real.T, simulated.T, strict=True)):
        spread = statistics.stdev(theirs)
        apart = (ours.mean() - theirs.mean()) / (spread * math.sqrt(1 / REAL_SEEDS + 1 / SIMULATED_SEEDS))
        rounds = f"{block * BLOCK + 1} to {(block + 1) * BLOCK}"
        print(f"{rounds:<12}{ours.mean():>19.1%}{theirs.mean():>20.1%} ({spread:5.1%}){apart:>+16.1f}")
        yield abs(apart) <= MOST_ERRORS


def timing(runs, folder):
    """Skipped turns are counted against the turns before rounds are decided, at the engine's own time limit."""
    for run in runs:
        jar, started = folder / f"{run.name}.jar", time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "qarena", "export", run.folder, "-o", jar], check=True, capture_output=True
        )
        seconds = time.perf_counter() - started
        result = qarena.play(jar, "SpinBot", rounds=350, engine="robocode")
        robot, turns = result["players"][0], result["steps"]
        print(
            f"{run.name:<14}export {seconds:.1f} s; {robot['skipped_turns']} of {turns:,} turns skipped at a limit of "
            f"{1000 * result['turn_limit']:.1f} ms; {robot['errors']} errors"
        )
        yield seconds < MOST_EXPORT_SECONDS and robot["skipped_turns"] < MOST_SKIPPED * turns and not robot["errors"]


def main():
    checks = {"replay": replays, "agreement": agreement, "learning": learning, "timing": timing}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("robots", nargs="*", default=ROBOTS)
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        met = list(checks[arguments.check](trained(arguments.robots, Path(scratch)), Path(scratch)))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
