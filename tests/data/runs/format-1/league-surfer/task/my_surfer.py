"""Begun from the league's sparring.py and surfing.py. It learns which gun to use, and how far off to stay."""

import math

from qarena import Range, Record, tanks
from qarena.tanks import Robot, Trails
from qarena.tasks import league
from qarena.tasks.league import guns, surfing, tallies
from qarena.tasks.league.tallies import CountedWave, Tallies

STATE = {"distance": Range(0, 800, bins=3), "fear": Range(0, 1, bins=[0.02, 0.1])}
ACTIONS = {"gun": ["head-on", "linear", "guess"], "way": ["in", "out"]}
GUNS = (league.HEAD_ON, league.LINEAR, league.GUESS_FACTOR)


class Memory(Record):
    side: float = 1.0
    outward: float
    gun: int
    trails: Trails
    waves: guns.Waves
    surf: surfing.Surf


class Battle(Record):
    visits: Tallies
    hits: Tallies


def fear(hits: Tallies, counted: CountedWave) -> float:
    return tallies.share(hits, counted.situation, tallies.bin_of(0.0))


def state(robot: Robot, memory: Memory, battle: Battle) -> tuple[float, float]:
    return robot.enemy.distance, fear(battle.hits, memory.surf.waves[(memory.surf.launched - 1) % surfing.WAVES])


def act(robot: Robot, gun: int, way: int, memory: Memory) -> None:
    memory.gun, memory.outward = GUNS[gun], 0.6 * way - 0.3


def steer(robot: Robot, memory: Memory, battle: Battle) -> None:
    tanks.lock_radar(robot)
    if robot.enemy.known:
        tanks.keep_trails(robot, memory.trails)
        surfing.watch_waves(robot, memory.trails, memory.surf, battle.hits)
        memory.side = surfing.safest_side(robot, memory.surf, battle.hits, memory.side, memory.outward)
        tanks.orbit(robot, memory.side, -math.atan(memory.outward))
        guns.count_visits(robot, memory.trails, memory.waves, battle.visits, 2.0, 0.99)
        direction = robot.enemy.direction
        if memory.gun == league.LINEAR:
            direction = tanks.linear_aim(robot, 2.0)
        elif memory.gun == league.GUESS_FACTOR:
            direction = guns.guess_factor_aim(robot, memory.waves, battle.visits)
        tanks.shoot(robot, direction, 2.0, 0.05)


def reward(robot: Robot) -> float:
    return robot.damage_dealt - robot.damage_taken
