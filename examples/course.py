"""Items 1 to 4 of the course report, on five seeds: python course.py [ROUNDS]"""

import sys
from pathlib import Path

import qarena

RECIPE = Path(__file__).with_name("duellist.toml")
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
STUDIES = {
    "progress": {},
    "policy": {"learner.rule": ["q-learning", "sarsa"]},
    "rewards": {"task.intermediate": [True, False]},
    "epsilon": {"learner.epsilon": [0, 0.1, 0.35, 0.75, 0.95]},
}

for feature in qarena.catalogue(RECIPE)["features"]:
    print(f"{feature['name']}: {', '.join(feature['bins'])}")

for name, grid in STUDIES.items():
    decay = {"learner.decay_rounds": ROUNDS * 7 // 10}
    sweep = qarena.sweep(RECIPE, grid, seeds=5, rounds=ROUNDS, settings=decay, out=f"runs/{name}")
    qarena.report(sweep, out=f"{name}.html")
    print(f"\n{name}.html")
    for row in sweep.ranking():
        condition = ", ".join(f"{key} = {row[key]}" for key in grid) or "as in the recipe"
        print(f"  {condition}: won {row['win_share']:.1%} ± {100 * row['win_share_reach']:.1f}", end=", ")
        print(f"score share {row['score_share']:.1%} ± {100 * row['score_share_reach']:.1f}", end="; ")
        print(f"untrained won {row['control_win_share']:.1%}")
