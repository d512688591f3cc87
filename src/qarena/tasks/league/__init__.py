"""The league: sparring partners to train against. Most are `sparring`, with one gun and one movement."""

from typing import NamedTuple

from .styles import (
    CIRCULAR,
    GUESS_FACTOR,
    HEAD_ON,
    LINEAR,
    ORBIT,
    PATTERN,
    QUICK_GUESS_FACTOR,
    RAM,
    RANDOM,
    STOP_AND_GO,
    SURF,
)


class Member(NamedTuple):
    source: str
    settings: dict[str, int | bool]
    summary: str


def _sparring(gun: int, movement: int, summary: str) -> Member:
    return Member("league/sparring.py", {"gun": gun, "movement": movement}, summary)


MEMBERS = {
    "Orbiter": _sparring(LINEAR, ORBIT, "Circles to and fro, and leads its target in a straight line."),
    "Wanderer": _sparring(CIRCULAR, RANDOM, "Reverses at random, and leads its target along a curve."),
    "Matcher": _sparring(PATTERN, STOP_AND_GO, "Moves only when shot at, and replays its target's most similar past."),
    "Guesser": _sparring(GUESS_FACTOR, RANDOM, "Reverses at random, and fires at the most visited guess factor."),
    "Surfer": _sparring(GUESS_FACTOR, SURF, "Surfs waves, and fires at the most visited guess factor."),
    "Hunter": _sparring(QUICK_GUESS_FACTOR, SURF, "Surfs waves, with a gun that forgets quickly, as surfers need."),
    "Rammer": _sparring(HEAD_ON, RAM, "Drives into its enemy, firing at full power."),
    "Stranger": Member(
        "league/sparring.py", {"varied": True}, "Draws another gun, movement, distance and power for each battle."
    ),
    "Apprentice": Member(
        "champion/champion.py",
        {"q_learning": False, "shadows": False, "shield": False},
        "The champion with no training, shadows or shield, which aims and surfs by nearest neighbours.",
    ),
}
