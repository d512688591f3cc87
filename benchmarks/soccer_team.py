"""Train soccer-team on ten seeds, and play each against the built-in teams: python benchmarks/soccer_team.py"""

import tempfile
import time
from pathlib import Path

import qarena
from qarena.lab.opponents.lookup import Who

SEEDS = range(301, 311)  # the recipe was tuned on lower ones
MATCHES = {"scripted": 100, "random": 4, "shoot": 20, "pass": 4, "intercept": 4, "keep_goal": 4}
PLAY_SEED = 1000
UNJUDGED = {"evaluation_rounds": 0}


def show(player: Who, opponent: str, matches: int) -> None:
    ours, theirs = qarena.play(player, opponent, rounds=matches, seed=PLAY_SEED, jobs=1)["players"]
    points, scored, conceded = (total / matches for total in (ours["points"], ours["goals"], theirs["goals"]))
    print(
        f"  {opponent:10} {points:.2f} points a match, goals {scored:.1f} to {conceded:.1f}, {matches} matches",
        flush=True,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        untrained = qarena.train("soccer-team", rounds=0, settings=UNJUDGED, out=Path(folder, "u"))
        print("Untrained, with the rule cases alone")
        show(untrained, "scripted", 40)
        for seed in SEEDS:
            start = time.process_time()
            run = qarena.train("soccer-team", seed=seed, settings=UNJUDGED, out=Path(folder, str(seed)), jobs=1)
            megabytes = sum(path.stat().st_size for path in run.folder.rglob("*")) / 1e6
            print(f"Seed {seed}, trained in {time.process_time() - start:.0f} s of CPU time, {megabytes:.1f} MB")
            for opponent, matches in MATCHES.items():
                show(run, opponent, matches)
    print("The scripted team")
    for opponent in list(MATCHES)[1:]:
        show("scripted", opponent, MATCHES[opponent])


if __name__ == "__main__":
    main()
