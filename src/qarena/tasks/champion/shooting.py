"""When to fire, and how hard."""

import math

from qarena import Rng, clamp, duel, tanks, uniform
from qarena.duel import BULLETS, LAST_ENERGY, OURS
from qarena.tanks import Robot, Wave

from . import danger, gun
from .gun import Aim
from .memory import Battle, Memory
from .settings import Settings
from .surfing import WORTHWHILE

COVER_STRIDE = 3
"""Shadows are worked out for every third aim, and for none that is hopeless."""
HOPELESS = 1e-3


def power_for(robot: Robot, settings: Settings, boldness: float) -> float:
    """Choose the power of the next bullet. `boldness` multiplies the usual power."""
    enemy = robot.enemy
    power = boldness * settings.power * min(robot.energy / settings.thrift, 1.0) ** 2
    if enemy.distance < settings.point_blank:
        power = tanks.MAX_POWER
    to_kill = enemy.energy / 4.0 if enemy.energy < 4.0 else (enemy.energy + 2.0) / 6.0  # bullet_damage, inverted
    return clamp(min(power, to_kill + 0.01, robot.energy - LAST_ENERGY), tanks.MIN_POWER, tanks.MAX_POWER)


def fire(robot: Robot, memory: Memory, battle: Battle) -> None:
    """Fire if the gun is ready, and note the shot's chance."""
    reasons = memory.aims[memory.waves.bullets.fired % BULLETS]
    if duel.fire(robot, memory.waves):
        reasons.chance = min(duel.skill(battle.cases.studies[OURS]) * reasons.half_width, 1.0)


def aim(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng, power: float) -> None:
    """Start the next turn's wave from where the tank will be then, and turn the gun."""
    enemy, muzzle, waves = robot.enemy, memory.surf.imagined, memory.waves
    duel.start_own_wave(robot, waves, battle.cases, muzzle.x, muzzle.y, power)
    reasons = memory.aims[waves.bullets.fired % BULLETS]
    if duel.is_loaded(robot, power):
        situation, side = duel.next_shot(robot, waves), tanks.sighting(waves.trails.enemy, robot.time).side
        if reasons.time != robot.time or reasons.side != side:  # or else the gun is still on its way to the last aim
            gun.take_aim(battle.gun, battle.cases.studies[OURS], settings, situation, enemy.distance, reasons)
            jitter = duel.BIN_WIDTH * (uniform(rng) - 0.5)  # a shot that can be foreseen exactly can be shot down
            reasons.factor = _best_factor(settings, memory, situation.wave, reasons) + jitter
        reasons.time, reasons.side = situation.wave.time, side
    duel.aim(robot, waves, reasons.factor if enemy.energy > 0.0 else 0.0)


def review(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    """Let the gun learn from the shots whose waves have crossed the enemy in this turn."""
    fired = memory.waves.bullets.fired
    for number in range(max(fired - BULLETS, 0), fired):
        reasons = memory.aims[number % BULLETS]
        situation = duel.situation_at(memory.waves.watches[OURS], reasons.time)
        if situation.real and situation.crossed_at == robot.time and situation.wave.time == reasons.time:
            gun.review(battle.gun, settings, reasons, duel.visited_factor(situation))


def _best_factor(settings: Settings, memory: Memory, wave: Wave, reasons: Aim) -> float:
    """Return the aim that gains most energy on the enemy, by its chance to hit and the cover that its shadow gives."""
    best, most, path = 0, -math.inf, memory.imagined_bullet
    for index in range(duel.BINS):
        gain = danger.harm(wave.power) * gun.hit_chance(reasons, index)
        if settings.shadows and index % COVER_STRIDE == 0 and reasons.chances.bins[index] > HOPELESS:
            direction = tanks.direction_of(wave, duel.factor_of(index))
            tanks.launch(path, wave.x, wave.y, wave.time, wave.power, direction, 1.0)
            for number in range(duel.THREATS):
                threat, planned = memory.waves.threats[number], memory.surf.dangers[number]
                if threat.live and planned.low < planned.high:
                    theirs = duel.situation_of(memory.waves, threat).wave
                    gain += settings.cover * danger.harm(theirs.power) * danger.cover(theirs, planned, path)
        if gain > most + WORTHWHILE:
            best, most = index, gain
    return duel.factor_of(best)
