"""What `qarena tune` gains for a small robot with poor constants, against a real robot.

    python benchmarks/tuning_gain.py SOME.jar [--seeds 1 2 3]

The gain is measured by the command itself, on ten fresh battles of 35 rounds for the start and ten for the winner.
"""

import argparse
import tempfile
from pathlib import Path

from timing import missed, target

import qarena

ROBOT = Path(__file__).parent.parent / "examples/wobbler.py"
POOR = {"task.distance": 500, "task.power": 0.5, "task.flip": 0.3}
RANGES = {"task.distance": (50, 600), "task.power": (0.5, 3), "task.flip": (0, 0.4)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jar", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--trials", type=int, default=48)
    asked = parser.parse_args()
    for seed in asked.seeds:
        with tempfile.TemporaryDirectory() as folder:
            result = qarena.tune(ROBOT, RANGES, vs=asked.jar, settings=POOR, trials=asked.trials, seed=seed, out=folder)
        start, winner, comparison = result["start"], result["winner"], result["comparison"]
        low, high = (100 * end for end in comparison["interval"])
        print(f"Seed {seed}: {start['score_share']:.1%} to {winner['score_share']:.1%} with {winner['settings']}")
        target(f"the gain in points ({low:.1f} to {high:.1f})", 100 * comparison["difference"], least=10)
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
