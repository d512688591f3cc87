"""How soon qarena's network wins 95% of its rounds against SpinBot, beside other trainers on qarena/Tank-v0.

    python -m venv peer && peer/bin/pip install stable-baselines3 .
    peer/bin/python benchmarks/network_peer.py [--tune] [--units 64 256] [--trainers qarena pqn dqn ppo]

The others are PQN in PyTorch, and the DQN and the PPO of Stable-Baselines3. All get the same inputs, two hidden layers
of the same width, and one core. Times are CPU seconds, without start-up or evaluation. With --tune, each trainer tries
its candidate settings on seeds of their own. It exits with 1 if qarena takes more than half the best other's time.
"""

import argparse
import functools
import itertools
import math
import statistics
import sys
import time

import gymnasium
import numpy as np
import stable_baselines3
import torch
from torch import nn

import qarena.envs
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.playing import play
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Mode

ENVIRONMENT, GAME = "qarena/Tank-v0", {"opponents": ["SpinBot"], "game.battle_rounds": 1}
HOLD, GAMMA, EPSILON, VALUE_SCALE = 8, 0.97, 0.1, 10.0
LEVEL, FIRST_CHECK, CHECK_GROWTH = 0.95, 4096, 1.25
CHECK_ROUNDS = (40, 400)
"""The level must be reached in both of these numbers of rounds, so that luck seldom does it."""
TUNING_SEEDS, SEEDS, MOST_SECONDS, TARGET = range(3), range(10, 17), 3.0, 2.0


@functools.cache
def judge(rounds):
    return gymnasium.make_vec(ENVIRONMENT, rounds, settings=GAME, jobs=1)


def wins_of(policy, rounds):
    """The share of wins of a function from observations to actions."""
    env = judge(rounds)
    observations, playing, wins = env.reset(seed=10**6 * rounds)[0], np.ones(rounds, bool), 0
    while playing.any():
        observations, _, terminated, truncated, info = env.step(policy(observations))
        wins += np.sum(playing & info.get("won", False))
        playing &= ~(terminated | truncated)
    return wins / rounds


class Ours:
    def __init__(self, units, seed, worlds, **network):
        learner = {"values": "network", "gamma": GAMMA, "exploration": "epsilon-greedy", "epsilon": EPSILON}
        learner["network"] = {"hidden": [units, units], **network}
        self.setup = Setup.of("tank-classic", GAME | {"seed": seed, "worlds": worlds, "learner": learner})
        self.learner = self.setup.new_learner()
        self.arena = self.setup.arena("ours", self.learner, 1, 10**9)

    def learn_until(self, decisions):
        while self.arena.record.steps < HOLD * decisions:
            self.arena.run(10**9, HOLD * decisions - self.arena.record.steps)

    def wins(self, rounds):
        setup = self.setup
        [lineup] = setup.lineups(TaskPlayer("ours", setup.task, self.learner, Mode.GREEDY))
        return play(setup.game, setup.game_settings, lineup, rounds, 10**6 * rounds, 1)["players"][0]["win_share"]


class TorchPqn:
    """PQN as its paper gives it. It takes the settings of ours, and its last layer also starts at 0."""

    def __init__(self, units, seed, worlds, rollout, minibatches, reuse, rate, trace_decay=0.8):
        torch.manual_seed(seed)
        self.env = gymnasium.make_vec(ENVIRONMENT, worlds, autoreset_mode="SameStep", settings=GAME, jobs=1)
        [width], self.actions = self.env.single_observation_space.shape, int(self.env.single_action_space.n)
        hidden = [(nn.Linear(inputs, units), nn.LayerNorm(units), nn.ReLU()) for inputs in (width, units)]
        self.network = nn.Sequential(*itertools.chain(*hidden), nn.Linear(units, self.actions))
        for parameter in self.network[-1].parameters():
            nn.init.zeros_(parameter)
        self.optimiser = torch.optim.Adam(self.network.parameters(), rate, fused=True)
        self.shape, self.minibatches, self.reuse, self.trace_decay = (rollout, worlds), minibatches, reuse, trace_decay
        self.rng, self.observations, self.decisions = (
            np.random.default_rng(seed),
            self.env.reset(seed=1000 * seed)[0],
            0,
        )

    def values(self, observations):
        with torch.inference_mode():
            return self.network(torch.from_numpy(observations)).numpy()

    def roll_out(self):
        states = np.empty((*self.shape, self.observations.shape[1]), np.float32)
        actions, explores = self.rng.integers(self.actions, size=self.shape), self.rng.random(self.shape) < EPSILON
        best, returns, discounts = np.empty((3, *self.shape), np.float32)
        for step in range(len(states)):
            states[step], values = self.observations, self.values(self.observations)
            best[step], actions[step] = (
                values.max(axis=1),
                np.where(explores[step], actions[step], values.argmax(axis=1)),
            )
            self.observations, rewards, terminated, truncated, _ = self.env.step(actions[step])
            returns[step], discounts[step] = rewards / VALUE_SCALE, GAMMA * ~(terminated | truncated)
        ahead = self.values(self.observations).max(axis=1)
        for step in reversed(range(len(states))):
            returns[step] += discounts[step] * ahead
            ahead = self.trace_decay * returns[step] + (1 - self.trace_decay) * best[step]
        return [torch.from_numpy(array).flatten(0, 1) for array in (states, actions, returns)]

    def learn_until(self, decisions):
        while self.decisions < decisions:
            states, actions, returns = self.roll_out()
            self.decisions += len(states)
            for _ in range(self.reuse):
                for rows in torch.randperm(len(states)).chunk(self.minibatches):
                    values = self.network(states[rows]).gather(1, actions[rows, None])[:, 0]
                    self.optimiser.zero_grad()
                    nn.functional.mse_loss(values, returns[rows]).backward()
                    self.optimiser.step()

    def wins(self, rounds):
        return wins_of(lambda observations: self.values(observations).argmax(axis=1), rounds)


