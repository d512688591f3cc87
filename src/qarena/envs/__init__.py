"""This module offers the games to other trainers. Importing it registers their Gymnasium environments."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from qarena.envs.parallel import ParallelEnv


def _register(name: str, **defaults: Any) -> None:
    """`defaults` are arguments of `Worlds`, which users may override."""
    gymnasium.register(
        f"qarena/{name}",
        entry_point="qarena.envs.single:Env",
        vector_entry_point="qarena.envs.vector:VectorEnv",
        kwargs=defaults,
    )


_register("GridWorld-v0", recipe="gridworld", observations="discrete")
_register("Tank-v0", recipe="tank-classic")
_register("Soccer-v0", recipe="soccer-team")
_register(
    "VSS-v0",
    recipe=str(Path(__file__).with_name("vss-v0.toml")),
    observations="raw",
    controls="qarena.envs.wheels:WHEELS",
    info_features=6,
)


def parallel_env(recipe: str = "tank-classic", learners: int = 2, **arguments: Any) -> "ParallelEnv":
    """Return a PettingZoo environment whose first `learners` players are yours. It takes Gymnasium's arguments too."""
    from qarena.envs.parallel import ParallelEnv

    return ParallelEnv(recipe=recipe, learners=learners, **arguments)
