"""Steps a second through Gymnasium, on one core: one tank environment beside CartPole-v1, and batches of worlds.

Run it with `python benchmarks/gymnasium_speed.py`. It exits with 1 if a target is missed.
"""

import statistics
import sys
import time

import gymnasium

import qarena.envs  # noqa: F401

REPEATS = 5
SINGLE_STEPS, VECTOR_STEPS = 20_000, 400
TARGET_WORLDS, TARGET_TICKS = 256, 2_000_000


def single_rate(env):
    actions = [env.action_space.sample() for _ in range(SINGLE_STEPS)]
    env.reset(seed=0)
    started = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return SINGLE_STEPS / (time.process_time() - started)


def vector_rates(env):
    """Decisions and simulator steps a second."""
    actions = [env.action_space.sample() for _ in range(VECTOR_STEPS)]
    env.reset(seed=0)
    ticks, started = env.worlds.ticks, time.process_time()
    for action in actions:
        env.step(action)
    seconds = time.process_time() - started
    return VECTOR_STEPS * env.num_envs / seconds, (env.worlds.ticks - ticks) / seconds


def main():
    singles = {name: gymnasium.make(name) for name in ("CartPole-v1", "qarena/Tank-v0", "qarena/GridWorld-v0")}
    rates = {name: [] for name in singles}
    for _ in range(REPEATS):  # in turn, so that a busy moment slows them all
        for name, env in singles.items():
            rates[name].append(single_rate(env))
    medians = {name: statistics.median(each) for name, each in rates.items()}
    for name, rate in medians.items():
        print(f"{name:<32}{rate:>12,.0f} env steps/s")
    met = medians["qarena/Tank-v0"] >= medians["CartPole-v1"]
    for worlds in (16, TARGET_WORLDS):
        env = gymnasium.make_vec("qarena/Tank-v0", worlds, jobs=1)
        decisions, ticks = map(statistics.median, zip(*(vector_rates(env) for _ in range(REPEATS)), strict=True))
        print(
            f"{f'qarena/Tank-v0, {worlds} worlds':<32}{decisions:>12,.0f} env steps/s{ticks:>14,.0f} simulator steps/s"
        )
        met &= worlds != TARGET_WORLDS or ticks >= TARGET_TICKS
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
