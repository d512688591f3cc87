"""Items 5 and 6 of the course report: python course_network.py [ROUNDS] [SEEDS]"""

import statistics
import sys
from pathlib import Path

import qarena

RECIPE = Path(__file__).with_name("own_table.toml")
NETWORK = Path(__file__).with_name("own_network.py")
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
SEEDS = int(sys.argv[2]) if len(sys.argv) > 2 else 5
TABLE = Path(f"runs/table-{ROUNDS}")

FITS = {"rate": [0.0002, 0.002, 0.02], "momentum": [0, 0.5, 0.9], "hidden": [4, 16, 64]}
# A batch that has room for the whole replay memory replays exactly the last n transitions.
FIGHTING = {"epochs": 2000, "batch": 16, "replay": 1, "epsilon": 0.2, "decay_rounds": ROUNDS * 7 // 10}
BATTLES = {"gamma": [0, 0.5, 0.9, 0.95], "replay": [1, 4, 16]}


def share(row, key):
    """A share with its interval. There is none if all seeds gave the same."""
    reach = row[f"{key}_reach"]
    return f"{row[key]:.1%}" if reach is None else f"{row[key]:.1%} ± {100 * reach:.1f}"


def study(name, key, values, rounds, settings):
    """Sweep one setting, and save the report."""
    settings = {"learner": settings | {"source": NETWORK, "from_table": TABLE}}
    sweep = qarena.sweep(RECIPE, {key: values}, seeds=SEEDS, rounds=rounds, settings=settings, out=f"runs/{name}")
    print(f"\n{name}: see {name}.html")
    return sweep, qarena.report(sweep, out=f"{name}.html")


if not TABLE.exists():
    qarena.train(RECIPE, rounds=5 * ROUNDS, settings={"learner.decay_rounds": ROUNDS * 7 // 2}, out=TABLE)
print(f"The table won {qarena.load(TABLE).summary()['evaluation']['players'][0]['win_share']:.1%}")

for setting, values in FITS.items():
    key = f"learner.{setting}"
    sweep, report = study(f"fit-{setting}", key, values, 0, {})
    report.figures["fit_error"].save(f"fit-{setting}.csv")
    for value in values:
        errors = [
            run.arrays["fit_errors"][-1] for run, s in zip(sweep.runs, sweep.settings, strict=True) if s[key] == value
        ]
        print(
            f"  {setting} = {value}: RMS error {statistics.mean(errors):.2f} ({min(errors):.2f} to {max(errors):.2f})"
        )

for setting, values in BATTLES.items():
    key = f"learner.{setting}"
    sweep, report = study(f"battle-{setting}", key, values, ROUNDS, FIGHTING)
    for measure in ("wins", "reward", "loss"):
        report.figures[measure].save(f"battle-{setting}-{measure}.csv")
    for row in sweep.ranking():
        print(f"  {setting} = {row[key]}: won {share(row, 'win_share')}", end=", ")
        print(f"score share {share(row, 'score_share')}")
