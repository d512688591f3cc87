"""The sections of a recipe that shape the course of its training: `[[stages]]`, `[pool]` and `[checks]`."""

from pathlib import Path
from typing import Annotated, Any

import pydantic
from pydantic import Field

from qarena.core.settings import Settings

MAX_ROUNDS = 10**9
MAX_NAME_BYTES = 255


def _split_at_commas(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _could_be_folders(names: list[str]) -> list[str]:
    if any(len(part.encode(errors="replace")) > MAX_NAME_BYTES for name in names for part in Path(name).parts):
        raise ValueError("a name is longer than a folder's can be")
    return names


Names = Annotated[
    list[str],
    Field(max_length=100),
    pydantic.BeforeValidator(_split_at_commas),
    pydantic.AfterValidator(_could_be_folders),
]


class StageSettings(Settings):
    """A stage changes some of the recipe's settings until a round. What it leaves out is as in the recipe."""

    until: int = Field(ge=1, le=MAX_ROUNDS)
    opponents: Names | None = None
    melee: bool | None = None
    game: dict[str, Any] = Field({})
    task: dict[str, Any] = Field({})
    learner: dict[str, Any] = Field({})

    def changes(self) -> dict[str, Any]:
        """Return the settings that it gives."""
        return self.model_dump(exclude={"until"}, exclude_defaults=True)


class PoolSettings(Settings):
    """The pool holds the frozen earlier selves that the opponent "past" stands for."""

    size: int = Field(8, ge=1, le=64, description="The most past selves that are kept. The easiest one makes room.")
    every: int | None = Field(
        None, ge=1, le=MAX_ROUNDS, description="Rounds from one new past self to the next. Unset: a 16th of the run."
    )


class CheckSettings(Settings):
    """A check plays the frozen learner during its training."""

    every: int | None = Field(
        None, ge=0, le=MAX_ROUNDS, description="Rounds from one check to the next; 0: none. Unset: a tenth of the run."
    )
    rounds: int | None = Field(
        None, ge=2, le=10**5, description="A check's rounds against each opponent. Unset: 5% of the run, in all."
    )
    keep_best: bool | None = Field(
        None, description="Play the values of the best check, not the latest. Unset: true with several worlds."
    )
