"""What the task and its learner share: the question in hand, its options, and what earlier answers have earned."""

from typing import Annotated

from qarena import Record

MOVE, AIM, POWER = range(3)
OPTIONS = (45, 45, 7)
SENSES = (52, 20, 6)
"""How many options each question has, and how many senses describe one of them."""
FIRST_ACTION = (0, OPTIONS[MOVE], OPTIONS[MOVE] + OPTIONS[AIM])
MOST_INPUTS = 64
SHOTS = 8


class Option(Record):
    senses: Annotated[list[float], max(SENSES)]


class Offer(Record):
    options: Annotated[list[Option], max(OPTIONS)]


class Choice(Record):
    """The latest move or power. It is judged when its question next comes up."""

    turns: int  # since then
    reward: float
    made: bool  # the learner notes this and the rest
    inputs: Annotated[list[float], MOST_INPUTS]
    option: Option


class Shot(Record):
    """The aims that were on offer for one wave. When it crosses the enemy, all of them are judged at once."""

    time: int  # of the wave
    offer: Offer
    ended: bool
    hits: Annotated[list[float], OPTIONS[AIM]]  # 1 for each aim that would have hit
    inputs: Annotated[list[float], MOST_INPUTS]  # the learner notes these


class Questions(Record):
    asked: int
    offer: Offer
    choices: Annotated[list[Choice], len(OPTIONS)]  # by question; aims have their `shots` instead
    aimed: int  # how often it has
    shots: Annotated[list[Shot], SHOTS]  # the latest, in a ring
