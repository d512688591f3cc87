"""The base of every group of settings in a recipe."""

import pydantic


class Settings(pydantic.BaseModel):
    """Checked, unchangeable values. Give each field a description: `qarena list` shows it."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
