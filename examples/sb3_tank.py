"""Train Stable-Baselines3's PPO or DQN on qarena/Tank-v0, and judge it beside the untrained control.

pip install stable-baselines3
python examples/sb3_tank.py ppo --seed 0
"""

import argparse

import gymnasium
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env

import qarena.envs  # noqa: F401  (registers the ids)

ENV = "qarena/Tank-v0"
TRAINERS = {
    "ppo": (PPO, {"n_steps": 128, "batch_size": 256, "n_epochs": 4, "learning_rate": 2e-3}),
    "dqn": (DQN, {"batch_size": 128, "train_freq": 2, "target_update_interval": 2000, "learning_rate": 1e-3}),
}
ROUNDS = 500
UNSEEN_SEED = 1_000_000


def win_share(choose):
    """The share of rounds won, each on a start that training did not meet."""
    envs = gymnasium.make_vec(ENV, ROUNDS)
    envs.action_space.seed(0)
    observations, _ = envs.reset(seed=UNSEEN_SEED)
    won = {}
    while len(won) < ROUNDS:
        observations, _, terminated, truncated, info = envs.step(choose(envs, observations))
        for world in (terminated | truncated).nonzero()[0]:
            won.setdefault(world, info["won"][world])
    return sum(won.values()) / ROUNDS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trainer", choices=TRAINERS)
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # the network is too small to gain from more
    trainer, settings = TRAINERS[arguments.trainer]
    model = trainer("MlpPolicy", make_vec_env(ENV, n_envs=16), gamma=0.9, seed=arguments.seed, **settings)
    model.learn(arguments.steps)

    trained = win_share(lambda envs, observations: model.predict(observations, deterministic=True)[0])
    control = win_share(lambda envs, observations: envs.action_space.sample())
    print(f"{arguments.trainer} wins {trained:.1%} of {ROUNDS} rounds, and the untrained control {control:.1%}.")


if __name__ == "__main__":
    main()
