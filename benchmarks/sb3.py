"""qarena beside Stable-Baselines3: python benchmarks/sb3.py checkers|time|agreement

`checkers` runs three projects' checkers on every id, and stops at the first warning.
`time` gives the share of PPO's time that goes into qarena/Tank-v0, adapter included.
`agreement` compares imported policies with their trainers, here and in real Robocode.
It needs stable-baselines3 and onnxscript.
"""

import contextlib
import sys
import tempfile
import time
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import torch
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from stable_baselines3 import DQN, PPO
from stable_baselines3.common import env_checker
from stable_baselines3.common.vec_env import VecNormalize

import qarena.envs
from qarena.envs.ids import IDS
from qarena.learn import Agent, Mode

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("examples", "tests")]
from robocode import agreement as logging
from sb3_export import export

TANK, CONTINUOUS = "qarena/Tank-v0", "qarena/TankContinuous-v0"
OBSERVATIONS, TRAINING_STEPS = 100_000, 100_000
TIE = 1e-4
FAST = {"n_steps": 64, "batch_size": 1024, "n_epochs": 4}


def checkers():
    warnings.simplefilter("error")
    for name in (f"qarena/{name}" for name in IDS):
        check_env(gymnasium.make(name).unwrapped)
        env_checker.check_env(gymnasium.make(name, render_mode="rgb_array"), skip_render_check=False)
        learners = 1 if "Grid" in name or "VSS" in name else 2
        parallel_api_test(qarena.envs.parallel_env(name, learners))
        parallel_seed_test(lambda: qarena.envs.parallel_env(name, learners))  # noqa: B023
        print(f"{name}: no warning")


def share_in_environment(count, steps, settings):
    worlds, spent = qarena.envs.sb3_vec_env(TANK, count, jobs=1), []
    step = worlds.step_wait

    def timed():
        started = time.process_time()
        result = step()
        spent.append(time.process_time() - started)
        return result

    worlds.step_wait = timed
    model, started = PPO("MlpPolicy", worlds, seed=0, **settings), time.process_time()
    model.learn(steps)
    seconds = time.process_time() - started
    share, rate = sum(spent) / seconds, model.num_timesteps / seconds
    print(f"{count} worlds, {settings or 'the defaults'}: {share:.1%} of the time, at {rate:,.0f} steps a second")


def time_shares():
    share_in_environment(8, 16_384, {})
    share_in_environment(16, 100_000, {"n_steps": 128, "batch_size": 256, "n_epochs": 4})
    share_in_environment(256, 100_000, {"n_steps": 128, "batch_size": 256, "n_epochs": 4})
    share_in_environment(256, 200_000, FAST)


def compare(model, run, features, theirs=None):
    """Count the observations at which the run, or the jar that chose `theirs`, acts otherwise than the trainer."""
    agent, inputs, ours = Agent(run.learner, Mode.GREEDY), [], []
    activations = np.ctypeslib.as_array(agent.decision.records[-2].activations.data, model.observation_space.shape)
    for row in features:
        action = agent.start(row)
        inputs.append(activations.astype(np.float32))
        ours.append(agent.seat.controls[:4] if agent.seat.continuous else action)
    ours, inputs = np.array(ours if theirs is None else theirs), np.array(inputs)
    scaling = model.get_vec_normalize_env()
    expected = model.predict(scaling.normalize_obs(inputs) if scaling else inputs, deterministic=True)[0]
    if run.learner.sets_controls:
        return f"{len(ours):,} observations, controls within {np.abs(ours - expected).max():.1e}"
    if expected.ndim > 1:
        expected = np.ravel_multi_index(expected.T, model.action_space.nvec)
    gaps = []
    for row in np.flatnonzero(ours != expected):
        values = [option["value"] for option in run.explain(features[row])["options"]]
        gaps.append(abs(values[int(ours[row])] - values[expected[row]]))
    return f"{len(ours):,} observations, {len(gaps)} other choices, {sum(gap > TIE for gap in gaps)} of them no tie"


def agreement():
    controls = [f"seat.controls[{number}]" for number in range(4)]
    logging.MADE += controls
    cases = [
        (PPO, CONTINUOUS, "continuous", FAST),
        (PPO, CONTINUOUS, "factored", FAST),
        (DQN, TANK, "discrete", {"batch_size": 256, "train_freq": 1}),
    ]
    for trainer, name, form, settings in cases:
        worlds = qarena.envs.sb3_vec_env(name, 64, actions=form, jobs=1)
        model = trainer("MlpPolicy", VecNormalize(worlds) if trainer is PPO else worlds, seed=0, **settings)
        export(model.learn(TRAINING_STEPS), f"{form}.onnx")
        run = qarena.import_policy(f"{form}.onnx", form, recipe=name, settings={"task.hold": 1, "evaluation_rounds": 0})
        axes, simulated = len(run.space.axes), gymnasium.make_vec(name, 500, observations="raw", jobs=1)
        simulated.reset(seed=1)
        features = np.concatenate(
            [simulated.step(simulated.action_space.sample())[0] for _ in range(OBSERVATIONS // 500)]
        )
        print(f"{trainer.__name__}, {form}, here: {compare(model, run, features)}")
        turns, names = [], logging.MADE
        while len(turns) < OBSERVATIONS:
            (log,) = logging.log_battle([run.player()], ["sample.Walls"], rounds=50, seed=len(turns))
            made = np.array([turn[-len(names) - axes :] for turn in log])
            turns += list(made[made[:, names.index("seat.last")] == 0])
        made = np.array(turns[:OBSERVATIONS])
        chosen = made[
            :, [names.index(each) for each in controls] if form == "continuous" else names.index("seat.action")
        ]
        print(f"{trainer.__name__}, {form}, in Robocode: {compare(model, run, made[:, -axes:], chosen)}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    measure = {"checkers": checkers, "time": time_shares, "agreement": agreement}.get("".join(sys.argv[1:]))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        sys.exit(measure() if measure else __doc__)
