"""Time every feature through every interface, with peak memory and ratios to the peers.

Each case is a process of its own. This needs a quiet Unix machine with two cores, Robocode for `headline`, and for
`peers` a Python that has each one. It exits with 1 if a target is missed.
"""

import argparse
import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from through import INTERFACES
from timing import PYTHON, best, command, missed, on_one_core, python, show, target, timed

HERE = Path(__file__).resolve().parent
ONLY_TRAIN = "--set evaluation_rounds=0 --json"
HEADLINE = "--vs Fire --set task.hold=1"
RECIPES = (
    *("gridworld", "tank-samples", "tank-table", "tank-neural", "tank-team", "tank-deep"),
    *("soccer-avoid", "soccer-classic", "soccer-team", "soccer-wheels", "soccer-keeper", "vss-striker"),
)


def training(arguments, rounds):
    """It is run once beforehand, so that compiled code is cached."""
    command(f"train {arguments} --rounds 1 {ONLY_TRAIN}")
    return command(f"train {arguments} --rounds {rounds} {ONLY_TRAIN}")


def compiled_pieces():
    return len(list(Path(os.environ["QARENA_CACHE"]).glob("code/*")))


def compare(scenes, interfaces):
    """For each scene and interface: seconds to the end of a small job, steps a second in a large one, and memory."""

    def through(interface, scene):
        started = time.time()
        result = timed(f"{PYTHON} {shlex.quote(str(HERE / 'through.py'))} {interface} {shlex.quote(json.dumps(scene))}")
        return json.loads(result.printed)["small_done"] - started, result.rate(), result.megabytes

    print(f"  {'':<30}", *(f"{interface:>26}" for interface in interfaces))
    for label, scene in scenes.items():
        cells = []
        for interface in interfaces:
            cached = compiled_pieces()
            figures = through(interface, scene)
            if compiled_pieces() > cached:  # it had to compile
                figures = through(interface, scene)
            cells.append("{:>5.1f} s{:>10,.0f}/s{:>4.0f} MB".format(*figures))
        print(f"  {label:<30}", *cells, flush=True)


def headline():
    """tank-classic learning against Fire, deciding every turn, on one core, here and in the real engine."""
    command(f"train {HEADLINE} --rounds 0 {ONLY_TRAIN} --out blank")
    command("export blank --learn -o Learner.jar")
    in_engine = "play Learner.jar Fire --engine robocode --rounds 1000 --set game.battle_rounds=1000 --json"
    with on_one_core():
        ours = show("simulator", best(lambda: training(HEADLINE, 10_000)), loop=True)
        real = show("real engine", command(in_engine), loop=True)
    print(f"  rounds a second: {ours.rate('rounds'):,.0f} here and {real.rate('rounds'):,.1f} there")
    target("the ratio of rounds a second", ours.rate("rounds") / real.rate("rounds"), least=150)
    target("steps a second", ours.rate(), least=4_000_000)


def start():
    """Whole processes, with the evaluation of 1,000 rounds and its control."""
    cache = {"QARENA_CACHE": tempfile.mkdtemp(dir=".")}
    target(
        "the first start", show("train --rounds 500, first", command("train --rounds 500", **cache)).seconds, most=20
    )
    target("a later start", show("the same, cached", best(lambda: command("train --rounds 500"))).seconds, most=2)
    target("--help", show("--help", best(lambda: command("--help"))).seconds, most=0.3)
    show("train(rounds=500) through Python", best(lambda: python("qarena.train(rounds=500)")))
    command("new fresh")
    own = "train fresh.toml --rounds 500 --vs MyFirstRobot"
    show("a user's task, first", command(own, **cache))
    again = show("the same, with another number", command(f"{own} --set task.power=3", **cache))
    target("the second start of a user's task", again.seconds, most=2)


def tasks():
    """The classic task built in, and as a user's own file."""
    Path("own.py").write_text((HERE.parent / "src/qarena/tasks/tank_classic.py").read_text())
    built_in = show("built in", best(lambda: training(HEADLINE, 3000)), loop=True)
    own = show("a user's", best(lambda: training(f"{HEADLINE} --set task.source=own.py", 3000)), loop=True)
    target("the ratio", own.rate() / built_in.rate(), least=0.8)


