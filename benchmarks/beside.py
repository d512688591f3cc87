"""This checkout beside one of qarena 0.1.0, taken in turn on one machine. It exits with 1 if a target is missed.

python benchmarks/beside.py CHECKOUT [loops] [commands] [networks] [--repeats 5]

The Python that runs this needs the dependencies of both.
"""

import argparse
import contextlib
import statistics
import sys
import tempfile
from pathlib import Path

from timing import command, missed, on_one_core, target

SLOWEST = 0.9
"""Nothing may have less than this share of its former speed."""
LEARN = "train tank-classic --set evaluation_rounds=0"
LOOPS = {  # the arguments, and the least gain
    "the headline": (f"{LEARN} --vs Fire --set task.hold=1 --rounds 4000", SLOWEST),
    "a duel of samples": ("play Walls SpinBot --rounds 3000", SLOWEST),
    "cases": (f"{LEARN} --set learner.values=cases --rounds 3000", 2),
    "a melee of ten": (f"{LEARN}{' --vs Walls --vs Crazy --vs Fire' * 3} --set melee=true --rounds 600", 2),
    "Hunter": (f"{LEARN} --vs Hunter --rounds 700", 2),
    "a network": (f"{LEARN} --set learner.values=network --rounds 700", SLOWEST),
    "a soccer match": ("play scripted scripted --rounds 25", SLOWEST),
    "soccer-avoid": ("train soccer-avoid --set evaluation_rounds=0 --rounds 2000", SLOWEST),
    "soccer-classic": ("train soccer-classic --set evaluation_rounds=0 --rounds 8", SLOWEST),
    "the grid world": ("train gridworld --set evaluation_rounds=0 --rounds 400000", SLOWEST),
}
COMMANDS = (
    "--help",
    "train --rounds 500",
    "train gridworld --rounds 1",
    "play Fire Walls --rounds 1",
    "play kept Fire --rounds 1",
    "play scripted scripted --rounds 1",
    "watch kept Fire -o replay.html",
    "report kept -o report.html",
    "export kept -o Kept.jar",
    "export kept -o kept.csv",
    "sweep tank-classic --rounds 500 --seeds 4 --out {fresh}",
)


def run(arguments, tree):
    checkout, folder = tree
    with contextlib.chdir(folder):
        arguments = arguments.format(fresh=tempfile.mkdtemp(dir="."))
        return command(arguments, PYTHONPATH=str(checkout / "src"), QARENA_CACHE=f"{folder}/cache")


def compare(label, arguments, least, figure, repeats):
    """Print the median of each tree with its range, and hold the gain in speed to its target."""
    figures = list(zip(*([figure(run(arguments, tree)) for tree in trees] for _ in range(repeats)), strict=True))
    medians = [statistics.median(each) for each in figures]
    cells = (f"{mid:,.3f} ({min(each):,.3f} to {max(each):,.3f})" for mid, each in zip(medians, figures, strict=True))
    print(f"{label:<56}", *(f"{cell:<30}" for cell in cells))
    target(f"the gain for {label}", medians[1] / medians[0], least=least)


def warmed(arguments):
    """Fill both caches."""
    for tree in trees:
        run(arguments, tree)
    return arguments


def loops():
    """Microseconds a step, on one core."""
    for label, (arguments, least) in LOOPS.items():
        warm = warmed(f"{arguments} --json")
        with on_one_core():
            compare(label, warm, least, lambda result: 1e6 / result.rate(), asked.repeats)


def commands():
    """Seconds for a whole process."""
    for arguments in COMMANDS:
        compare(arguments, warmed(arguments), SLOWEST, lambda result: result.seconds, asked.repeats)


def networks():
    """Seconds for a whole training with its evaluation, on all cores."""
    for recipe in ("tank-neural", "soccer-team"):
        warmed(f"train {recipe} --rounds 1 --set evaluation_rounds=1")
        compare(recipe, f"train {recipe}", 3, lambda result: result.seconds, 1)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (loops, commands, networks)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("sections", nargs="*", help=f"some of: {' '.join(sections)}")
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = Path(__file__).resolve().parents[1], asked.checkout.resolve()
        trees = [(checkout, tempfile.mkdtemp(dir=scratch)) for checkout in checkouts]
        print(f"{'':<56} {'this checkout':<30} the other")
        compare("the first train", "train --rounds 500", SLOWEST, lambda result: result.seconds, 1)
        warmed("train --rounds 500 --out kept")
        for name in asked.sections or sections:
            print(f"{name}: {sections[name].__doc__}")
            sections[name]()
    sys.exit(bool(missed))
