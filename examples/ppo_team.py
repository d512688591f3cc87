"""Self-play on six wheels: one PPO policy plays both teams, and meets the scripted team now and then.

pip install stable-baselines3 onnxscript
python examples/ppo_team.py
qarena watch runs/ppo-team scripted
"""

import gymnasium
import torch
from sb3_export import export
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import qarena.envs

ENV, STAGES, STAGE_STEPS, MATCHES = "qarena/Team-v0", 6, 2**20, 100
ONLY_GOALS = {"task.goal": 1, "task.progress": 0, "task.approach": 0}


def net_goals(model):
    """Play matches against the scripted team, and return the goals scored less those conceded in each."""
    matches = gymnasium.make_vec(ENV, MATCHES, opponent="scripted", settings=ONLY_GOALS, jobs=1)
    (observations, _), goals, over = matches.reset(seed=1_000_000), 0, False
    while not over:
        observations, rewards, _, _, info = matches.step(model.predict(observations, deterministic=True)[0])
        goals, over = goals + rewards, "won" in info  # all matches take equally long
    return goals


torch.set_num_threads(1)  # the network is too small to gain from more
worlds = VecNormalize(qarena.envs.sb3_vec_env(ENV, 256, learners=2, jobs=1), norm_obs=False, gamma=0.95)
model = PPO(
    "MlpPolicy",
    worlds,
    n_steps=32,
    batch_size=2048,
    n_epochs=4,
    gamma=0.95,
    gae_lambda=0.8,
    ent_coef=0.01,
    learning_rate=1e-3,
    policy_kwargs={"net_arch": {"pi": [96, 96], "vf": [64, 64]}, "activation_fn": torch.nn.ReLU, "log_std_init": -0.7},
    seed=0,
)
for stage in range(STAGES + 1):
    if stage:
        model.learn(STAGE_STEPS, reset_num_timesteps=False)
    goals = net_goals(model)
    print(f"{model.num_timesteps:>10,} steps: {goals.mean():+.2f} ± {goals.std() / MATCHES**0.5:.2f} net goals a match")

export(model, "ppo-team.onnx")
qarena.import_policy("ppo-team.onnx", "runs/ppo-team", recipe=ENV)
