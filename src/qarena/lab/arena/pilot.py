"""A task and its learner at the controls of a robot in someone else's simulator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.links import call
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.lab.arena.players import TaskPlayer


class Pilot:
    """It decides anew at every call, with empty memory, since nothing tells it where an episode starts."""

    def __init__(self, player: TaskPlayer) -> None:
        assert player.game.counterpart
        self.counterpart, self.body = player.game.counterpart, player.game.counterpart.body()
        self.seated = player.sit(self.body, Seat(new_round=True, new_battle=True))

    def act(self, observation: Any) -> NDArray[np.float32]:
        expected = f"Expected an observation of {self.counterpart.name}: {self.counterpart.size} finite numbers"
        try:
            numbers = np.asarray(observation, float)
        except (TypeError, ValueError):
            raise InputError(f"{expected}, but got a {type(observation).__name__} of something else.") from None
        if numbers.shape != (self.counterpart.size,):
            raise InputError(f"{expected}, but got an array of shape {numbers.shape}.")
        if not np.isfinite(numbers).all():
            raise InputError(f"{expected}, but got {numbers[~np.isfinite(numbers)][0]} among them.")
        self.counterpart.read(self.body, numbers.tolist())
        call(self.seated.turn)
        return np.clip(self.counterpart.command(self.body), -1, 1).astype(np.float32)
