"""The league: sparring partners to train against. Each is the task in `sparring`, with one gun and one movement."""

from typing import NamedTuple

HEAD_ON, LINEAR, CIRCULAR, PATTERN, GUESS_FACTOR, QUICK_GUESS_FACTOR = range(6)
ORBIT, RANDOM, STOP_AND_GO, SURF, RAM = range(5)


class Member(NamedTuple):
    gun: int
    movement: int
    summary: str


MEMBERS = {
    "Orbiter": Member(LINEAR, ORBIT, "Circles to and fro, and leads its target in a straight line."),
    "Wanderer": Member(CIRCULAR, RANDOM, "Reverses at random, and leads its target along a curve."),
    "Matcher": Member(PATTERN, STOP_AND_GO, "Moves only when shot at, and replays its target's most similar past."),
    "Guesser": Member(GUESS_FACTOR, RANDOM, "Reverses at random, and fires at the most visited guess factor."),
    "Surfer": Member(GUESS_FACTOR, SURF, "Surfs waves, and fires at the most visited guess factor."),
    "Hunter": Member(QUICK_GUESS_FACTOR, SURF, "Surfs waves, with a gun that forgets quickly, as surfers need."),
    "Rammer": Member(HEAD_ON, RAM, "Drives into its enemy, firing at full power."),
}
