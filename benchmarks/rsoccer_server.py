"""Serve rSoccer's VSS-v0 over standard input and output, a line of JSON each way. Runs in rSoccer's own Python."""

import json
import os
import random
import sys
import time

import numpy as np


def main() -> None:
    # rSoccer and rSim print as they please, so replies go to a private copy of standard output.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    from rsoccer_gym.vss.env_vss import VSSEnv

    env = VSSEnv()

    def reset(seed):
        random.seed(seed)
        np.random.seed(seed)
        return env.reset().tolist()

    def step(action):
        observation, reward, done, info = env.step(np.array(action, np.float32))
        return observation.tolist(), float(reward), bool(done), {key: float(info[key]) for key in info}

    def speed(steps):
        """Steps per CPU second under random actions, with no pipe in the way."""
        env.reset()
        start = time.process_time()
        for done in range(1, steps + 1):
            if env.step(env.action_space.sample())[2] or done % 400 == 0:
                env.reset()
        return steps / (time.process_time() - start)

    for line in sys.stdin:
        name, argument = json.loads(line)
        print(json.dumps({"reset": reset, "step": step, "speed": speed}[name](argument)), file=replies)


if __name__ == "__main__":
    main()
