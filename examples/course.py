"""Items 1 to 4 of the course report, on five seeds: python course.py [ROUNDS]"""

import sys
from pathlib import Path

import qarena

RECIPE = Path(__file__).with_name("own_table.toml")
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
STUDIES = {
    "progress": {},
    "policy": {"learner.on_policy": [False, True]},
    "rewards": {"task.intermediate": [True, False]},
    "epsilon": {"learner.epsilon": [0, 0.1, 0.35, 0.75, 0.95]},
}

for feature in qarena.catalogue(RECIPE)["features"]:
    print(f"{feature['name']}: {', '.join(feature['bins'])}")


def share(row, key):
    """A share with its interval. There is none if all seeds gave the same."""
    reach = row[f"{key}_reach"]
    return f"{row[key]:.1%}" if reach is None else f"{row[key]:.1%} ± {100 * reach:.1f}"


for name, grid in STUDIES.items():
    decay = {"learner.decay_rounds": ROUNDS * 7 // 10}
    sweep = qarena.sweep(RECIPE, grid, seeds=5, rounds=ROUNDS, settings=decay, out=f"runs/{name}")
    qarena.report(sweep, out=f"{name}.html")
    print(f"\n{name}.html")
    for row in sweep.ranking():
        condition = ", ".join(f"{key} = {row[key]}" for key in grid) or "as in the recipe"
        print(f"  {condition}: won {share(row, 'win_share')}", end=", ")
        print(f"score share {share(row, 'score_share')}", end="; ")
        print(f"untrained won {row['control_win_share']:.1%}")
