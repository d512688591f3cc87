"""When to fire, and how hard."""

import math

from qarena import Rng, clamp, tanks, uniform
from qarena.tanks import Robot, Wave

from . import danger, gun, profiles, situations, views
from .danger import BULLETS
from .gun import Aim
from .records import OURS, THEIRS, Battle, Memory
from .settings import Settings
from .situations import situation_at
from .surfing import WORTHWHILE

COVER_STRIDE = 3
"""Shadows are worked out for every third aim, and for none that is hopeless."""
HOPELESS = 1e-3
LAST_ENERGY = 0.15
"""It keeps about this much, since a tank with no energy cannot dodge."""


def power_for(robot: Robot, settings: Settings, boldness: float) -> float:
    """`boldness` multiplies the usual power."""
    enemy = robot.enemy
    power = boldness * settings.power * min(robot.energy / settings.thrift, 1.0) ** 2
    if enemy.distance < settings.point_blank:
        power = 3.0
    to_kill = enemy.energy / 4.0 if enemy.energy < 4.0 else (enemy.energy + 2.0) / 6.0
    return clamp(min(power, to_kill + 0.01, robot.energy - LAST_ENERGY), 0.1, 3.0)


def fire(robot: Robot, memory: Memory, battle: Battle) -> None:
    """Fire if the gun has reached the aim that it took in the last turn."""
    watch, bullets = memory.watches[OURS], memory.bullets
    situation, aim = situation_at(watch, robot.time), memory.aims[bullets.fired % BULLETS]
    power = situation.wave.power
    ready = aim.time == robot.time and robot.gun_heat == 0.0 and abs(robot.gun_turn_remaining) < 1e-9
    if ready and _can_afford(robot, power):
        tanks.set_fire(robot, power)
        situations.mark_real(watch, situation)
        bullet = bullets.latest[bullets.fired % BULLETS]
        tanks.launch(bullet.path, robot.x, robot.y, robot.time, power, robot.gun_heading, 1.0)
        bullet.last_turn, bullet.chance = danger.NEVER, min(views.skill(battle.studies[OURS]) * aim.half_width, 1.0)
        bullets.fired += 1
        memory.news = True


def aim(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng, power: float) -> None:
    """Start the next turn's wave from where the tank will be then, and turn the gun."""
    enemy, muzzle, watch, study = robot.enemy, memory.surf.imagined, memory.watches[OURS], battle.studies[OURS]
    situation = situation_at(watch, robot.time + 1)
    situation.real = situation.open = False
    wave, side = situation.wave, tanks.sighting(memory.trails.enemy, robot.time).side
    tanks.launch(
        wave, muzzle.x, muzzle.y, robot.time + 1, power, math.atan2(enemy.x - muzzle.x, enemy.y - muzzle.y), side
    )
    loaded = robot.gun_heat <= robot.cooling_rate and _can_afford(robot, power)
    if loaded or robot.time % situations.SAMPLING == 0:
        situations.describe(robot, watch, situation, memory.trails.enemy, study.shots)
    factor = 0.05 * abs(tanks.enemy_sideways(robot))  # from here, one turn of the gun reaches most aims
    if loaded:
        reasons = memory.aims[memory.bullets.fired % BULLETS]
        if reasons.time != robot.time or reasons.side != side:  # or else the gun is still on its way to the last aim
            gun.take_aim(battle.gun, study, settings, situation, enemy.distance, reasons)
            jitter = profiles.BIN_WIDTH * (uniform(rng) - 0.5)  # a shot that can be foreseen exactly can be shot down
            reasons.factor = _best_factor(settings, memory, wave, reasons) + jitter
        reasons.time, reasons.side = wave.time, side
        factor = reasons.factor if enemy.energy > 0.0 else 0.0
    tanks.point_gun(robot, tanks.direction_of(wave, factor))


def _can_afford(robot: Robot, power: float) -> bool:
    return robot.energy - power > LAST_ENERGY / 2.0


def _best_factor(settings: Settings, memory: Memory, wave: Wave, reasons: Aim) -> float:
    """The aim that gains most energy on the enemy, by its chance to hit and by the cover that its shadow gives."""
    best, most, path = 0, -math.inf, memory.imagined_bullet
    for index in range(profiles.BINS):
        worth = danger.harm(wave.power) * gun.hit_chance(reasons, index)
        if settings.shadows and index % COVER_STRIDE == 0 and reasons.chances.bins[index] > HOPELESS:
            direction = tanks.direction_of(wave, profiles.factor_of(index))
            tanks.launch(path, wave.x, wave.y, wave.time, wave.power, direction, 1.0)
            for threat in memory.threats.latest:
                if threat.live and threat.low < threat.high:
                    theirs = situation_at(memory.watches[THEIRS], threat.time).wave
                    worth += settings.cover * danger.harm(theirs.power) * danger.cover(theirs, threat, path)
        if worth > most + WORTHWHILE:
            best, most = index, worth
    return profiles.factor_of(best)
