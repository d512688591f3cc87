"""The time and size of a report on 100 runs of 100,000 rounds, and of the replay of a full soccer match.

Run it with `python benchmarks/views_speed.py [FOLDER]`. It needs 1 GB there, and keeps the runs for the next time.
One run is trained, and the other 99 are copies of its files under other settings and seeds, which are as long to read.
It exits with 1 if a target is missed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import qarena

SETUPS, SEEDS, ROUNDS = 10, 10, 100_000
MOST_BYTES, REPORT_SECONDS, REPLAY_SECONDS = 5_000_000, 10, 5


def trained(folder, recipe, rounds):
    return folder if folder.exists() else qarena.train(recipe, rounds=rounds, out=folder).folder


def copies(original):
    for number in range(SETUPS * SEEDS):
        if not (folder := original.with_name(f"copy-{number}")).exists():
            shutil.copytree(original, folder)
            description = json.loads((folder / "run.json").read_text())
            description["recipe"]["seed"] = number % SEEDS
            description["recipe"]["learner"]["alpha"] = (1 + number // SEEDS) / 100
            (folder / "run.json").write_text(json.dumps(description))
        yield folder


def measure(title, arguments, page, most_seconds):
    """Time the whole command, with its start-up."""
    before, started = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "qarena", *arguments, "-o", page], check=True, stdout=subprocess.DEVNULL)
    seconds, size = time.perf_counter() - started, page.stat().st_size
    busy = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{title:<44}{seconds:6.1f} s ({busy:.1f} s of CPU){size / 1e6:6.2f} MB")
    return seconds < most_seconds and size < MOST_BYTES


def main(folder):
    runs, team = (
        list(copies(trained(folder / "tank", "tank-classic", ROUNDS))),
        trained(folder / "team", "soccer-team", 4),
    )
    qarena.play(team, "scripted", rounds=1)  # so that nothing is left to compile
    met = [
        measure("report, 100 runs of 100,000 rounds", ["report", *runs], folder / "report.html", REPORT_SECONDS),
        measure(
            "replay, soccer-team against scripted", ["watch", team, "scripted"], folder / "one.html", REPLAY_SECONDS
        ),
        measure("replay, soccer-team against itself", ["watch", team, team], folder / "two.html", REPLAY_SECONDS),
    ]
    return int(not all(met))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else scratch)))
