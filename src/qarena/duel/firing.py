"""A tank's own waves. A bullet leaves before the gun turns, so each shot is aimed in one turn and fired in the next."""

import math

from qarena import tanks
from qarena.duel import situations
from qarena.duel.situations import SAMPLING, Situation, situation_at
from qarena.duel.threats import BULLETS, NEVER, Bullet
from qarena.duel.tracking import OURS, Cases, Waves
from qarena.tanks import Robot, Wave

HALF_WIDTH = 22.0
"""Of a tank as a wave sees it, on average."""
RESTING_LEAD = 0.05
"""While it reloads, the gun leads by this for each unit of speed. From there, one turn reaches most aims."""
LAST_ENERGY = 0.15
"""A tank keeps about this much, since one with no energy cannot dodge."""


def can_afford(robot: Robot, power: float) -> bool:
    """Return whether the tank could still move after a shot of this power."""
    return robot.energy - power > LAST_ENERGY / 2.0


def is_loaded(robot: Robot, power: float) -> bool:
    """Return whether a shot of this power can leave in the next turn."""
    return robot.gun_heat <= robot.cooling_rate and can_afford(robot, power)


def next_shot(robot: Robot, waves: Waves) -> Situation:
    """Return the situation that `start_own_wave` has begun in this turn."""
    return situation_at(waves.watches[OURS], robot.time + 1)


def start_own_wave(robot: Robot, waves: Waves, cases: Cases, x: float, y: float, power: float) -> None:
    """Start the wave that would leave from (x, y) in the next turn. Call this in every turn, after `fire`.

    Its situation is described, and so `open`, whenever the gun is loaded, and otherwise in every fourth turn.
    """
    enemy, situation = robot.enemy, next_shot(robot, waves)
    situation.real = situation.open = False
    side = tanks.sighting(waves.trails.enemy, robot.time).side
    tanks.launch(situation.wave, x, y, robot.time + 1, power, math.atan2(enemy.x - x, enemy.y - y), side)
    if is_loaded(robot, power) or robot.time % SAMPLING == 0:
        situations.describe(robot, waves.watches[OURS], situation, waves.trails.enemy, cases.studies[OURS].shots)


def aim(robot: Robot, waves: Waves, factor: float) -> None:
    """Turn a loaded gun to a guess factor of the next shot. Any other gun only follows the enemy."""
    wave = next_shot(robot, waves).wave
    if is_loaded(robot, wave.power):
        waves.aimed_for = wave.time
    else:
        factor = RESTING_LEAD * abs(tanks.enemy_sideways(robot))
    tanks.point_gun(robot, tanks.direction_of(wave, factor))


def fire(robot: Robot, waves: Waves) -> bool:
    """Fire if the gun has reached the aim that it took in the last turn, and return whether it has fired."""
    ours, bullets = waves.watches[OURS], waves.bullets
    situation = situation_at(ours, robot.time)
    power = situation.wave.power
    ready = waves.aimed_for == robot.time and robot.gun_heat == 0.0 and abs(robot.gun_turn_remaining) < 1e-9
    if not (ready and can_afford(robot, power)):
        return False
    tanks.set_fire(robot, power)
    situations.mark_real(ours, situation)
    bullet = bullets.latest[bullets.fired % BULLETS]
    tanks.launch(bullet.path, robot.x, robot.y, robot.time, power, robot.gun_heading, 1.0)
    bullet.last_turn = NEVER
    bullets.fired += 1
    waves.news = True
    return True


def may_still_hit(waves: Waves, bullet: Bullet) -> bool:
    """Return whether one of the tank's own bullets is still on its way to the enemy."""
    return bullet.last_turn == NEVER and situations.is_open(waves.watches[OURS], bullet.path.time)


def half_width(wave: Wave, distance: float) -> float:
    """Return half the width of a tank that is this far from a wave's origin, in guess factors."""
    return HALF_WIDTH / (max(distance, HALF_WIDTH) * abs(wave.escape))
