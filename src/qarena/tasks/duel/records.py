"""What the champion keeps for a round, and for a battle."""

from typing import Annotated

from qarena import Record
from qarena.tanks import Trails, Wave
from qarena.tasks.duel.danger import BULLETS, Beliefs, Bullets
from qarena.tasks.duel.gun import Aim, Gun
from qarena.tasks.duel.situations import Watch
from qarena.tasks.duel.surfing import Surf, Threats
from qarena.tasks.duel.views import Study

OURS, THEIRS = range(2)
"""Whose shots a watch or a study is about."""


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
    outlook: float
    advanced: float  # reward paid for what has yet to happen


class Battle(Record):
    studies: Annotated[list[Study], 2]
    gun: Gun
    beliefs: Beliefs
    foresight: float  # the sum of the gun's log-likelihoods, which offline tuning raises
