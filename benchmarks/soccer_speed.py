"""Steps per CPU second on one core, beside rSoccer and VMAS. It exits with 1 if a target is missed.

python benchmarks/soccer_speed.py [--rsoccer PYTHON] [--vmas PYTHON], each a Python that has that peer.
"""

import argparse
import functools
import statistics
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
from rsoccer_pipe import rsoccer

import qarena
import qarena.envs

REPEATS = 3
TARGET_STEPS, TARGET_FIVE_A_SIDE, TARGET_RSOCCER, TARGET_VMAS = 500_000, 400_000, 500, 2
WORLDS, VMAS_WORLDS = 256, (1024, 4096, 16384)
VMAS = """
import sys, time, torch, vmas
torch.set_num_threads(1)
worlds, steps = int(sys.argv[1]), 10
env = vmas.make_env("football", worlds, n_blue_agents=3, n_red_agents=3, ai_red_agents=False)
actions = env.get_random_actions()
env.step(actions)
start = time.process_time()
for _ in range(steps):
    env.step(actions)
print(worlds * steps / (time.process_time() - start))
"""


def played(*players: str, rounds: int, team_size: int = 3) -> float:
    play = functools.partial(qarena.play, *players, jobs=1, settings={"game.team_size": team_size})
    play(rounds=1)  # compiles
    start = time.process_time()
    return play(rounds=rounds)["steps"] / (time.process_time() - start)


def stepped(env: gymnasium.Env | gymnasium.vector.VectorEnv, steps: int) -> float:
    worlds, actions = getattr(env, "num_envs", 1), [env.action_space.sample() for _ in range(steps)]
    env.reset(seed=0)
    start = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if worlds == 1 and (terminated or truncated):
            env.reset()
    return worlds * steps / (time.process_time() - start)


def rsoccer_rate(python: Path) -> float:
    with rsoccer(python) as ask:
        return ask("speed", 1200)


def vmas_rate(python: Path, worlds: int) -> float:
    return float(subprocess.run([python, "-c", VMAS, str(worlds)], check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rsoccer", type=Path)
    parser.add_argument("--vmas", type=Path)
    arguments = parser.parse_args()

    match, vector, real = "3v3, scripted against scripted", f"qarena/VSS-v0, {WORLDS} worlds", "rSoccer VSS-v0"
    five_a_side = "5v5, scripted against scripted"
    single_env, vector_env = gymnasium.make("qarena/VSS-v0"), gymnasium.make_vec("qarena/VSS-v0", WORLDS, jobs=1)
    timers = {
        match: lambda: played("scripted", "scripted", rounds=20),
        "3v3, random against random": lambda: played("random", "random", rounds=20),
        five_a_side: lambda: played("scripted", "scripted", rounds=10, team_size=5),
        "qarena/VSS-v0, one world": lambda: stepped(single_env, 10_000),
        vector: lambda: stepped(vector_env, 1200),
    }
    if arguments.rsoccer:
        timers[real] = lambda: rsoccer_rate(arguments.rsoccer)
    batches = {f"VMAS football, {worlds} worlds": worlds for worlds in VMAS_WORLDS if arguments.vmas}
    timers |= {name: functools.partial(vmas_rate, arguments.vmas, worlds) for name, worlds in batches.items()}
    # In turn, so that a busy moment slows them all.
    samples = [{name: timer() for name, timer in timers.items()} for _ in range(REPEATS)]
    rates = {name: statistics.median(sample[name] for sample in samples) for name in timers}
    for name, rate in rates.items():
        print(f"{name:<36}{rate:>12,.0f}")

    checks = {"3v3 steps a second": (rates[match], TARGET_STEPS)}
    checks["5v5 steps a second"] = rates[five_a_side], TARGET_FIVE_A_SIDE
    if arguments.rsoccer:
        checks["3v3 over rSoccer"] = rates[match] / rates[real], TARGET_RSOCCER
    if arguments.vmas:
        checks["Vector over VMAS's best"] = rates[vector] / max(rates[name] for name in batches), TARGET_VMAS
    for name, (figure, target) in checks.items():
        print(f"{name}: {figure:,.1f}, {'meets' if figure >= target else 'MISSES'} the target of {target:,}")
    sys.exit(any(figure < target for figure, target in checks.values()))


if __name__ == "__main__":
    main()
