"""The `[task]` section of a recipe."""

import pydantic
from pydantic import Field

from qarena.core.settings import Settings


class TaskSettings(Settings):
    """Any other key is a field of the task's own Settings."""

    model_config = pydantic.ConfigDict(extra="allow")

    source: str = Field("", description="A built-in task, or a .py file beside the recipe.")
    hold: int = Field(1, ge=1, le=10**6, description="Turns from one decision to the next.")
    state: list[str] | None = Field(None, min_length=1, description="The features to use, if not all of the task's.")
    bins: dict[str, int | list[float]] = Field({}, description="For a feature: a count of bins, or their edges.")
    actions: dict[str, list[str]] | list[str] = Field({}, description="The actions to use, if not all.")
