"""A robot with generators, handlers, an enum, a dataclass and `print`, beside the same robot as a state machine.

Run it with `python benchmarks/ordinary_python.py`. Times are CPU times of whole trainings, after compiling. It exits
with 1 if the two learn differently, or if the first is over 20% slower.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import missed, target

import qarena

ROBOTS = Path(__file__).with_name("robots")
ROUNDS, REPEATS = 20_000, 4


def trained(task):
    """Steps a second, and what was learned."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        run = qarena.train(ROBOTS / "waiting.toml", task=ROBOTS / task, rounds=ROUNDS, out=Path(folder, "run"))
        return run.checkpoint.steps / (time.process_time() - started), run.arrays["values"]


def main():
    tasks = "waiting.py", "waiting_lowered.py"
    each = [[trained(task) for task in tasks] for _ in range(REPEATS)]  # in turn, so that noise hits both
    rates = [max(row[number][0] for row in each) for number in range(len(tasks))]
    for task, rate in zip(tasks, rates, strict=True):
        print(f"  {task:<28}{rate:>14,.0f} steps/s")
    target("the largest difference between their values", np.abs(each[0][0][1] - each[0][1][1]).max(), most=1e-9)
    target("the speed of waiting.py as a share of the other's", rates[0] / rates[1], least=0.8)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
