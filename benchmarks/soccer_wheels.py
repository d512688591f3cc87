"""Train the recipes that choose wheel speeds, and judge each beside its untrained control.

python benchmarks/soccer_wheels.py [striker] [keeper] [team]
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import qarena

SEEDS = (51, 52, 53)  # the recipes were tuned on lower ones
PLAY_SEED = 1000
CAMERA = {"game.delay": 0.1, "game.noise": 0.003}


def runs(recipe: str, folder: Path, settings: dict[str, Any]) -> list[qarena.Run]:
    """Return the untrained control, and a run for each seed."""
    settings = settings | {"evaluation_rounds": 0}
    trained = [qarena.train(recipe, rounds=0, settings=settings, out=folder / "untrained")]
    for seed in SEEDS:
        start = time.process_time()
        trained.append(qarena.train(recipe, seed=seed, settings=settings, jobs=1, out=folder / f"seed-{seed}"))
        print(f"{recipe}, seed {seed}: {time.process_time() - start:.0f} s of CPU time", flush=True)
    return trained


def show(*players: Any, rounds: int, settings: dict[str, Any] | None = None) -> None:
    result = qarena.play(*players, rounds=rounds, seed=PLAY_SEED, settings=settings, jobs=1)
    for player in result["players"]:
        means = (f"{key} {player[key] / rounds:.3f}" for key in ("score", "goals", "conceded") if key in player)
        print(f"  {player['name']}: {', '.join(means)}", end="")
    print(flush=True)


def striker(folder: Path) -> None:
    for player in (*runs("vss-striker", folder, CAMERA), "striker", "pusher"):
        show(player, rounds=4000, settings=CAMERA)


def keeper(folder: Path) -> None:
    trained = runs("soccer-keeper", folder, {})
    for player in (*trained, "keep_goal"):
        show(player, rounds=4000, settings={"game": trained[0].recipe.game})


def team(folder: Path) -> None:
    skilled = qarena.train(
        "soccer-team", seed=SEEDS[0], settings={"evaluation_rounds": 0}, jobs=1, out=folder / "skills"
    )
    for run in runs("soccer-wheels", folder, {}):
        for opponent, matches in (("scripted", 40), ("shoot", 10), (skilled, 10)):
            show(run, opponent, rounds=matches)


if __name__ == "__main__":
    for part in (striker, keeper, team):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as temporary:
                part(Path(temporary))
