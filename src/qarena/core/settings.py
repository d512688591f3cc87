"""The base of every group of settings in a recipe, and the messages for values that do not fit."""

import functools
import reprlib
from collections.abc import Iterator
from typing import Any

import pydantic

from qarena.errors import InputError, unknown


class Settings(pydantic.BaseModel):
    """Checked, unchangeable values. Give each field a description: `qarena list` shows it."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def validated(kind: Any, value: Any, name: str = "") -> Any:
    """`value` as a `kind`, or an InputError that names the setting."""
    is_model = isinstance(kind, type) and issubclass(kind, pydantic.BaseModel)
    try:
        return (kind.model_validate if is_model else _adapter(kind).validate_python)(value)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
    # Where a setting may take several forms, pydantic adds the form that it tried to the place.
    parts = [
        part for part in problem["loc"] if isinstance(part, str) and "[" not in part and part not in ("int", "str")
    ]
    key = ".".join(filter(None, [name, *parts]))
    if problem["type"] == "extra_forbidden":
        known = [".".join(filter(None, [name, field])) for field, _ in described(kind)]
        short = [full for full in known if full.endswith(f".{key}")]
        raise (
            InputError(f"Unknown setting {key!r}. Did you mean {short[0]!r}?")
            if short
            else unknown("setting", key, known)
        )
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    given = "" if isinstance(problem["input"], dict) else f" = {reprlib.repr(problem['input'])}"
    raise InputError(f"{key or 'the recipe'}{given}: {cause}.")


@functools.cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind, config=pydantic.ConfigDict(allow_inf_nan=False))


def described(model: Any) -> Iterator[tuple[str, str]]:
    """The dotted name and the description of each setting in a model."""
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            yield from ((f"{name}.{inner}", text) for inner, text in described(field.annotation))
        else:
            yield name, field.description or ""
