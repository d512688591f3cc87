"""The arguments that every environment takes. docs/reference/environments.md explains them."""

import dataclasses
import numbers
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qarena.errors import InputError, unknown
from qarena.games.game import MAX_SEATS
from qarena.learn.crew import MAX_CHORES

RENDER_MODES = ["rgb_array"]
MAX_WORLDS = 65_536
NO_LIMIT = 2**62


def check_count(name: str, count: Any, most: int) -> None:
    if not (isinstance(count, numbers.Integral) and 1 <= int(count) <= most):
        raise InputError(f"{name} = {count!r}: it should be a whole number from 1 to {most:,}.")


@dataclasses.dataclass(frozen=True)
class Arguments:
    recipe: str | Path
    task: Any = None
    opponent: Any = None
    melee: bool | None = None
    learners: int = 1
    game: str | None = None
    field: str | tuple[int, int] | None = None
    cooling: float | None = None
    settings: Mapping[str, Any] | None = None
    trust_robots: bool = False
    observations: str = "scaled"
    actions: str | None = None
    info_features: int = 0
    team: str = "joined"
    max_episode_steps: int | None = None
    jobs: int | None = None
    render_mode: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Arguments":
        """Check those that need no task."""
        known = [field.name for field in dataclasses.fields(cls)]
        if strange := [name for name in given if name not in known]:
            raise unknown("argument", strange[0], known)
        made = cls(**given)
        if made.render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(made.render_mode), RENDER_MODES)
        check_count("learners", made.learners, MAX_SEATS)
        check_count("max_episode_steps", made.step_limit, NO_LIMIT)
        if made.jobs is not None:
            check_count("jobs", made.jobs, MAX_CHORES)
        return made

    @property
    def step_limit(self) -> int:
        """Gymnasium turns a registered limit off with -1."""
        return NO_LIMIT if self.max_episode_steps is None or self.max_episode_steps == -1 else self.max_episode_steps
