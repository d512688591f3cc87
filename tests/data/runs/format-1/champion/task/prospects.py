"""How the round is likely to end. Q-learning is paid as this changes, and so need not wait for the end."""

import math

from qarena.tanks import Robot

from . import views
from .records import OURS, THEIRS, Battle

CHANCE_HIT_RATE = 0.085
"""Of random aim, at the usual distance."""
DAMAGE, REFUND = 5.0, 3.0
"""For each unit of the usual power that hits."""
HIGHEST_HIT_RATE = 0.3
ROUND_POINTS = 60.0
KILL_BONUS = 15.0
"""About a fifth of the winner's damage."""


def outlook(robot: Robot, battle: Battle, lead: float) -> float:
    """From -1 for a sure loss to 1 for a sure win. The lead in energy drifts with skill, and wanders by luck."""
    own, theirs = robot.energy, _enemy_energy(robot)
    edge = views.skill(battle.studies[OURS]) - views.skill(battle.studies[THEIRS])
    lead += own - theirs + 0.6 * edge * min(own, theirs)
    return math.tanh(lead / (2.5 * math.sqrt(own + theirs + 1.0)))


def ending_worth(outlook: float, caution: float) -> float:
    """The points for the round, less the enemy's, which count `caution` times."""
    return (ROUND_POINTS + KILL_BONUS) * ((1.0 + outlook) - caution * (1.0 - outlook)) / 2.0


def damage_worth(robot: Robot, battle: Battle, caution: float, in_flight: float) -> float:
    """The same for the damage to come: that `in_flight`, and more while both fire alike until one has no energy."""
    ours, theirs = _hit_rate(battle, OURS), _hit_rate(battle, THEIRS)
    own_power = robot.energy / (1.0 - REFUND * ours + DAMAGE * theirs)
    their_power = max(_enemy_energy(robot) - in_flight, 0.0) / (1.0 - REFUND * theirs + DAMAGE * ours)
    return in_flight + min(own_power, their_power) * DAMAGE * (ours - caution * theirs)


def _hit_rate(battle: Battle, shooter: int) -> float:
    return min(CHANCE_HIT_RATE * views.skill(battle.studies[shooter]), HIGHEST_HIT_RATE)


def _enemy_energy(robot: Robot) -> float:
    return robot.enemy.energy if robot.enemy.known else robot.energy
