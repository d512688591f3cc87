"""From PPO with continuous controls to a robot for Robocode.

pip install stable-baselines3 onnxscript
python examples/ppo_tank.py
qarena play ppo-tank.jar sample.SpinBot --engine robocode --rounds 200
"""

import torch
from sb3_export import export
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import qarena.envs

ENV, STEPS = "qarena/TankContinuous-v0", 3_000_000

torch.set_num_threads(1)  # the network is too small to gain from more
worlds = VecNormalize(qarena.envs.sb3_vec_env(ENV, 256, opponent="SpinBot", jobs=1), gamma=0.97)
model = PPO(
    "MlpPolicy",
    worlds,
    n_steps=64,
    batch_size=1024,
    n_epochs=4,
    ent_coef=0.005,
    gamma=0.97,
    learning_rate=lambda left: 2e-3 * left,
    policy_kwargs={"log_std_init": -0.7},
    seed=0,
    verbose=1,
)
export(model.learn(STEPS, log_interval=20), "ppo-tank.onnx")

run = qarena.import_policy("ppo-tank.onnx", "runs/ppo-tank", recipe=ENV)
qarena.export(run, "ppo-tank.jar")
