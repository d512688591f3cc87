"""This module offers the games to other trainers. Importing it registers their Gymnasium environments."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import gymnasium

from qarena.envs.ids import IDS, NAMESPACE, STEP_LIMITS, arguments_of
from qarena.errors import QarenaError

if TYPE_CHECKING:
    from qarena.envs.parallel import ParallelEnv
    from qarena.envs.sb3 import VecEnv
    from qarena.lab.arena.players import TaskPlayer

__all__ = ["parallel_env", "player", "sb3_vec_env"]

for _name, _defaults in IDS.items():
    gymnasium.register(
        NAMESPACE + _name,
        entry_point="qarena.envs.single:Env",
        vector_entry_point="qarena.envs.vector:VectorEnv",
        max_episode_steps=STEP_LIMITS.get(_name),
        kwargs=_defaults,
    )


def parallel_env(recipe: str | Path = "tank-classic", learners: int = 2, **arguments: Any) -> "ParallelEnv":
    """Return a PettingZoo environment whose first `learners` players are yours. It takes Gymnasium's arguments too.

    `recipe` may also be an id, such as "qarena/Team-v0".
    """
    from qarena.envs.parallel import ParallelEnv

    return ParallelEnv(learners, **arguments_of(recipe) | arguments)


def sb3_vec_env(id: str, n: int, **arguments: Any) -> "VecEnv":
    """Return `n` worlds of an id as one of Stable-Baselines3's `VecEnv`s. It takes the arguments of `make_vec`."""
    try:
        from qarena.envs.sb3 import VecEnv
    except ModuleNotFoundError as error:
        raise QarenaError("This needs Stable-Baselines3. Install it with: pip install stable-baselines3") from error

    return VecEnv(cast(Any, gymnasium.make_vec(id, n, autoreset_mode="SameStep", **arguments)))


def player(function: Callable[[Any], Any], recipe: str | Path = "tank-classic", **arguments: Any) -> "TaskPlayer":
    """Return a player for `play`, `watch` or `opponent`, whose actions are `function(observation)`.

    `recipe` is a recipe or an id. The function gets that environment's observations, and returns its actions. The
    arguments `task`, `settings`, `observations`, `actions` and `info_features` change them as they do there.
    """
    from qarena.envs.functions import player_of_recipe

    defaults = {name: value for name, value in arguments_of(recipe).items() if name != "team"}
    return player_of_recipe(function, **defaults | arguments)
