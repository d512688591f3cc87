"""The base of every group of settings in a recipe, and the messages for values that do not fit."""

import functools
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from qarena.errors import InputError, unknown


class Settings(pydantic.BaseModel):
    """Settings are checked, unchangeable values. Give each field a description: `qarena list` shows it."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def variants(cls) -> Iterable[type["Settings"]]:
        """Return the classes that a section of this type may turn out to be."""
        return [cls]


ONE_OR_MANY = pydantic.BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)
"""With this annotation, a list of one item may be written as the item alone."""


def validated(kind: Any, value: Any, name: str = "") -> Any:
    """Return `value` as a `kind`, or raise an InputError that names the setting."""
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
            InputError(f"Unknown setting {key!r}. Did you mean {min(short, key=len)!r}?")
            if short
            else unknown("setting", key, known)
        )
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    given = "" if isinstance(problem["input"], dict) else f" = {reprlib.repr(problem['input'])}"
    raise InputError(f"{key or 'the recipe'}{given}: {cause}.")


@functools.cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind, config=pydantic.ConfigDict(allow_inf_nan=False))


def dotted_fields(model: type[pydantic.BaseModel]) -> dict[str, FieldInfo]:
    """Return each setting that a model may hold, by its dotted name."""
    found: dict[str, FieldInfo] = {}
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            for variant in field.annotation.variants():
                found |= {f"{name}.{inner}": each for inner, each in dotted_fields(variant).items()}
        else:
            found[name] = field
    return found


def described(model: Any) -> Iterator[tuple[str, str]]:
    """Yield the dotted name and the description of each setting that a model may hold."""
    return ((name, field.description or "") for name, field in dotted_fields(model).items())
