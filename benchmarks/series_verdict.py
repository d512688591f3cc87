"""How often the verdict of `qarena play OLD NEW --vs ...` errs, and how often the mean's interval holds the truth.

    python benchmarks/series_verdict.py

Three versions of one robot play many paired battles in the simulator. `closer` keeps another distance than `old`.
`twin` only draws other random numbers, so it is exactly as strong as `old`. Those two are swapped at random, or the
luck of the pool would count as a difference. Thousands of short series are drawn from the pool, and judged by the
command's own code.

In the simulator a battle starts alike against every opponent. In a real engine it does not, which is imitated by
drawing each opponent's battles apart.
"""

import tempfile
from pathlib import Path

import numpy as np

from qarena.games.measures import SCORE_SHARE
from qarena.lab.series.results import Showing, compared
from qarena.lab.series.schedule import plan_series
from qarena.lab.series.venue import Simulator

SOURCE = (Path(__file__).parent.parent / "examples/wobbler.py").read_text("utf-8")
VERSIONS = {
    "old": SOURCE,
    "twin": SOURCE.replace("    tanks.lock_radar(robot)\n", "    tanks.lock_radar(robot)\n    uniform(rng)\n"),
    "closer": SOURCE.replace("distance: float = 250", "distance: float = 225"),
}
OPPONENTS = ("Tracker", "SpinBot", "Crazy", "RamFire", "Walls", "Corners")
POOL, SERIES = 600, 2000
SIZES = ((1, 5), (1, 20), (3, 3), (6, 2), (6, 5), (6, 20))  # opponents, and battles against each


def main():
    assert len(set(VERSIONS.values())) == len(VERSIONS)
    dice, played = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder, Simulator() as venue:
        for name, source in VERSIONS.items():
            (file := Path(folder, f"{name}.py")).write_text(source, "utf-8")
            (player,), schedule = plan_series(venue, [file], OPPONENTS, {}, POOL, None)
            played[name] = [[(each, each.play(lambda _: None)) for each in row] for row in schedule.fixtures(player)]

    def showing(name, picks):
        return Showing(schedule, [[row[n] for n in own] for row, own in zip(played[name], picks, strict=False)])

    def either(picks, sides):
        rows = enumerate(zip(picks, sides, strict=True))
        equals = (played["old"], played["twin"])
        return Showing(schedule, [[equals[side][row][n] for n, side in zip(*own, strict=True)] for row, own in rows])

    print("| Starts | Opponents | Battles | False alarms | Mean covered | Better one named | Worse one named |")
    print("|---|---|---|---|---|---|---|")
    for venue.shares_starts in (True, False):
        for opponents, battles in SIZES:
            if venue.shares_starts and battles < 5:
                continue
            whole = {name: showing(name, [range(POOL)] * opponents).pooled(SCORE_SHARE).value for name in played}
            better, counts = max(("old", "closer"), key=whole.get), np.zeros(4)
            for _ in range(SERIES):
                picks = dice.integers(POOL, size=(opponents, battles))
                picks = picks[[0] * opponents] if venue.shares_starts else picks
                old = showing("old", picks)
                named = compared(old, showing("closer", picks))["better"]
                low, high = old.spread(SCORE_SHARE).interval
                swaps = dice.integers(2, size=picks.shape)
                swaps = swaps[[0] * opponents] if venue.shares_starts else swaps
                is_false_alarm = compared(either(picks, swaps), either(picks, 1 - swaps))["beyond_noise"]
                counts += [is_false_alarm, low <= whole["old"] <= high, named == better, named not in (None, better)]
            alarm, covered, found, wrong = (f"{count / SERIES:.1%}" for count in counts)
            gap = f"{100 * abs(whole['closer'] - whole['old']):.1f} points"
            starts = "Shared" if venue.shares_starts else "Apart"
            print(
                f"| {starts} | {opponents} | {battles} | {alarm} | {covered} | {found} ({gap}) | {wrong} |", flush=True
            )


if __name__ == "__main__":
    main()
