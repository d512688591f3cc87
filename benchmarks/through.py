"""Run a scene through an interface, for speed.py: python benchmarks/through.py INTERFACE SCENE

A scene is a recipe's name and its settings, as JSON. The small job is one round, or one step of a vector environment,
and the large one lasts about half a second. This prints the clock at the end of the first, and the simulator's steps
and seconds in the second.
"""

import contextlib
import functools
import itertools
import json
import subprocess
import sys
import tempfile
import time

LARGE_SECONDS = 0.5
WORLDS, STRIDE = 64, 10


def trained(train):
    result = train(1)
    small_done, rounds = time.time(), 1
    while result["seconds"] < LARGE_SECONDS / 2:
        rounds = round(rounds * min(LARGE_SECONDS / result["seconds"], 10_000))
        result = train(rounds)
    return small_done, result["steps"], result["seconds"]


def by_command(recipe, settings):
    def train(rounds):
        every = settings | {"rounds": rounds, "evaluation_rounds": 0}
        options = [f"--set={key}={json.dumps(value)}" for key, value in every.items()]
        return json.loads(
            subprocess.check_output([sys.executable, "-m", "qarena", "train", recipe, *options, "--json"])
        )

    return trained(train)


def by_python(recipe, settings):
    import qarena

    def train(rounds):
        return qarena.train(recipe, rounds=rounds, settings=settings | {"evaluation_rounds": 0}).checkpoint.model_dump()

    return trained(train)


def stepped(env, step):
    """`step` returns whether the small job is done."""
    env.reset(seed=1)
    while not step():
        pass
    worlds = env.unwrapped.worlds
    small_done, ticks, started = time.time(), worlds.ticks, time.perf_counter()
    while (seconds := time.perf_counter() - started) < LARGE_SECONDS:
        for _ in range(STRIDE):
            step()
    return small_done, worlds.ticks - ticks, seconds


def random_actions(space):
    """Drawn beforehand, since Gymnasium takes longer to draw one than qarena to play it."""
    space.seed(1)
    return functools.partial(next, itertools.cycle([space.sample() for _ in range(499)]))


def by_gymnasium(recipe, settings):
    import gymnasium

    env = gymnasium.make("qarena.envs:qarena/Tank-v0", recipe=recipe, settings=settings)
    action = random_actions(env.action_space)
    return stepped(env, lambda: any(env.step(action())[2:4]) and env.reset())


def by_vector(recipe, settings):
    import gymnasium

    env = gymnasium.make_vec("qarena.envs:qarena/Tank-v0", WORLDS, recipe=recipe, settings=settings, jobs=1)
    action = random_actions(env.action_space)
    return stepped(env, lambda: env.step(action()))


def by_pettingzoo(recipe, settings):
    from qarena.envs import parallel_env

    env = parallel_env(recipe, learners=1, settings=settings)
    action = random_actions(env.action_space(env.possible_agents[0]))
    return stepped(env, lambda: env.step({agent: action() for agent in env.agents}) and not env.agents and env.reset())


INTERFACES = {
    "command": by_command,
    "Python": by_python,
    "Gymnasium": by_gymnasium,
    "vector": by_vector,
    "PettingZoo": by_pettingzoo,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        small_done, steps, seconds = INTERFACES[sys.argv[1]](*json.loads(sys.argv[2]))
    print(json.dumps({"small_done": small_done, "steps": steps, "seconds": seconds}))
