"""A series of twelve battles in Robocode, beside starting the stock engine for each of them.

    python benchmarks/series_speed.py

An exported robot meets each of the twelve samples for 35 rounds. Times are for whole processes. The stock engine
keeps its folder between battles, and neither side measures the machine's speed: both get the same time limit for a
turn. Wall times need idle cores. CPU times can be compared on a busy machine too.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import missed, target

import qarena
from qarena.engines.robocode.install import class_path, engine_jdk, find_robocode
from qarena.engines.robocode.playing import SERIES_TURN_LIMIT
from qarena.games import game_named

ROBOT = Path(__file__).parent.parent / "examples/wobbler.py"
SAMPLES, ROUNDS = list(game_named("tanks").scripts), 35
OPENED = ("java.base/sun.net.www.protocol.jar", "java.base/java.lang.reflect", "java.desktop/sun.awt")


def timed(commands, folder):
    """Return the wall time and the CPU time of these commands, one after the other."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, sum(after[:2]) - sum(before[:2])


def stock_commands(home):
    # Batch scheduling spares the stock engine its stalls at the start of a round. qarena uses it too.
    java = ["chrt", "--batch", "0", engine_jdk().java, "-Xmx512M", "-Djava.awt.headless=true"]
    java += [f"--add-opens={each}=ALL-UNNAMED" for each in OPENED] + [f"-DWORKINGDIRECTORY={home}"]
    for sample in SAMPLES:
        battle = home / f"{sample}.battle"
        battle.write_text(
            f"robocode.battle.numRounds={ROUNDS}\nrobocode.battle.selectedRobots=me.Bot 1.0,sample.{sample}\n"
        )
        options = ["-nodisplay", "-nosound", "-battle", battle, "-results", battle.with_suffix(".txt")]
        yield [*java, "-cp", class_path(), "robocode.Robocode", *options]


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        shutil.copytree(find_robocode().samples, home / "robots/sample")
        (home / "config").mkdir()
        (home / "config/robocode.properties").write_text(f"robocode.cpu.constant={round(SERIES_TURN_LIMIT * 1e9)}\n")
        jar = qarena.export(ROBOT, home / "robots", name="me.Bot")
        qarena.play(jar, vs="Fire", rounds=1, out=home / "first")  # it builds our harness, which happens only once
        series = [sys.executable, "-m", "qarena", "play", jar, "--vs", "samples", "--battles", "1"]
        stock = timed(stock_commands(home), home)
        for sample in SAMPLES:  # the stock engine plays on without a robot that it cannot find
            results = (home / f"{sample}.txt").read_text()
            assert "me.Bot" in results and f"sample.{sample}" in results, results
        one, every = timed([[*series, "--jobs", "1", "--out", "one"]], home), timed([[*series, "--out", "all"]], home)
    for label, (wall, cpu) in {"The stock engine": stock, "A series, --jobs 1": one, "A series": every}.items():
        print(f"  {label:<24}{wall:>8.1f} s{cpu:>8.1f} s of CPU time")
    print(f"  With --jobs 1, the series takes {stock[1] / one[1]:.2f} times less CPU time.")
    target("the series' gain in wall time", stock[0] / every[0], least=2)
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
