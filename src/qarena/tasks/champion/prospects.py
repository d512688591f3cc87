"""How the round is likely to end. Q-learning is paid as this changes, and so need not wait for the end."""

import math

from qarena import duel
from qarena.duel import OURS, THEIRS
from qarena.tanks import Robot

from .memory import Battle

CHANCE_HIT_RATE = 0.085
"""Of random aim, at the usual distance."""
DAMAGE, REFUND = 5.0, 3.0
"""For each unit of the usual power that hits."""
HIGHEST_HIT_RATE = 0.3
ROUND_POINTS = 60.0
KILL_BONUS = 15.0
"""About a fifth of the winner's damage."""
DRIFT, LUCK = 0.6, 2.5
"""The lead moves by DRIFT for each unit of skill and of energy to be spent, and spreads by LUCK times its root."""


def outcome(robot: Robot) -> float:
    """Return the outlook of a round that has ended."""
    if robot.won == robot.died:
        return 0.0
    return 1.0 if robot.won else -1.0


def outlook(robot: Robot, battle: Battle, lead: float) -> float:
    """Return from -1 for a sure loss to 1 for a sure win. The lead in energy drifts with skill, and wanders by luck."""
    own, theirs = robot.energy, _enemy_energy(robot)
    edge = duel.skill(battle.cases.studies[OURS]) - duel.skill(battle.cases.studies[THEIRS])
    lead += own - theirs + DRIFT * edge * min(own, theirs)
    return math.tanh(lead / (LUCK * math.sqrt(own + theirs + 1.0)))


def ending_points(outlook: float, caution: float) -> float:
    """Return the points for the round, less the enemy's, which count `caution` times."""
    return (ROUND_POINTS + KILL_BONUS) * ((1.0 + outlook) - caution * (1.0 - outlook)) / 2.0


def damage_points(robot: Robot, battle: Battle, caution: float, in_flight: float) -> float:
    """Return the same for the damage to come: that `in_flight`, and more until one tank has no energy."""
    ours, theirs = _hit_rate(battle, OURS), _hit_rate(battle, THEIRS)
    own_power = robot.energy / (1.0 - REFUND * ours + DAMAGE * theirs)
    their_power = max(_enemy_energy(robot) - in_flight, 0.0) / (1.0 - REFUND * theirs + DAMAGE * ours)
    return in_flight + min(own_power, their_power) * DAMAGE * (ours - caution * theirs)


def _hit_rate(battle: Battle, shooter: int) -> float:
    return min(CHANCE_HIT_RATE * duel.skill(battle.cases.studies[shooter]), HIGHEST_HIT_RATE)


def _enemy_energy(robot: Robot) -> float:
    return robot.enemy.energy if robot.enemy.known else robot.energy
