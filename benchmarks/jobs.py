"""What a second core gives one run, and whether a run that is killed again and again ends with the same bytes.

python benchmarks/jobs.py [gain] [kills] [RUN...]
"""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import timing
from timing import PYTHON, command, target

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
OWN = f"{shlex.quote(str(EXAMPLES / 'own_network.toml'))} --set learner.averaged=[w1,w2]"
COURSE = "--vs Fire --vs past --set checks.every=500 --set 'stages=[{until=700,opponents=[\"Walls\"]}]'"
RUNS = {
    "cases": ("tank-classic --set learner.cases.learn=true", 120_000),
    "champion": ("tank-champion", 2500),
    "network": ("tank-neural", 8000),
    "own": (OWN, 20_000),
    "course": (f"tank-classic --set learner.values=network {COURSE}", 10_000),
}
"""The arguments of `qarena train`, and rounds that take from 5 to 30 seconds."""
KILLS = 4


def stored(run):
    """All that a run holds, but for the time that it took."""
    import qarena

    with zipfile.ZipFile(f"{run}/values.npz") as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != "checkpoint.npy"}
    return members, qarena.load(run).checkpoint.model_dump(exclude={"seconds"}), Path(run, "rounds.csv").read_bytes()


def train(name, rounds, jobs, out):
    return f"train {RUNS[name][0]} --rounds {rounds} --jobs {jobs} --out {out} --set evaluation_rounds=0 --json"


def gain(name):
    command(train(name, 1, 2, f"{name}-warm"))
    whole, loop = {}, {}
    for jobs in (1, 2):
        result = command(train(name, RUNS[name][1], jobs, f"{name}-{jobs}"))
        whole[jobs], loop[jobs] = result.seconds, json.loads(result.printed)["seconds"]
        print(f"  {name}, --jobs {jobs}: {whole[jobs]:.1f} s, of which {loop[jobs]:.1f} s in the loop")
    with ThreadPoolExecutor() as pool:
        twins = pool.map(command, [train(name, RUNS[name][1] // 4, 1, f"{name}-twin-{twin}") for twin in (1, 2)])
        rates = [twin.rate() for twin in twins]
    alone = command(train(name, RUNS[name][1] // 4, 1, f"{name}-lone")).rate()
    print(f"  {name}: two separate runs at once make {sum(rates) / alone:.2f} times the steps of one")
    assert stored(f"{name}-1") == stored(f"{name}-2")
    target(f"the gain of the loop for {name}", loop[1] / loop[2], least=1.7)
    target(f"the gain of the whole command for {name}", whole[1] / whole[2], least=1.7)


def kills(name):
    """A process is killed at a random time soon after its first checkpoint, and the next has other jobs."""
    rounds, chance, count = RUNS[name][1] // 2, random.Random(1), 0
    command(train(name, rounds, 1, f"{name}-whole"))
    arguments, values = train(name, rounds, 2, f"{name}-killed"), Path(f"{name}-killed", "values.npz")
    while True:
        process = subprocess.Popen(shlex.split(f"{PYTHON} -m qarena {arguments}"), stdout=subprocess.DEVNULL)
        versions = set()
        while process.poll() is None and (len(versions) < 2 or count == KILLS):
            time.sleep(0.01)
            versions |= {values.stat().st_mtime_ns} if values.exists() else set()
        time.sleep(chance.uniform(0, 0.3))
        if process.poll() is not None:
            break
        process.kill()
        process.wait()
        count += 1
        arguments = f"train --resume {name}-killed --jobs {1 + (count + 1) % 3}"
    assert process.returncode == 0
    assert stored(f"{name}-killed") == stored(f"{name}-whole")
    target(f"the number of kills after which {name} has the same bytes", count, least=1)


if __name__ == "__main__":
    sections = [section for section in (gain, kills) if section.__name__ in sys.argv] or [gain, kills]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for section in sections:
            for name in [name for name in RUNS if name in sys.argv] or RUNS:
                section(name)
    sys.exit(bool(timing.missed))
