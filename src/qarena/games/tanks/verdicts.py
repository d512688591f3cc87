"""Comparing the simulator with a trace of a real tank game, turn by turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

TOLERANCE = 1e-9
MAX_TIES = 100


@dataclass(frozen=True)
class RoundVerdict:
    """How the replay of one recorded round came out."""

    name: str
    engine: str  # that recorded it
    version: str
    turns: int
    ok: bool
    difference: str | None  # the first one: its turn, robot and field, and both values
    ties: int  # turns that came out otherwise only because of rounding in earlier ones

    def __str__(self) -> str:
        if self.difference:
            return f"{self.name} ({self.engine} {self.version}): {self.difference}"
        ties = {0: "", 1: ", 1 last-bit tie"}.get(self.ties, f", {self.ties} last-bit ties")
        return f"{self.name} ({self.engine} {self.version}): {self.turns:,} turns{ties}"


class Reenactment(Protocol):
    """The simulator, as it plays a trace's inputs."""

    def adopt(self, turn: Any) -> None:
        """Take over the last bits of a turn that has just been played, and has been found to match."""


R = TypeVar("R", bound=Reenactment)


def first_fault(
    turns: Sequence[Any], begin: Callable[[], R], play: Callable[[R, Any], str | None]
) -> tuple[str | None, int]:
    """Play all turns, and return the first difference that `play` finds, if any, and the number of ties.

    Java rounds a few functions differently, and the games compare some numbers exactly, so a turn can go
    another way though all before it agreed. It counts as a tie only if it does come out as recorded once
    each earlier turn, checked as ever, has been given its recorded last bits. No number goes unchecked.
    """

    def matches_bit_by_bit(reenactment: R, count: int) -> bool:
        for turn in turns[:count]:
            if play(reenactment, turn):
                return False
            reenactment.adopt(turn)
        return True

    reenactment, ties = begin(), 0
    for count, turn in enumerate(turns, 1):
        if difference := play(reenactment, turn):
            reenactment = begin()
            if ties == MAX_TIES or not matches_bit_by_bit(reenactment, count):
                return difference, ties
            ties += 1
    return None, ties


def difference_in(when: str, recorded: dict[str, Any], simulated: dict[str, Any]) -> str | None:
    """Say where two descriptions of a turn first differ. Floats may differ by TOLERANCE."""
    found = _first_difference(recorded, simulated)
    if found is None:
        return None
    path, theirs, ours = found
    places = [when]
    if path[0] in ("robots", "scores"):
        places.append(f"robot {path.pop(1)}")
    places.append(".".join(map(str, path)).removeprefix("robots."))
    return f"{', '.join(places)}: recorded {theirs!r}, simulated {ours!r}"


def _first_difference(recorded: Any, simulated: Any) -> tuple[list[Any], Any, Any] | None:
    """The path to it, and both values. Whatever one side lacks is None."""
    if recorded == simulated:
        return None
    if isinstance(recorded, list) and isinstance(simulated, list):
        recorded, simulated = dict(enumerate(recorded)), dict(enumerate(simulated))
    if isinstance(recorded, dict) and isinstance(simulated, dict):
        for key in simulated | recorded:
            if found := _first_difference(recorded.get(key), simulated.get(key)):
                return [key, *found[0]], found[1], found[2]
        return None
    is_number = isinstance(simulated, float) and isinstance(recorded, int | float)
    if is_number and simulated - TOLERANCE <= recorded <= simulated + TOLERANCE:
        return None
    return [], recorded, simulated
