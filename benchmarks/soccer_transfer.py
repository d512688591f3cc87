"""Net goals an episode in the real rSoccer: python benchmarks/soccer_transfer.py RSOCCER_PYTHON [RUN]"""

import argparse
from pathlib import Path

import numpy as np
from rsoccer_pipe import rsoccer

import qarena

STEP_LIMIT = 400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the Python that has rSoccer")
    parser.add_argument("run", nargs="?", default="striker")
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first episode")
    arguments = parser.parse_args()

    run, goals, steps = qarena.load(arguments.run), [], 0
    with rsoccer(arguments.python) as ask:
        for episode in range(arguments.episodes):
            observation = ask("reset", arguments.seed + episode)
            for _ in range(STEP_LIMIT):
                observation, _, done, info = ask("step", run.act(observation).tolist())
                steps += 1
                if done:
                    break
            goals.append(info["goal_score"])
    print(
        f"{np.mean(goals):.3f} ± {np.std(goals) / np.sqrt(len(goals)):.3f} (standard error) net goals an episode: "
        f"{goals.count(1)} scored, {goals.count(-1)} conceded, {goals.count(0)} timed out; "
        f"{steps / len(goals):.0f} steps an episode"
    )


if __name__ == "__main__":
    main()
