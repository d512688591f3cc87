"""What the champion keeps for a round, and for a battle."""

from typing import Annotated

from qarena import Record
from qarena.tanks import Trails, Wave

from .danger import BULLETS, Beliefs, Bullets
from .gun import Aim, Gun
from .situations import Watch
from .surfing import Surf, Threats
from .views import Study

OURS, THEIRS = range(2)
"""Whose shots a watch or a study is about."""
QUESTIONS = 4


class Memory(Record):
    trails: Trails
    watches: Annotated[list[Watch], 2]
    threats: Threats
    news: bool  # the threats have changed in this turn
    surf: Surf
    bullets: Bullets
    aims: Annotated[list[Aim], BULLETS]  # for each of `bullets`
    imagined_bullet: Wave
    enemy_power: float = 2.0  # of its last shot
    decided_at: int
    decisions: int
    answers: Annotated[list[int], QUESTIONS]  # the actions in force
    departed: bool  # it has just given another answer than the first
    outlook: float
    advanced: float  # reward paid for what has yet to happen


class Battle(Record):
    studies: Annotated[list[Study], 2]
    gun: Gun
    beliefs: Beliefs
    foresight: float  # the sum of the gun's log-likelihoods, which offline tuning raises
