"""The paper's experiment, and what its cases and its network are worth: python benchmarks/soccer_experiment.py"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import qarena
from qarena.lab.runs.run import Run

NO_LEARNED_CASES = {"learner.cases.learn": False}
NO_CASES = NO_LEARNED_CASES | {"learner.cases.use_rules": False}
GRADED = ["ahead", "behind", "left", "right", "place_to_ball", "place_in_team", "zone", "ball_distance", "ball_bearing"]
NO_NETWORK = {
    "task.state": GRADED,
    "learner.values": "table",
    "learner.alpha": 0.01,
    "learner.averaging": True,
    "learner.cases.weights": {},
}
TEAMS = {
    "literal": ("soccer-classic", {}),
    "repaired": ("soccer-team", {}),
    "repaired, without cases": ("soccer-team", NO_CASES),
    "repaired, without the network": ("soccer-team", NO_NETWORK),
}
DRIVERS = {"rule and learned cases": {}, "rule cases only": NO_LEARNED_CASES, "no cases": NO_CASES}
FIRST_SEED = 31  # the recipes were tuned on lower ones
STAGES = 4
FROZEN_MATCHES, FROZEN_DRIVES = 20, 300
# A task counts as learned at the end of the first stretch of so many rounds whose mean score reaches a level.
TEAM_STRETCH, TEAM_LEVEL = 20, 2.0
DRIVER_STRETCH, DRIVER_LEVEL = 50, 0.95


def trained(recipe: str, settings: dict[str, Any], seeds: int) -> Iterator[Run]:
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        with tempfile.TemporaryDirectory() as folder:
            yield qarena.train(recipe, seed=seed, settings=settings | {"evaluation_rounds": 0}, out=folder)


def frozen_score(run: Run, opponents: list[str], rounds: int) -> float:
    result = qarena.play(run, *opponents, rounds=rounds, seed=1000 + run.recipe.seed, jobs=1)
    return result["players"][0]["score"] / rounds


def rounds_needed(scores: np.ndarray, stretch: int, level: float) -> int:
    """All the rounds, if the level is never reached."""
    learned = np.convolve(scores, np.ones(stretch), "valid") >= level * stretch
    return stretch + learned.argmax() if learned.any() else len(scores)


def print_row(name: str, seeds: list[list[float]], start: float) -> None:
    means, deviations = np.mean(seeds, axis=0), np.std(seeds, axis=0, ddof=1)
    cells = [f"{m:.{0 if m > 20 else 2}f} ± {d:.{0 if m > 20 else 2}f}" for m, d in zip(means, deviations, strict=True)]
    print(f"| {name} | {' | '.join(cells)} | {(time.process_time() - start) / len(seeds):.0f} |", flush=True)


def teams(matches: int, seeds: int) -> None:
    print(
        f"| Learner | Points a match in each of {STAGES} stages | Frozen | Matches needed | Thousands of collisions "
        "until then | Collisions a match | CPU s a seed |"
    )
    course = {"rounds": matches}
    schedules = {"learner.decay_rounds": matches, "learner.network.decay_rounds": matches}
    for name, (recipe, settings) in TEAMS.items():
        start, rows = time.process_time(), []
        decays = {"learner.decay_rounds": matches} if settings is NO_NETWORK else schedules
        for run in trained(recipe, settings | course | (decays if recipe == "soccer-team" else {}), seeds):
            history = run.history()
            stages = [stage.mean() for stage in np.array_split(history["points"], STAGES)]
            frozen = frozen_score(run, ["scripted"], FROZEN_MATCHES)
            needed, collisions = rounds_needed(history["points"], TEAM_STRETCH, TEAM_LEVEL), history["collisions"]
            rows.append([*stages, frozen, needed, collisions[:needed].sum() / 1000, collisions.mean()])
        print_row(name, rows, start)


def drivers(seeds: int) -> None:
    print("| Cases | Rounds needed | Collisions until then | Collisions in all | Frozen arrivals | CPU s a seed |")
    for name, settings in DRIVERS.items():
        start, rows = time.process_time(), []
        for run in trained("soccer-avoid", settings, seeds):
            history = run.history()
            needed, collisions = rounds_needed(history["score"], DRIVER_STRETCH, DRIVER_LEVEL), history["collisions"]
            rows.append([needed, collisions[:needed].sum(), collisions.sum(), frozen_score(run, [], FROZEN_DRIVES)])
        print_row(name, rows, start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=400, help="of training, for each seed")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    print("Means ± standard deviations over seeds")
    drivers(arguments.seeds)
    teams(arguments.matches, arguments.seeds)


if __name__ == "__main__":
    main()
