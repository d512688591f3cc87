"""The powers. Each is described by what it would spend, and by what it would gain at the present rate of hits."""

import math

from qarena import duel, tanks
from qarena.tanks import Robot

from .questions import POWER, SENSES, Offer

POWERS = (0.1, 0.5, 1.0, 1.5, 1.95, 2.5, 3.0)
NAMES = [f"power {power:g}" for power in POWERS]
SCALE = 0.02
"""One shot's power changes little beside the value of a whole round, so its senses are small."""


def hit_chance(robot: Robot, skill: float, power: float) -> float:
    """Return the chance that a shot hits, for a gun that hits `skill` times as often as random aim."""
    escape = math.asin(tanks.MAX_VELOCITY / tanks.bullet_speed(power))
    return min(skill * duel.HALF_WIDTH / (max(robot.enemy.distance, 1.0) * escape), 1.0)


def describe(robot: Robot, skill: float, enemy_energy: float, offer: Offer) -> None:
    """Note the senses of every power, as differences from their mean. So they cannot stand in for the state."""
    affordable = [number for number in range(len(POWERS)) if duel.can_afford(robot, POWERS[number])]
    for number in affordable:
        senses, power = offer.options[number].senses, POWERS[number]
        chance, damage = hit_chance(robot, skill, power), tanks.bullet_damage(power)
        senses[0], senses[1], senses[2] = 1.0, power, (power - 1.5) ** 2
        senses[3] = chance * min(damage, enemy_energy)
        senses[4] = 10.0 * chance if damage >= enemy_energy else 0.0
        senses[5] = 10.0 * power / robot.energy
    for sense in range(1, SENSES[POWER]):
        mean = sum(offer.options[number].senses[sense] for number in affordable) / len(affordable)
        for number in affordable:
            offer.options[number].senses[sense] = SCALE * (offer.options[number].senses[sense] - mean)
