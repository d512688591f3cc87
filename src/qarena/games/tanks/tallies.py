"""What every tank game counts for each robot and round, besides its score."""

from qarena.core.records import Record
from qarena.games.game import Result

TALLIES = ("wall_hits", "collisions", "shots", "hits")


class Tallies(Record):
    wall_hits: int
    collisions: int
    shots: int
    hits: int


def hand_in(tallies: Tallies, result: Result) -> None:
    """Write the counts into a round's result, in the order of TALLIES."""
    result.tallies[0], result.tallies[1] = tallies.wall_hits, tallies.collisions
    result.tallies[2], result.tallies[3] = tallies.shots, tallies.hits
