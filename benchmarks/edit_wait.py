"""The CPU time from starting Python to one trained round, after a task's file has been edited.

    python benchmarks/edit_wait.py [--task champion] [--repeats 3]

It uses only public names, so it runs with an earlier release on the PYTHONPATH too. The first run fills the cache
with the library's own code, and is not counted.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import qarena

TRAIN = "import qarena, time; qarena.train('recipe.toml', out='run'); print(time.process_time())"
RECIPE = 'rounds = 1\nevaluation_rounds = 0\nopponents = ["Fire"]\n[task]\nsource = "{}.py"\n[learner]\nvalues = "{}"'
LEARNERS = {"tank_classic": "table", "champion": "network"}


def wait(task: str) -> float:
    tasks = Path(qarena.__file__).parent / "tasks"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in (tasks / task).glob("*.py") if (tasks / task).is_dir() else [tasks / f"{task}.py"]:
            shutil.copy(path, folder)
        edited = folder / f"{task}.py"
        edited.write_text("\n" * random.randrange(1, 10_000) + edited.read_text())
        (folder / "recipe.toml").write_text(RECIPE.format(task, LEARNERS[task]))
        return float(subprocess.check_output([sys.executable, "-c", TRAIN], cwd=folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=LEARNERS, default="tank_classic")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    waits = [wait(options.task) for _ in range(options.repeats + 1)][1:]
    print(options.task, *(f"{seconds:.2f} s" for seconds in sorted(waits)))
