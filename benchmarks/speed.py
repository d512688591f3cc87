"""Time every feature through every interface, with peak memory: python benchmarks/speed.py [SECTION...]

Each case is a process of its own, run once beforehand so that compiled code is cached. It needs a quiet Unix machine
with two cores, and Robocode for the first section. It exits with 1 if a target is missed.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from qarena.games import game_named
from qarena.lab.task_files import BUILT_IN

HERE = Path(__file__).resolve().parent
QARENA = f"{shlex.quote(sys.executable)} -m qarena"
ONLY_TRAIN = "--set evaluation_rounds=0 --json"
HEADLINE = "--vs Fire --set task.hold=1"
missed = []


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def rate(self, what="steps"):
        """A second of the loop's own time."""
        result = json.loads(self.printed)
        return result[what] / result["seconds"]


def timed(command, **environment):
    started = time.perf_counter()
    process = subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return Timed(time.perf_counter() - started, usage.ru_maxrss / 1024, printed)


def qarena(arguments, **environment):
    return timed(f"{QARENA} {arguments}", **environment)


def training(arguments, rounds):
    qarena(f"train {arguments} --rounds 1 {ONLY_TRAIN}")
    return qarena(f"train {arguments} --rounds {rounds} {ONLY_TRAIN}")


def best(measure):
    """The quickest of three, since noise only ever adds time."""
    return min(measure() for _ in range(3))


def show(label, result, loop=False):
    rate = f"{result.rate():>14,.0f} steps/s" if loop else ""
    print(f"  {label:<46}{result.seconds:>8.2f} s{result.megabytes:>8,.0f} MB{rate}", flush=True)
    return result


def target(label, value, least=0.0, most=float("inf")):
    wanted = f"at least {least:,.10g}" if least else f"at most {most:,.10g}"
    met = least <= value <= most
    print(f"  {'ok' if met else 'MISSED'}: {label} is {value:,.{2 * (value < 1000)}f}; the target is {wanted}")
    missed.extend([] if met else [label])


def headline():
    """tank-classic learning against Fire, deciding every turn, on one core, here and in the real engine."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    ours = show("simulator", best(lambda: training(HEADLINE, 10_000)), loop=True)
    qarena(f"train {HEADLINE} --rounds 0 {ONLY_TRAIN} --out blank")
    qarena("export blank --learn -o Learner.jar")
    one_battle = "--rounds 1000 --set game.battle_rounds=1000"
    real = show("real engine", qarena(f"play Learner.jar Fire --engine robocode {one_battle} --json"), loop=True)
    os.sched_setaffinity(0, cores)
    print(f"  rounds a second: {ours.rate('rounds'):,.0f} here and {real.rate('rounds'):,.1f} there")
    target("the ratio of rounds a second", ours.rate("rounds") / real.rate("rounds"), least=50)
    target("steps a second", ours.rate(), least=2_000_000)
    target("steps a second, as aimed for", ours.rate(), least=4_000_000)


def start():
    """Whole processes, with the evaluation of 1,000 rounds and its control."""
    cache = {"QARENA_CACHE": tempfile.mkdtemp(dir=".")}
    target("the first start", show("train --rounds 500, first", qarena("train --rounds 500", **cache)).seconds, most=20)
    target("a later start", show("the same, cached", best(lambda: qarena("train --rounds 500"))).seconds, most=2)
    target("--help", show("--help", best(lambda: qarena("--help"))).seconds, most=0.3)
    call = f"{shlex.quote(sys.executable)} -c 'import qarena; qarena.train(rounds=500)'"
    show("the same through Python", best(lambda: timed(call)))
    qarena("new fresh")
    own = "train fresh.toml --rounds 500 --vs MyFirstRobot"
    show("a user's task, first", qarena(own, **cache))
    again = show("the same, with another number", qarena(f"{own} --set task.power=3", **cache))
    target("the second start of a user's task", again.seconds, most=2)


def tasks():
    """The classic task built in, and as a user's own file."""
    Path("own.py").write_text((BUILT_IN / "tank_classic.py").read_text())
    built_in = show("built in", best(lambda: training(HEADLINE, 3000)), loop=True)
    own = show("a user's", best(lambda: training(f"{HEADLINE} --set task.source=own.py", 3000)), loop=True)
    target("the ratio", own.rate() / built_in.rate(), least=0.8)


def opponents():
    """tank-classic learning against each sample, in a melee of ten, and on the largest field."""
    for name in game_named("tanks").scripts:
        show(name, training(f"--vs {name}", 1000), loop=True)
    show("ten robots", training("--melee" + " --vs Walls --vs Crazy --vs Fire" * 3, 300), loop=True)
    show("5000x5000", training("--vs Crazy --field 5000x5000", 500), loop=True)


