"""What the network learns. It exits with 1 if a target is missed.

python benchmarks/network.py cartpole   Gymnasium's CartPole-v1, on five seeds
python benchmarks/network.py tanks      tank-neural against the twelve samples, beside tank-table, on three seeds
"""

import statistics
import sys
import tempfile
import time

import gymnasium

import qarena
from qarena import Range
from qarena.core.axes import Space
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode
from qarena.learn.settings import LearnerSettings

CART = Space(
    {"x": Range(-2.4, 2.4), "speed": Range(-3, 3), "angle": Range(-0.21, 0.21), "spin": Range(-3, 3)}, ("left", "right")
)
EPISODES = 200
BALANCER = LearnerSettings(
    values="network",
    rule="double-q",
    gamma=0.99,
    epsilon=1,
    decay_rounds=120,
    decay_to=0.05,
    network={"steps": 8, "value_scale": 100, "update_every": 2, "target_every": 50, "decay_rounds": EPISODES},
)
LEAST_WINS, LEAST_GAIN, MOST_SECONDS = 0.97, 0.15, 120


def episode(env, agent, seed):
    action, length, over = agent.start(env.reset(seed=seed)[0]), 0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(action)
        action, length, over = (
            agent.step(observation, reward, terminated, truncated),
            length + 1,
            terminated or truncated,
        )
    return length


def cartpole():
    env, solved = gymnasium.make("CartPole-v1"), 0
    for seed in range(1, 6):
        learner = new_learner(CART, BALANCER, seed)
        learning, frozen = Agent(learner), Agent(learner, Mode.GREEDY)
        steps = sum(episode(env, learning, 1000 * seed + number) for number in range(EPISODES))
        mean = statistics.mean(episode(env, frozen, 10**6 + number) for number in range(100))
        print(f"seed {seed}: {steps:,} training steps, then a mean return of {mean:.1f} over 100 episodes", flush=True)
        solved += mean >= env.spec.reward_threshold
    return solved >= 4


def figures(recipe, seed):
    """The least win share, the mean score share and the control's, and seconds in the loop."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        run = qarena.train(recipe, seed=seed, out=folder)
        trained, control = ([e[side]["players"][0] for e in run.evaluations] for side in ("trained", "control"))
    wins = min(player["win_share"] for player in trained)
    share, control_share = (statistics.mean(player["score_share"] for player in side) for side in (trained, control))
    print(
        f"{recipe}, seed {seed}: fewest wins {wins:.1%}, score share {share:.2%}, untrained {control_share:.2%}, "
        f"{run.checkpoint.seconds:.0f} s of training ({time.process_time() - started:.0f} s of CPU with evaluation)",
        flush=True,
    )
    return wins, share, control_share, run.checkpoint.seconds


def tanks():
    met = True
    for seed in (1, 2, 3):
        (wins, share, control, seconds), table = figures("tank-neural", seed), figures("tank-table", seed)[1]
        met &= wins >= LEAST_WINS and share > table and share - control >= LEAST_GAIN and seconds <= MOST_SECONDS
    return met


if __name__ == "__main__":
    checks = {"cartpole": cartpole, "tanks": tanks}
    results = [checks[name]() for name in sys.argv[1:] or checks]
    sys.exit(int(not all(results)))