def games():
    """Each game, with cheap and costly opponents, teams and melees. Learning, or stepped with random actions."""
    scenes = {name: ["tank-classic", {"opponents": [name]}] for name in ("MyFirstRobot", "Hunter", "champion", "deep")}
    scenes["Tank Royale"] = ["tank-classic", {"opponents": ["Crazy"], "game.name": "royale"}]
    scenes["against a team"] = ["tank-classic", {"opponents": ["Walls+SpinBot"]}]
    scenes["ten robots"] = ["tank-classic", {"opponents": ["Walls", "Crazy", "Fire"] * 3, "melee": True}]
    scenes["5000x5000"] = ["tank-classic", {"opponents": ["Crazy"], "game.field": "5000x5000"}]
    scenes["five a side"] = ["soccer-team", {"game.team_size": 5}]
    compare(scenes | {recipe: [recipe, {}] for recipe in ("gridworld", "soccer-team", "vss-striker")}, INTERFACES)


def learners():
    """Each rule, each kind of values, and each recipe."""
    changes = [("rule", "sarsa"), ("rule", "expected-sarsa"), ("rule", "double-q"), ("trace_decay", 0.9)]
    changes += [("values", "cases"), ("values", "network")]
    scenes = {f"{key} = {value}": ["tank-classic", {f"learner.{key}": value}] for key, value in changes}
    scenes |= {recipe: [recipe, {}] for recipe in RECIPES}
    compare(scenes | {"tank-champion": ["tank-champion", {"opponents": ["self"]}]}, ("command", "Python"))
    longest = show("tank-samples against Crazy, its longest", training("tank-samples --vs Crazy", 50_000), loop=True)
    target("its training time", json.loads(longest.printed)["seconds"], most=10)


def both_ways(label, arguments, statement):
    show(f"{label}, by command", command(arguments))
    show(f"{label}, in Python", python(statement))


def tables():
    """A small and a large table: trained and saved, loaded, exported and imported."""
    training("", 1)
    for size, bins in (("1,152", (4, 3, 4)), ("10,080,000", (42, 200, 50))):
        sizes = {f"task.bins.{axis}": n for axis, n in zip(("heading", "distance", "bearing"), bins, strict=True)}
        run, options = f"table{bins[0]}", " ".join(f"--set {key}={n}" for key, n in sizes.items())
        both_ways(
            f"{size} cells: train and save",
            f"train {options} --rounds 3000 {ONLY_TRAIN} --out {run}",
            f"qarena.train(rounds=3000, settings={sizes | {'evaluation_rounds': 0}})",
        )
        command(f"play {run} Fire --rounds 1")
        both_ways(
            f"{size} cells: load and play", f"play {run} Fire --rounds 1", f"qarena.play({run!r}, 'Fire', rounds=1)"
        )
        for suffix in ("jar", "dat", "csv"):
            statement = f"qarena.export({run!r}, '{run}b.{suffix}')"
            both_ways(f"{size} cells: export .{suffix}", f"export {run} -o {run}.{suffix}", statement)
        statement = f"qarena.import_table('{run}.csv', out='{run}-b')"
        both_ways(f"{size} cells: import .csv", f"import {run}.csv --out {run}-a", statement)


def exports():
    """A small and a large network: exported to each game and as ONNX, and imported again."""
    for units in (64, 256):
        run, layers = f"network{units}", f"--set learner.network.hidden=[{units},{units}]"
        command(f"train tank-neural {layers} --rounds 100 {ONLY_TRAIN} --out {run}")
        for name, to in ((f"{run}.jar", "robocode"), (f"{run}-bot", "royale"), (f"{run}.onnx", "onnx")):
            statement = f"qarena.export({run!r}, 'b{name}', to={to!r})"
            both_ways(f"2 x {units}: export to {to}", f"export {run} -o {name} --to {to}", statement)
        imported = f"import {run}.onnx --recipe tank-neural --observations scaled --set evaluation_rounds=0 --out {run}"
        command(f"{imported}-warm")
        show(f"2 x {units}: import .onnx, by command", command(f"{imported}-a"))
    both_ways("a soccer team: export", "export scripted -o a.py", "qarena.export('scripted', 'b.py')")


