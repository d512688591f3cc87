"""Write a model of Stable-Baselines3 as ONNX, with the scaling of its inputs, for `qarena import`."""

import torch

torch.distributions.Distribution.set_default_validate_args(False)  # PyTorch cannot export those checks


class Deterministic(torch.nn.Module):
    """From an observation, as the environment gives it, to the action that the policy likes best."""

    def __init__(self, model):
        super().__init__()
        self.policy, self.scaling = model.policy, None
        if (normalise := model.get_vec_normalize_env()) and normalise.norm_obs:
            mean, deviation = normalise.obs_rms.mean, (normalise.obs_rms.var + normalise.epsilon) ** 0.5
            self.scaling = torch.tensor(mean).float(), torch.tensor(deviation).float(), normalise.clip_obs

    def forward(self, observation):
        if self.scaling:
            mean, deviation, limit = self.scaling
            observation = ((observation - mean) / deviation).clamp(-limit, limit)
        return self.policy(observation, deterministic=True)


def export(model, path, **options):
    example = torch.as_tensor(model.observation_space.sample())[None]
    torch.onnx.export(Deterministic(model).eval(), (example,), path, external_data=False, verbose=False, **options)
