"""A sparring partner: one of the league's guns on one of its movements."""

import math

from qarena import Record, Rng, below, clamp, copy, tanks, uniform
from qarena.tanks import Robot, Trails

from . import guns, styles, surfing
from .tallies import Tallies

CLOSE = 130.0
AIMING_TURNS = 3
HOP_TURNS = 6
LONG_MEMORY, SHORT_MEMORY = 0.999, 0.95


class Settings(Record):
    gun: int
    movement: int
    distance: float = 480.0
    power: float = 2.0
    leg_turns: int = 45  # between the reversals of an orbit
    restlessness: float = 20.0  # about one random reversal for each bullet's flight, which spreads the guess factors
    varied: bool = False  # it draws all of the above anew for each battle


class Memory(Record):
    side: float = 1.0
    stop_at: int
    trails: Trails
    waves: guns.Waves
    surf: surfing.Surf


class Battle(Record):
    log: guns.Log
    visits: Tallies
    hits: Tallies
    has_style: bool
    style: Settings


def steer(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    if not battle.has_style:
        battle.has_style = True
        copy(battle.style, settings)
        if settings.varied:
            draw_style(battle.style, rng)
    tanks.lock_radar(robot)
    if robot.enemy.known:
        tanks.keep_trails(robot, memory.trails)
        move(robot, battle.style, memory, battle, rng)
        attack(robot, battle.style, memory, battle)


def draw_style(style: Settings, rng: Rng) -> None:
    style.gun = styles.LIKELY_GUNS[below(rng, len(styles.LIKELY_GUNS))]
    style.movement = styles.LIKELY_MOVEMENTS[below(rng, len(styles.LIKELY_MOVEMENTS))]
    style.distance, style.power = 200.0 + 450.0 * uniform(rng), 1.2 + 1.6 * uniform(rng)
    style.leg_turns, style.restlessness = 15 + below(rng, 60), 8.0 + 24.0 * uniform(rng)


def move(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    enemy, movement = robot.enemy, settings.movement
    if movement == styles.RAM:
        tanks.drive_towards(robot, tanks.circular_aim(robot, 3.0, enemy.velocity, 0.0))
        return
    outward = clamp(1.0 - enemy.distance / settings.distance, -0.2, 0.8)
    if movement == styles.SURF:
        surfing.watch_waves(robot, memory.trails, memory.surf, battle.hits)
        memory.side = surfing.safest_side(robot, memory.surf, battle.hits, memory.side, outward)
    elif reverses(robot, settings, rng):
        memory.side = -memory.side
    tanks.orbit(robot, memory.side, -math.atan(outward))
    if enemy.fired > 0.0:
        memory.stop_at = robot.time + HOP_TURNS
    if movement == styles.STOP_AND_GO and robot.time > memory.stop_at:
        tanks.set_ahead(robot, 0.0)


def reverses(robot: Robot, settings: Settings, rng: Rng) -> bool:
    if settings.movement == styles.RANDOM:
        return uniform(rng) * robot.enemy.distance < settings.restlessness
    return robot.time % settings.leg_turns == 0 if settings.movement == styles.ORBIT else robot.hit_by > 0.0


def attack(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    enemy, gun = robot.enemy, settings.gun
    is_close = settings.movement == styles.RAM or enemy.distance < CLOSE
    power = 3.0 if is_close else min(settings.power, robot.energy / 10.0)
    power = max(min(power, enemy.energy / 4.0), 0.1)
    if gun == styles.PATTERN:
        guns.log_move(robot, battle.log)
    elif gun >= styles.GUESS_FACTOR:
        keep = LONG_MEMORY if gun == styles.GUESS_FACTOR else SHORT_MEMORY
        guns.count_visits(robot, memory.trails, memory.waves, battle.visits, power, keep)

    if gun == styles.HEAD_ON or robot.gun_heat > AIMING_TURNS * robot.cooling_rate:
        direction = enemy.direction
    elif gun == styles.PATTERN:
        direction = guns.pattern_aim(robot, battle.log, power)
    elif gun >= styles.GUESS_FACTOR:
        direction = guns.guess_factor_aim(robot, memory.waves, battle.visits)
    else:
        direction = tanks.circular_aim(robot, power, enemy.velocity, enemy.turn_rate if gun == styles.CIRCULAR else 0.0)
    if robot.gun_turn_remaining == 0.0 and robot.energy > power:  # the gun has reached last turn's aim
        tanks.set_fire(robot, power)
    tanks.point_gun(robot, direction)
