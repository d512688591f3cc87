"""qarena's network beside Stable-Baselines3's DQN, on qarena/Tank-v0 against SpinBot, each on one core.

    python -m venv peer && peer/bin/pip install stable-baselines3 .
    peer/bin/python benchmarks/network_peer.py [speed] [learning]

Both get the same inputs, network, loss, batch, updates per step, target copies and exploration. A step is one
decision. Times are CPU seconds without start-up or evaluation. The peer gets the fastest of several counts of worlds
in qarena's batched environment. It exits with 1 if qarena is not ten times as fast with two layers of 64.
"""

import statistics
import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import VecEnv

import qarena.envs  # noqa: F401
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.playing import play
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Mode

BATCH, UPDATE_EVERY, TARGET_EVERY, REPLAY, WARM_UP = 32, 4, 250, 50_000, 256
RATE, GAMMA, EPSILON = 0.001, 0.9, 0.1
GAME = {"opponents": ["SpinBot"], "game.battle_rounds": 1}
WORLD_COUNTS = (4, 16, 64)
CHUNK, MOST_STEPS = 1024, 100_000
"""Steps from one frozen evaluation to the next, and in all."""
LEVEL, EVALUATION_ROUNDS, SEEDS, TARGET = 0.9, 200, range(1, 6), 10


class Batched(VecEnv):
    """qarena's vector environment in the peer's own interface, which beats its DummyVecEnv and SubprocVecEnv."""

    def __init__(self, count):
        self.env = gymnasium.make_vec("qarena/Tank-v0", count, autoreset_mode="SameStep", settings=GAME)
        super().__init__(count, self.env.single_observation_space, self.env.single_action_space)

    def reset(self):
        return self.env.reset(seed=self._seeds[0])[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.env.step(self.actions)
        infos = [{} for _ in rewards]
        for n in np.flatnonzero(terminated | truncated):
            infos[n] = {"terminal_observation": info["final_obs"][n], "TimeLimit.truncated": truncated[n]}
        return observations, rewards, terminated | truncated, infos

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name)] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = None


class Theirs:
    def __init__(self, units, worlds, seed):
        self.model = DQN(
            "MlpPolicy",
            Batched(worlds),
            learning_rate=RATE,
            buffer_size=REPLAY,
            learning_starts=WARM_UP,
            batch_size=BATCH,
            gamma=GAMMA,
            train_freq=1,
            gradient_steps=worlds // UPDATE_EVERY,
            target_update_interval=TARGET_EVERY * UPDATE_EVERY,
            exploration_initial_eps=EPSILON,
            exploration_final_eps=EPSILON,
            policy_kwargs={"net_arch": [units, units], "optimizer_kwargs": {"fused": True}},
            seed=seed,
            device="cpu",
        )

    def learn(self, steps):
        self.model.learn(steps, reset_num_timesteps=False, log_interval=None)

    def wins(self):
        env = gymnasium.make_vec("qarena/Tank-v0", EVALUATION_ROUNDS, settings=GAME)
        observations, playing, wins = env.reset(seed=10**6)[0], np.ones(EVALUATION_ROUNDS, bool), 0
        while playing.any():
            observations, _, terminated, truncated, info = env.step(
                self.model.predict(observations, deterministic=True)[0]
            )
            wins += np.sum(playing & info.get("won", False))
            playing &= ~(terminated | truncated)
        return wins / EVALUATION_ROUNDS


class Ours:
    def __init__(self, units, worlds, seed):
        network = {"hidden": [units, units], "rate": RATE, "huber": 1, "replay": REPLAY, "batch": BATCH}
        network |= {"update_every": UPDATE_EVERY, "warm_up": WARM_UP, "target_every": TARGET_EVERY}
        learner = {"values": "network", "gamma": GAMMA, "exploration": "epsilon-greedy", "epsilon": EPSILON}
        self.setup = setup = Setup.of("tank-classic", GAME | {"seed": seed, "learner": learner | {"network": network}})
        self.learner = setup.new_learner()
        self.arena = Arena(setup.game, setup.game_settings, self.lineups(Mode.LEARN), seed, worlds, self.learner)

    def lineups(self, mode):
        return self.setup.lineups(TaskPlayer("ours", self.setup.task, self.learner, mode))

    def learn(self, steps):
        replay = self.learner.training.replay
        goal = replay.stored + steps
        while replay.stored < goal:
            self.arena.run(10**9, goal - replay.stored)

    def wins(self):
        [lineup], setup = self.lineups(Mode.GREEDY), self.setup
        return play(setup.game, setup.game_settings, lineup, EVALUATION_ROUNDS, 10**6, 1)["players"][0]["win_share"]


def timed(trainer, steps):
    started = time.process_time()
    trainer.learn(steps)
    return time.process_time() - started


def steps_a_second(trainer, steps):
    trainer.learn(CHUNK)
    return steps / timed(trainer, steps)


def best_of_theirs(units):
    return max((steps_a_second(Theirs(units, worlds, 0), 4 * CHUNK), worlds) for worlds in WORLD_COUNTS)


def speed():
    ratios = []
    for units in (64, 256):
        theirs, worlds = best_of_theirs(units)
        ours = steps_a_second(Ours(units, worlds, 0), 32 * CHUNK)
        ratios.append(ours / theirs)
        print(f"2 x {units}, {worlds} worlds: {ours:,.0f} steps/s against {theirs:,.0f}, {ratios[-1]:.1f} times")
    return ratios[0] >= TARGET


def time_to_level(trainer):
    seconds = 0.0
    for steps in range(CHUNK, MOST_STEPS, CHUNK):
        seconds += timed(trainer, CHUNK)
        if trainer.wins() >= LEVEL:
            return seconds, steps
    return np.inf, MOST_STEPS


def learning():
    worlds, medians = best_of_theirs(64)[1], []
    for kind in (Ours, Theirs):
        results = [time_to_level(kind(64, worlds, seed)) for seed in SEEDS]
        medians.append(statistics.median(seconds for seconds, _ in results))
        print(
            f"{kind.__name__}, {worlds} worlds:", ", ".join(f"{s:.2f} s ({n:,} steps)" for s, n in results), flush=True
        )
    print(f"Median time to {LEVEL:.0%} wins: {medians[0]:.2f} s against {medians[1]:.2f} s")
    return medians[0] * TARGET <= medians[1] < np.inf


if __name__ == "__main__":
    torch.set_num_threads(1)
    checks = {"speed": speed, "learning": learning}
    results = [checks[name]() for name in sys.argv[1:] or checks]
    sys.exit(int(not all(results)))
