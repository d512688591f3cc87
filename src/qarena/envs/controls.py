"""Continuous actions, for a game that has commands of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qarena.core.records import Buffer, Record


class Command(Record):
    values: Buffer[float]  # each from -1 to 1


@dataclass(frozen=True)
class Controls:
    """These actions are `size` numbers from -1 to 1. The task still senses, rewards and sets the pace.

    An environment uses them with `controls="module:NAME"`, where NAME is one of these.
    """

    size: int
    apply: Callable[[Any, Command], None]
    """Compiled: given the robot's body, overwrite the task's commands. It runs before every step of the game."""
