"""What the champion keeps for a round, and for a battle."""

from typing import Annotated

from qarena import Record, duel
from qarena.tanks import Wave

from .gun import Aim, Gun
from .shield import Guard, Habits
from .surfing import Surf


class Memory(Record):
    waves: duel.Waves
    surf: Surf
    guard: Guard
    lowered_at: int = -1  # the turn in which it gave up its shield, if that was in this round
    aims: Annotated[list[Aim], duel.BULLETS]  # for each of its latest bullets
    imagined_bullet: Wave
    decided_at: int
    fired_before: int  # its bullets in this round, up to then
    boldness: float = 1.0  # the power in force, as a multiple of the usual
    departed: bool  # it has just chosen another power than the usual
    outlook: float
    advanced: float  # reward paid for what has yet to happen


class Battle(Record):
    cases: duel.Cases
    gun: Gun
    habits: Habits
