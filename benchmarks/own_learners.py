"""The example learners beside the built-in table, and beside the same network in NumPy through Gymnasium.

Run it with `python benchmarks/own_learners.py`. Times are CPU times of whole trainings, after compiling. It exits
with 1 if a target is missed.
"""

import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np
from timing import missed, target

import qarena
import qarena.envs

EXAMPLES = Path(__file__).parents[1] / "examples"
REPEATS = 3
NUMPY_ROUNDS = 150


def steps_a_second(recipe, rounds):
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        run = qarena.train(EXAMPLES / recipe, rounds=rounds, settings={"evaluation_rounds": 0}, out=Path(folder, "run"))
        return run.checkpoint.steps / (time.process_time() - started)


class NumpyNetwork:
    """The method of examples/own_network.py, with whole vectors as NumPy is meant to be used."""

    def __init__(self, inputs, actions, settings, rng):
        self.settings, self.rng, self.kept, self.count = settings, rng, [], 0
        self.w1 = rng.uniform(-0.5, 0.5, (settings["hidden"], inputs + 1))
        self.w2 = rng.uniform(-0.1, 0.1, (actions, settings["hidden"] + 1))
        self.dw1, self.dw2, self.hidden = np.zeros_like(self.w1), np.zeros_like(self.w2), np.ones(self.w2.shape[1])

    def values(self, inputs):
        self.hidden[:-1] = np.tanh(self.w1 @ inputs)
        return self.settings["scale"] * (self.w2 @ self.hidden)

    def choose(self, inputs, rounds):
        epsilon = self.settings["epsilon"] * max(0.0, 1 - rounds / self.settings["decay_rounds"])
        values = self.values(inputs)
        return int(self.rng.integers(len(values)) if self.rng.random() < epsilon else values.argmax())

    def fit(self, inputs, action, value):
        rate, momentum = self.settings["rate"], self.settings["momentum"]
        delta = (value - self.values(inputs)[action]) / self.settings["scale"]
        deltas = delta * self.w2[action, :-1] * (1 - self.hidden[:-1] ** 2)
        self.dw1 = momentum * self.dw1 + rate * np.outer(deltas, inputs)
        self.dw2[action] = momentum * self.dw2[action] + rate * delta * self.hidden
        self.w1 += self.dw1
        self.w2[action] += self.dw2[action]

    def learn(self, *transition):
        row = self.count % self.settings["replay"]
        self.kept[row : row + 1], self.count = [transition], self.count + 1
        for _ in range(self.settings["batch"]):
            inputs, action, reward, next_inputs, terminated = self.kept[self.rng.integers(len(self.kept))]
            discount = 0.0 if terminated else self.settings["gamma"]
            self.fit(inputs, action, reward + discount * self.values(next_inputs).max())


def numpy_steps_a_second():
    recipe = EXAMPLES / "own_network.toml"
    settings = {each["name"].removeprefix("learner."): each["value"] for each in qarena.catalogue(recipe)["settings"]}
    env = gymnasium.make("qarena/Tank-v0", recipe=recipe).unwrapped
    network = NumpyNetwork(env.observation_space.shape[0], env.action_space.n, settings, np.random.default_rng(0))
    env.reset(seed=0)
    started = time.process_time()
    for rounds in range(NUMPY_ROUNDS):
        inputs, over = np.append(env.reset()[0], 1.0), False
        while not over:
            action = network.choose(inputs, rounds)
            observation, reward, terminated, truncated, _ = env.step(action)
            next_inputs, over = np.append(observation, 1.0), terminated or truncated
            network.learn(inputs, action, reward, next_inputs, terminated)
            inputs = next_inputs
    return env.worlds.ticks / (time.process_time() - started)


def main():
    measures = {
        "built-in table": lambda: steps_a_second("duellist.toml", 30_000),
        "own_table.py": lambda: steps_a_second("own_table.toml", 30_000),
        "own_network.py": lambda: steps_a_second("own_network.toml", 6000),
        "NumPy through Gymnasium": numpy_steps_a_second,
    }
    each = [[measure() for measure in measures.values()] for _ in range(REPEATS)]  # in turn, so that noise hits all
    built_in, table, network, peer = rates = np.max(each, axis=0)
    for name, rate in zip(measures, rates, strict=True):
        print(f"  {name:<28}{rate:>14,.0f} steps/s")
    target("own_table.py's speed as a share of the built-in table's", table / built_in, least=0.8)
    target("own_network.py's speed over NumPy's", network / peer, least=10)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
