"""Steps a second of 256 worlds, on one core and on two. It exits with 1 if the target is missed.

The rates are over whole runs, so they need an idle machine. The gain of the median step stands beside them.
"""

import sys
import time

import gymnasium
import numpy as np

import qarena.envs  # noqa: F401

WORLDS, STEPS, REPEATS, TARGET = 256, 200, 5, 1.7
CASES = [("Tank-v0", 1), ("Tank-v0", 2), ("TankContinuous-v0", 1), ("VSS-v0", 1), ("Soccer-v0", 1), ("Team-v0", 2)]


def rates(env, actions):
    """Steps a second over the whole run, and at the pace of its median step."""
    env.reset(seed=0)
    times = [time.perf_counter()]
    for action in actions:
        env.step(action)
        times.append(time.perf_counter())
    return env.num_envs / np.diff(times).mean(), env.num_envs / np.median(np.diff(times))


def main():
    met = True
    print(f"{'':<20}{'learners':>9}{'one core':>12}{'two cores':>12}{'gain':>7}{'of the median':>15}")
    for name, learners in CASES:
        envs = [gymnasium.make_vec(f"qarena/{name}", WORLDS, learners=learners, jobs=jobs) for jobs in (1, 2)]
        actions = [envs[0].action_space.sample() for _ in range(STEPS)]
        found = [[rates(env, actions) for env in envs] for _ in range(REPEATS)]  # in turn, so a busy moment slows both
        (one, typical_one), (two, typical_two) = np.median(found, axis=0)
        print(f"{name:<20}{learners:>9}{one:>12,.0f}{two:>12,.0f}{two / one:>7.2f}{typical_two / typical_one:>15.2f}")
        met &= two / one >= TARGET
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
