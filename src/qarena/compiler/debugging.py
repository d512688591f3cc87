"""Give a task that runs as ordinary Python the random numbers and the console that it has when compiled."""

import random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.stand_ins import chance
from qarena.core.console import heard_print


class _WithStandIns(ModuleType):
    def __init__(self, original: Any) -> None:
        super().__init__(getattr(original, "__name__", type(original).__name__))
        self.original = original

    def __getattr__(self, name: str) -> Any:
        return _replaced(getattr(self.original, name))


def _replaced(value: Any) -> Any:
    is_source = isinstance(value, (*chance.PYTHONS, *chance.NUMPYS)) or any(value is m for m in (random, np, np.random))
    return _WithStandIns(value) if is_source else chance.stand_in_for(value) or value


def use_stand_ins(names: dict[str, Any]) -> None:
    """Change the globals of a task that has been run, and those of the user's modules that it reaches."""
    if names.setdefault("print", heard_print) is not heard_print or names.get("__stand_ins__"):
        return
    names["__stand_ins__"] = True
    for name, value in list(names.items()):
        names[name] = _replaced(value)
        reached = (
            value.__globals__ if isinstance(value, FunctionType) else vars(value) if type(value) is ModuleType else {}
        )
        if "__source__" in reached:
            use_stand_ins(reached)