def views():
    """Reports and replays. benchmarks/views_speed.py has a report on 100 long runs."""
    for rounds in (1000, 100_000):
        run = f"viewed{rounds}"
        command(f"train --rounds {rounds} --out {run}")
        both_ways(f"report on {rounds:,} rounds", f"report {run} -o a.html", f"qarena.report({run!r}, out='b.html')")
    for label, first, second in (("a duel", run, "Fire"), ("a soccer match", "scripted", "random")):
        command(f"watch {first} {second} -o a.html")
        statement = f"qarena.watch({first!r}, {second!r}, out='b.html')"
        both_ways(f"replay of {label}", f"watch {first} {second} -o a.html", statement)


def sweeps():
    """Runs of 10,000 rounds, on one job and on two."""

    def sweep(runs, jobs):
        arguments = f"sweep tank-classic --rounds 10000 --seeds {runs} --jobs {jobs} --out "
        return show(f"{runs} runs, --jobs {jobs}", command(arguments + tempfile.mkdtemp(dir=".")))

    command("sweep tank-classic --rounds 1 --seeds 1")
    for runs in (8, 24):
        target(f"the gain from a second job on {runs} runs", sweep(runs, 1).seconds / sweep(runs, 2).seconds, least=1.9)
    show("8 runs, in Python", python("qarena.sweep('tank-classic', rounds=10000, seeds=8)"))


def growth():
    """The usual size, and ten times as much. Whole processes may take at most twelve times as long, for noise."""

    def grown(label, size, measure):
        small, large = (show(f"{n:,} {label}", measure(n)) for n in (size, 10 * size))
        target(f"the time for ten times the {label}", large.seconds / small.seconds, most=12)
        return large

    long = grown("rounds", 100_000, lambda size: command(f"train --vs RamFire --rounds {size}"))
    target("the memory for a million rounds", long.megabytes, most=500)
    grown("worlds", 64, lambda size: training(f"--set worlds={size}", 40 * size))
    cases = "--set learner.values=cases --set learner.cases.match=nearest --set learner.cases.merge=0"
    grown("cases", 5000, lambda size: training(f"{cases} --set learner.cases.capacity={size}", size // 5))
    quick = "--rounds 200 --set evaluation_rounds=50"
    grown("runs in a sweep", 20, lambda size: command(f"sweep tank-classic {quick} --seeds {size}"))


def peers():
    """CartPole, SciPy and scikit-learn, Stable-Baselines3, rSoccer and VMAS. The real engine is in `headline`."""
    soccer = [f"--{name}={path}" for name in ("rsoccer", "vmas") if (path := getattr(asked, name))]
    for interpreter, script, *arguments in (
        (sys.executable, "gymnasium_speed.py"),
        (sys.executable, "soccer_speed.py", *soccer),
        (asked.sklearn, "neighbours.py"),
        (asked.sb3, "network_peer.py"),
    ):
        print(f"  {script}" + ("" if interpreter else ": skipped, as no Python with its peer was named"), flush=True)
        if interpreter and subprocess.run([interpreter, HERE / script, *arguments], check=False).returncode:
            missed.append(script)


SECTIONS = {
    each.__name__: each
    for each in (headline, start, tasks, games, learners, tables, exports, views, sweeps, growth, peers)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of: {' '.join(SECTIONS)}")
    for peer in ("rsoccer", "vmas", "sklearn", "sb3"):
        parser.add_argument(f"--{peer}", type=lambda path: Path(path).absolute(), metavar="PYTHON")
    asked = parser.parse_args()
    if strange := set(asked.sections) - set(SECTIONS):
        parser.error(f"there is no section {strange.pop()}")
    # qarena is not imported here, since a child's peak memory starts from its parent's.
    cache = python("from qarena.core.machine import cache_folder; print(cache_folder().absolute(), end='')")
    os.environ["QARENA_CACHE"] = cache.printed
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in asked.sections or SECTIONS:
            print(f"{name}: {SECTIONS[name].__doc__}", flush=True)
            SECTIONS[name]()
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
