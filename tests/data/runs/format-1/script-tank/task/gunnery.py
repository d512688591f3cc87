"""A helper module of the script's own."""

from qarena import clamp
from qarena.tanks import bullet_damage


def power_for(robot):
    power = clamp(500.0 / max(robot.enemy.distance, 1.0), 0.5, 3.0)
    return 1.0 if bullet_damage(power) > robot.enemy.energy + 4.0 else power
