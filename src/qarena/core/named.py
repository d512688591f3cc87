"""Actions and states as users like to write them: an action by its name, and a state in any kind of container."""

import dataclasses
import enum
from collections.abc import Mapping, Sequence
from typing import Any

from qarena.errors import CodeError


class Named(int):
    """The number of an action, which also stands for the action's name."""

    name: str
    is_hashed_as_text: bool

    def __eq__(self, other: object) -> bool:
        return self.name == other if isinstance(other, str) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.name if self.is_hashed_as_text else int(self))

    def __contains__(self, part: str) -> bool:
        return part in self.name

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{self.name!r} ({int(self)})"

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith(tuple("defg%")) else self.name, spec)

    def __getattr__(self, method: str) -> Any:
        if method.startswith("_") or method == "name":
            raise AttributeError(method)
        return getattr(self.name, method)


def named(index: int, names: Sequence[str], is_hashed_as_text: bool = False) -> Named:
    """Compiled, it finds both texts and numbers in a dictionary or a set. As Python it finds only one of the two."""
    action = Named(index)
    action.name, action.is_hashed_as_text = names[index], is_hashed_as_text
    return action


def number_of(feature: Any) -> Any:
    """An enum's member counts as its place in the enum, unless it is a number itself."""
    is_plain_member = isinstance(feature, enum.Enum) and not isinstance(feature, int)
    return [*feature.__class__].index(feature) if is_plain_member else feature


def numbers_of(state: Any, names: Sequence[str]) -> tuple[float, ...]:
    """A number for each of `names`, from a number, a sequence, or a dictionary with those keys."""
    expected = f"STATE has {len(names)}: {', '.join(names)}"
    if isinstance(state, Mapping):
        if set(state) != set(names):
            raise CodeError(f"state() gave the keys {', '.join(map(str, state))}, while {expected}")
        state = [state[name] for name in names]
    elif dataclasses.is_dataclass(state):
        state = [getattr(state, field.name) for field in dataclasses.fields(state)]
    features = list(state) if hasattr(type(state), "__len__") and not isinstance(state, enum.Enum) else [state]
    if len(features) != len(names):
        raise CodeError(f"state() gave {len(features)} numbers, while {expected}")
    return tuple(float(number_of(feature)) for feature in features)