class Baseline:
    def __init__(self, algorithm, units, seed, worlds, **settings):
        env = qarena.envs.sb3_vec_env(ENVIRONMENT, worlds, settings=GAME, jobs=1)
        env = stable_baselines3.common.vec_env.VecNormalize(env, norm_obs=False, gamma=GAMMA)
        policy = {"net_arch": [units, units], "optimizer_kwargs": {"fused": True}}
        self.model = algorithm("MlpPolicy", env, gamma=GAMMA, policy_kwargs=policy, seed=seed, device="cpu", **settings)

    def learn_until(self, decisions):
        if decisions > self.model.num_timesteps:
            self.model.learn(decisions - self.model.num_timesteps, reset_num_timesteps=False, log_interval=None)

    def wins(self, rounds):
        return wins_of(lambda observations: self.model.predict(observations, deterministic=True)[0], rounds)


def dqn(units, seed, **settings):
    fixed = {"exploration_initial_eps": EPSILON, "exploration_final_eps": EPSILON, "buffer_size": 100_000}
    return Baseline(stable_baselines3.DQN, units, seed, train_freq=1, n_steps=5, **fixed, **settings)


def ppo(units, seed, **settings):
    return Baseline(stable_baselines3.PPO, units, seed, gae_lambda=0.8, **settings)


PQN_CANDIDATES = [
    {"worlds": 64, "rollout": 16, "minibatches": 8, "reuse": 2, "rate": 0.001},
    {"worlds": 64, "rollout": 16, "minibatches": 4, "reuse": 1, "rate": 0.001},
    {"worlds": 128, "rollout": 16, "minibatches": 4, "reuse": 2, "rate": 0.002},
    {"worlds": 128, "rollout": 16, "minibatches": 4, "reuse": 1, "rate": 0.0005},
    {"worlds": 256, "rollout": 16, "minibatches": 4, "reuse": 1, "rate": 0.002},
]
DQN_CANDIDATES = [
    {"worlds": 64, "batch_size": 128, "learning_rate": 0.001, "target_update_interval": 4096},
    {"worlds": 128, "batch_size": 256, "learning_rate": 0.001, "target_update_interval": 4096},
    {"worlds": 256, "batch_size": 512, "learning_rate": 0.003, "target_update_interval": 4096},
]
PPO_CANDIDATES = [
    {"worlds": 64, "n_steps": 16, "batch_size": 256, "n_epochs": 4, "learning_rate": 0.001},
    {"worlds": 128, "n_steps": 16, "batch_size": 512, "n_epochs": 2, "learning_rate": 0.003},
    {"worlds": 256, "n_steps": 16, "batch_size": 512, "n_epochs": 2, "learning_rate": 0.001},
]
TRAINERS = {
    "qarena": (Ours, PQN_CANDIDATES),
    "pqn": (TorchPqn, PQN_CANDIDATES),
    "dqn": (dqn, DQN_CANDIDATES),
    "ppo": (ppo, PPO_CANDIDATES),
}
TUNED = {64: {"qarena": 0, "pqn": 0, "dqn": 2, "ppo": 0}, 256: {"qarena": 0, "pqn": 0, "dqn": 0, "ppo": 0}}
"""The number of each trainer's best candidate, as --tune found it."""


def time_to_level(trainer, most_seconds):
    """Return the seconds until it is seen to reach the level, or infinity, and its decisions a second."""
    seconds, decisions = 0.0, FIRST_CHECK
    while True:
        started = time.process_time()
        trainer.learn_until(decisions)
        seconds += time.process_time() - started
        if all(trainer.wins(rounds) >= LEVEL for rounds in CHECK_ROUNDS):
            return seconds, decisions / seconds
        if seconds > most_seconds:
            return math.inf, decisions / seconds
        decisions = round(decisions * CHECK_GROWTH)


def median_time(name, units, candidate, seeds, most_seconds):
    make, candidates = TRAINERS[name]
    make(units, 0, **candidates[candidate]).learn_until(1)  # so that nothing is loaded on the clock
    times, speeds = zip(
        *(time_to_level(make(units, s, **candidates[candidate]), most_seconds) for s in seeds), strict=True
    )
    median, each = statistics.median(times), " ".join(f"{seconds:.2f}" for seconds in sorted(times))
    print(
        f"2 x {units}, {name} {candidate}: {median:.2f} s ({each}), {max(speeds):,.0f} decisions a second", flush=True
    )
    return median


def tune(name, units):
    """Return the number of the best candidate. A run that takes much longer than the best so far is cut short."""
    medians = []
    for candidate in range(len(TRAINERS[name][1])):
        medians.append(median_time(name, units, candidate, TUNING_SEEDS, min([MOST_SECONDS / 2, *medians])))
    return medians.index(min(medians))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--units", nargs="+", type=int, choices=TUNED, default=list(TUNED))
    parser.add_argument("--trainers", nargs="+", choices=TRAINERS, default=list(TRAINERS))
    asked, met = parser.parse_args(), True
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for units in asked.units:
        if asked.tune:
            print(units, {name: tune(name, units) for name in asked.trainers})
            continue
        medians = {name: median_time(name, units, TUNED[units][name], SEEDS, MOST_SECONDS) for name in asked.trainers}
        ours = medians.pop("qarena", None)
        if ours and medians:
            print(f"The best of the others takes {min(medians.values()) / ours:.1f} times as long as qarena.")
            met &= ours < math.inf and TARGET * ours <= min(medians.values())
    return met


if __name__ == "__main__":
    sys.exit(int(not main()))
