"""PPO on rSoccer's VSS-v0, from its own 40 observations. The run's `act` then drives the robot in the real rSoccer.

pip install stable-baselines3 onnxscript
python examples/ppo_vss.py
"""

import torch
from sb3_export import export
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecNormalize

import qarena.envs

ENV, STEPS = "qarena/VSS-v0", 5_000_000
# It decides twenty times a second, pays nothing for energy, and meets other frictions in each round.
SETTINGS = {"task.hold": 2, "task.energy": 0, "task.move": 0.02, "task.progress": 0.2}
SETTINGS |= {"game.step_limit": 400, "game.variation": 0.3}
SHARPNESS = torch.tensor([5.0, 2.0, 2.0, 1.5])


class FromTheRobot(BaseFeaturesExtractor):
    """The ball, the goal and the velocities along and across the robot. PPO would take long to find these products."""

    def __init__(self, space):
        super().__init__(space, features_dim=19)

    def forward(self, seen):
        ball, ball_velocity, own, sin, cos, velocity, _ = seen.split([2, 2, 2, 1, 1, 2, 30], dim=1)
        to_ball, to_goal = ball - own, torch.tensor([0.85, 0.0]) - ball
        x, y = torch.cat([to_ball, to_goal, ball_velocity, velocity], dim=1).reshape(-1, 4, 2).unbind(dim=2)
        ahead, left = x * cos + y * sin, y * cos - x * sin
        return torch.cat([seen[:, :11], torch.tanh(SHARPNESS * ahead), torch.tanh(SHARPNESS * left)], dim=1)


torch.set_num_threads(1)  # the network is too small to gain from more
worlds = VecNormalize(qarena.envs.sb3_vec_env(ENV, 512, settings=SETTINGS, jobs=1), norm_obs=False, gamma=0.98)
model = PPO(
    "MlpPolicy",
    worlds,
    n_steps=32,
    batch_size=2048,
    n_epochs=3,
    ent_coef=0.025,
    gamma=0.98,
    gae_lambda=0.9,
    learning_rate=lambda left: 2e-3 * left,
    policy_kwargs={"features_extractor_class": FromTheRobot, "activation_fn": torch.nn.ReLU, "log_std_init": -0.7},
    seed=0,
    verbose=1,
)
export(model.learn(STEPS, log_interval=40), "ppo-vss.onnx")

run = qarena.import_policy("ppo-vss.onnx", "runs/ppo-vss", recipe=ENV, settings=SETTINGS)
