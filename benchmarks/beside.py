"""The headline and the start-up of this checkout beside those of another, taken in turn on one machine.

python benchmarks/beside.py ANOTHER_CHECKOUT [--repeats 7]
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from timing import command

HEADLINE = "train tank-classic --vs Fire --set task.hold=1 --rounds 8000 --set evaluation_rounds=0 --json"
SHORT_JOBS = ("--help", "train --rounds 500", "play Fire Walls --rounds 1", "train gridworld --rounds 1")


def compare(label, measure, trees, repeats):
    """Print the median of each tree, with its range, and the ratio of this one's to the other's."""
    figures = list(zip(*([measure(tree) for tree in trees] for _ in range(repeats)), strict=True))
    medians = [statistics.median(each) for each in figures]
    cells = (
        f"{median:.4g} ({min(each):.4g} to {max(each):.4g})" for median, each in zip(medians, figures, strict=True)
    )
    print(f"{label:<36}", *(f"{cell:<28}" for cell in cells), f"{medians[0] / medians[1]:.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    checkouts = (Path(__file__).resolve().parents[1], options.other.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        trees = [
            {"PYTHONPATH": str(checkout / "src"), "QARENA_CACHE": f"{scratch}/cache-{number}"}
            for number, checkout in enumerate(checkouts)
        ]

        def run(arguments, tree):
            shutil.rmtree(Path(scratch, "run"), ignore_errors=True)
            return command(f"{arguments} --out {scratch}/run" if "train" in arguments else arguments, **tree)

        print(f"{'':<36} {'this checkout':<28} {'the other':<28} ratio")
        compare("the first train, s", lambda tree: run(SHORT_JOBS[1], tree).seconds, trees, 1)
        compare("headline, million steps/s", lambda tree: run(HEADLINE, tree).rate() / 1e6, trees, options.repeats)
        for job in SHORT_JOBS:
            for tree in trees:
                run(job, tree)  # fills the cache
            compare(f"{job}, s", lambda tree, job=job: run(job, tree).seconds, trees, options.repeats)


if __name__ == "__main__":
    main()
