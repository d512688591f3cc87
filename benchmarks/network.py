"""What networks learn, and how fast. It exits with 1 if a target is missed.

python benchmarks/network.py cartpole   Gymnasium's CartPole-v1, on five seeds
python benchmarks/network.py tanks      tank-neural against the twelve samples, on ten seeds
python benchmarks/network.py designs    tank-neural with each head and method, after short training
python benchmarks/network.py updates    the GFLOPS that PQN's updates reach on one core
"""

import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np
from timing import PYTHON, missed, target, timed

import qarena
from qarena import Range
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.core.records import as_array
from qarena.core.seat import Seat
from qarena.lab.training.setup import Setup
from qarena.learn.crew import Crew
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode
from qarena.learn.network.layers import DENSE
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
FRESH_SEEDS = range(101, 111)  # the recipe was tuned on lower ones
SHORT = 3000
REPLAY = {"method": "replay", "head": "plain", "update_every": 16, "batch": 64, "steps": 6, "rate": 0.001}
PEAK = """
import timeit, numpy
square = numpy.ones((2048, 2048), numpy.float32)
print(2 * 2048**3 / min(timeit.repeat(lambda: square @ square, number=1)) / 1e9)
"""
"""The GFLOPS of a large product in OpenBLAS, which comes close to the processor's peak."""
DESIGNS = {
    "dueling": {"learner.network.head": "dueling"},
    "factored": {"learner.network.head": "factored"},
    "plain": {"learner.network.head": "plain"},
    "dueling, not normalised": {"learner.network.head": "dueling", "learner.network.normalise": False},
    "replay": {"learner.network": REPLAY, "learner.rule": "double-q", "worlds": 24},
}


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
    target("the count of seeds that solve it", solved, least=4)


def judged(seed, settings):
    """Train tank-neural. Return its and the control's fewest wins and score shares, and the run's size."""
    with tempfile.TemporaryDirectory() as folder:
        run = qarena.train("tank-neural", seed=seed, settings=settings, out=folder, jobs=1)
        megabytes = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6
        sides = [[each[side]["players"][0] for each in run.evaluations] for side in ("trained", "control")]
    wins = [min(player["win_share"] for player in side) for side in sides]
    shares = [statistics.mean(player["score_share"] for player in side) for side in sides]
    return wins, shares, megabytes


def tanks():
    results = []
    for seed in FRESH_SEEDS:
        wins, shares, megabytes = judged(seed, {})
        results.append((wins[0], megabytes))
        print(
            f"  seed {seed}: fewest wins {wins[0]:.1%} (untrained {wins[1]:.1%}), "
            f"score share {shares[0]:.1%} (untrained {shares[1]:.1%}), {megabytes:.1f} MB",
            flush=True,
        )
    target("the fewest wins of any seed, in per cent", 100 * min(wins for wins, _ in results), least=97)
    target("the largest run, in MB", max(megabytes for _, megabytes in results), most=20)


def designs():
    short = {"rounds": SHORT, "learner.decay_rounds": SHORT // 2, "learner.network.decay_rounds": SHORT}
    for name, settings in DESIGNS.items():
        started, settings = time.process_time(), short | {"evaluation_rounds": 100, "checks.every": 0} | settings
        wins, shares = zip(
            *((w[0], s[0]) for w, s, _ in (judged(seed, settings) for seed in range(20, 26))), strict=True
        )
        print(
            f"  {name}: fewest wins {statistics.median(wins):.0%} ({min(wins):.0%} to {max(wins):.0%}), score share "
            f"{statistics.mean(shares):.1%} ± {100 * statistics.stdev(shares):.1f}, "
            f"{(time.process_time() - started) / len(wins):.1f} s a seed",
            flush=True,
        )


def quickest(link, prepare=lambda: None, repeats=40):
    """The fewest seconds that a link takes, since noise only ever adds time."""
    times = []
    for _ in range(repeats):
        prepare()
        started = time.perf_counter()
        call(link)
        times.append(time.perf_counter() - started)
    return min(times)


def updates():
    """Time whole merges on one core, and count only the arithmetic of the matrix products that learning needs."""
    peak = float(timed(f"{PYTHON} -c {shlex.quote(PEAK)}", OPENBLAS_NUM_THREADS="1").printed)
    for units in (64, 256):
        setup = Setup.of("tank-neural", {"learner.network.hidden": [units, units]})
        learner, recipe = setup.new_learner(), setup.recipe
        pqn, own = learner.merger(recipe.shards, recipe.worlds), recipe.learner.network
        for world in range(recipe.worlds):
            pqn.decision(world % recipe.shards, Seat())
        merge = pqn.merge(Crew()).link()

        def fill(pqn=pqn):
            for rollout in pqn.lesson.rollouts:
                as_array(rollout.inputs)[:] = np.random.default_rng(0).uniform(-1, 1, len(rollout.inputs))
                as_array(rollout.rewards)[:], as_array(rollout.rows_before)[:] = 1, -1
                rollout.count = len(rollout.actions)

        # A product forwards, one for the gradient of the weights, and except in the first layer one for the deltas.
        layers = [layer for layer in learner.network.layers if layer.kind == DENSE and not layer.is_fixed]
        flops = sum(2 * layer.inputs * layer.outputs * (3 if layer.start else 2) for layer in layers)
        examples = own.reuse * recipe.worlds * own.rollout
        each = quickest(merge, fill) / examples
        print(f"  2 x {units}: {1e9 * each:.0f} ns an example, {flops / each / 1e9:.0f} of {peak:.0f} GFLOPS")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (cartpole, tanks, designs, updates)}
    for name in sys.argv[1:] or checks:
        print(name)
        checks[name]()
    sys.exit(int(bool(missed)))
