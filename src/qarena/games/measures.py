"""The figures by which a game's results are shown and ranked."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    """A figure that is a mean over rounds, such as the share of rounds won or the goals a round.

    `name` is "wins", "score", "score_share", "length" or one of the game's tallies. `unit` says what one number
    of it is, as in "goals a round". It lies between `least` and `most`, and a `share` is shown as a percentage.
    """

    name: str
    title: str
    unit: str
    caption: str = "Counted while training."
    share: bool = False
    least: float = 0.0
    most: float = math.inf
    lower_is_better: bool = False

    @property
    def key(self) -> str:
        """The name of its mean in JSON and in a sweep's tables."""
        return {"wins": "win_share", "score_share": "score_share"}.get(self.name, f"{self.name}_mean")

    def text(self, value: float) -> str:
        """Write one of its values as tables show it."""
        return f"{value:.1%}" if self.share else f"{value:,.2f}"


WINS = Measure("wins", "Rounds won", "rounds won", "While training, so exploration is included.", share=True, most=1)
SCORE_SHARE = Measure("score_share", "Score share", "score share", "Its score over everyone's.", share=True, most=1)
LENGTH = Measure("length", "Length of a round", "steps", "In steps of the simulator.", lower_is_better=True)
COLLISIONS = Measure("collisions", "Collisions", "collisions a round", lower_is_better=True)
