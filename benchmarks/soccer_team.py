"""Train soccer-team on six seeds, and play each against the built-in teams: python benchmarks/soccer_team.py"""

import tempfile
import time
from pathlib import Path

import qarena
from qarena.lab.opponents.lookup import Who

SEEDS = (51, 52, 53, 54, 55, 56)  # the recipe was tuned on lower ones
MATCHES = {"scripted": 200, "random": 20, "shoot": 40, "pass": 20, "intercept": 20, "keep_goal": 20}
PLAY_SEED = 1000


def show(player: Who, opponent: str, matches: int) -> None:
    ours, theirs = qarena.play(player, opponent, rounds=matches, seed=PLAY_SEED, jobs=1)["players"]
    points, scored, conceded = (total / matches for total in (ours["points"], ours["goals"], theirs["goals"]))
    print(f"  {opponent:10} {points:.2f} points a match, goals {scored:.1f} to {conceded:.1f}, {matches} matches")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        untrained = qarena.train("soccer-team", rounds=0, settings={"evaluation_rounds": 0}, out=Path(folder, "u"))
        print("Untrained, with the rule cases alone")
        show(untrained, "scripted", 40)
        for seed in SEEDS:
            start = time.process_time()
            run = qarena.train("soccer-team", seed=seed, settings={"evaluation_rounds": 0}, out=Path(folder, str(seed)))
            print(f"Seed {seed}, trained in {time.process_time() - start:.0f} s of CPU time")
            for opponent, matches in MATCHES.items():
                show(run, opponent, matches)
    print("The scripted team")
    for opponent in list(MATCHES)[1:]:
        show("scripted", opponent, 100 if opponent == "shoot" else 20)


if __name__ == "__main__":
    main()