def learners():
    """Each rule, each kind of values, and each recipe."""
    for setting in ("rule=sarsa", "rule=expected-sarsa", "rule=double-q", "trace_decay=0.9", "values=cases"):
        show(f"tank-classic, {setting}", training(f"--set learner.{setting}", 2000), loop=True)
    longest = show(
        "tank-table in full against Crazy, its longest", training("tank-table --vs Crazy", 50_000), loop=True
    )
    target("its training time", json.loads(longest.printed)["seconds"], most=10)
    for recipe, rounds in RECIPE_ROUNDS.items():
        show(recipe, training(recipe, rounds), loop=True)


RECIPE_ROUNDS = {
    "gridworld": 300_000,
    "tank-table": 5000,
    "tank-neural": 1000,
    "tank-champion": 10,
    "soccer-avoid": 500,
    "soccer-classic": 10,
    "soccer-team": 20,
    "vss-striker": 1000,
}


def tables():
    """A small and a large table: trained and saved, loaded, exported and imported."""
    for label, bins in (("1,152 cells", (4, 3, 4)), ("10 million cells", (42, 200, 50))):
        sizes = " ".join(
            f"--set task.bins.{a}={n}" for a, n in zip(("heading", "distance", "bearing"), bins, strict=True)
        )
        name = f"table{bins[0]}"
        show(f"{label}: train", qarena(f"train {sizes} --rounds 3000 {ONLY_TRAIN} --out {name}"), loop=True)
        show(f"{label}: load and play a round", qarena(f"play {name} Fire --rounds 1"))
        for suffix in ("jar", "dat", "csv"):
            show(f"{label}: export as .{suffix}", qarena(f"export {name} -o {name}.{suffix}"))
        show(f"{label}: import the .csv", qarena(f"import {name}.csv --out {name}-back"))


def views():
    """Reports and replays. benchmarks/views_speed.py has a report on 100 long runs."""
    qarena("train --out viewed")
    for label, arguments in (
        ("report on a run", "report viewed -o report.html"),
        ("replay of a duel", "watch viewed Fire -o duel.html"),
        ("replay of a soccer match", "watch scripted random -o match.html"),
    ):
        show(label, best(lambda arguments=arguments: qarena(arguments)))


def sweeps():
    """Runs of 10,000 rounds, on one job and on two."""

    def sweep(runs, jobs):
        command = f"sweep tank-classic --rounds 10000 --seeds {runs} --jobs {jobs} --out "
        return show(f"{runs} runs, --jobs {jobs}", best(lambda: qarena(command + tempfile.mkdtemp(dir="."))))

    for runs in (8, 24):
        target(f"the gain from a second job on {runs} runs", sweep(runs, 1).seconds / sweep(runs, 2).seconds, least=1.8)


def growth():
    """The usual size, and ten times as much."""
    for size in (100_000, 1_000_000):
        long = show(f"{size:,} rounds", qarena(f"train --vs RamFire --rounds {size}"))
    target("the memory for a million rounds", long.megabytes, most=500)
    for size in (64, 640):
        show(f"{size} worlds", training(f"--set worlds={size}", 5000), loop=True)
    for size in (5000, 50_000):
        cases = f"--set learner.values=cases --set learner.cases.capacity={size} --set learner.cases.match=nearest"
        show(f"{size:,} cases", training(cases, 2000), loop=True)
    for size in (20, 200):
        show(
            f"a sweep of {size} runs",
            qarena(f"sweep tank-classic --rounds 200 --set evaluation_rounds=50 --seeds {size}"),
        )


def interfaces():
    """Gymnasium and PettingZoo, beside CartPole-v1."""
    if subprocess.run([sys.executable, HERE / "gymnasium_speed.py"], check=False).returncode:
        missed.append("Gymnasium")


SECTIONS = (headline, start, tasks, opponents, learners, tables, views, sweeps, growth, interfaces)

if __name__ == "__main__":
    by_name = {section.__name__: section for section in SECTIONS}
    if not set(sys.argv[1:]) <= set(by_name):
        sys.exit(f"The sections are: {' '.join(by_name)}")
    os.chdir(scratch := tempfile.mkdtemp())
    try:
        for name in sys.argv[1:] or by_name:
            print(f"{name}: {by_name[name].__doc__}", flush=True)
            by_name[name]()
    finally:
        shutil.rmtree(scratch)
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
