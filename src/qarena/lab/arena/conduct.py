"""How a robot in a real game has behaved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

MESSAGES_KEPT, MESSAGES_SHOWN = 10, 3
ENGINE_FAULTS = ("skipped_turns", "errors")
"""What a real engine counts for each player."""


@dataclass
class Conduct:
    """How a real robot has behaved. `messages` has the first few different errors."""

    skipped_turns: int = 0
    errors: int = 0
    messages: list[str] = field(default_factory=list)

    def add(self, other: "Conduct") -> None:
        """Count the other's faults too."""
        self.skipped_turns += other.skipped_turns
        self.errors += other.errors
        self.messages = list(dict.fromkeys([*self.messages, *other.messages]))[:MESSAGES_KEPT]


def faults_of(name: str, conduct: Conduct) -> str:
    """Return words that tell users how a robot has misbehaved."""
    counts = f"errors: {conduct.errors:,}; skipped turns: {conduct.skipped_turns:,}"
    return "\n  ".join([f"{name} did not always play as it should ({counts}).", *conduct.messages[:MESSAGES_SHOWN]])


def faults_in(result: dict[str, Any]) -> Iterator[str]:
    """Yield a sentence for each player that misbehaved in what `play` returned."""
    for player in result["players"]:
        if faults := [f"{key.replace('_', ' ')}: {player[key]:,}" for key in ENGINE_FAULTS if player.get(key)]:
            others = " and ".join(other["name"] for other in result["players"] if other is not player)
            first = "".join(f" {message}" for message in player["messages"][:1])
            yield f"{player['name']} against {others} had {', '.join(faults)}.{first}"
