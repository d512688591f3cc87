"""The champion. Cases from the battle tell it where to aim and where to dodge; Q-learning, how hard to fire."""

import math

from qarena import Range, Rng, tanks
from qarena.tanks import Robot
from qarena.tasks.duel import danger, learning, shooting, situations, surfing, views
from qarena.tasks.duel.records import OURS, THEIRS, Battle, Memory
from qarena.tasks.duel.settings import Settings

STATE = {
    "skill": Range(0, 5, bins=[0.9, 1.2, 1.6], unit="times the hits of random aim"),
    "outlook": Range(-1, 1, bins=[-0.5, 0.5, 0.9]),
    "energy": Range(0, 150, bins=[25]),
    "distance": Range(0, 800, bins=[250], unit="px"),
}
ACTIONS = ["least", "thrifty", "usual", "bold"]
BOLDNESS = (0.1, 0.45, 1.0, 1.5)
LONGEST_WAIT = 30
ROUND_POINTS = 60.0


def observe(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    memory.news = False
    if robot.enemy.known:
        tanks.keep_trails(robot, memory.trails)
        learning.watch_enemy_gun(robot, memory, battle)
        learning.follow_waves(robot, settings, memory, battle)


def due(robot: Robot, memory: Memory) -> bool:
    """Once for each of its own bullets."""
    return robot.time == 0 or robot.fired > 0.0 or robot.time >= memory.decided_at + LONGEST_WAIT


def state(robot: Robot, memory: Memory, battle: Battle) -> tuple[float, ...]:
    return views.skill(battle.studies[OURS]), memory.outlook, robot.energy, robot.enemy.distance


def act(robot: Robot, memory: Memory) -> None:
    memory.decided_at = robot.time


def steer(robot: Robot, action: int, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    boldness = BOLDNESS[action] if settings.q_learning else 1.0
    shooting.fire(robot, memory, battle)
    learning.weigh_threats(robot, settings, memory, battle)
    surfing.surf_waves(robot, settings, memory.surf, memory.threats, memory.watches[THEIRS], rng, memory.news)
    shooting.aim(robot, settings, memory, battle, rng, shooting.power_for(robot, settings, boldness))


def reward(robot: Robot, memory: Memory, battle: Battle) -> float:
    """Its score less the enemy's, but paid early: a bullet as it leaves, and the round as the outlook changes.

    Each advance is taken back when the truth is known, so a round's rewards still add up to the real margin.
    """
    damage = lead = 0.0
    for bullet in memory.bullets.latest:
        if bullet.last_turn == danger.NEVER and situations.is_open(memory.watches[OURS], bullet.path.time):
            damage += bullet.chance * tanks.bullet_damage(bullet.path.power)
            lead += bullet.chance * danger.harm(bullet.path.power)
    advanced, memory.outlook = memory.advanced, outlook(robot, battle, lead)
    memory.advanced = ROUND_POINTS * memory.outlook + damage
    if robot.won or robot.died:
        memory.advanced = ROUND_POINTS * (robot.won - robot.died)
    return robot.damage_dealt - robot.damage_taken + memory.advanced - advanced


def outlook(robot: Robot, battle: Battle, lead: float) -> float:
    """From -1 for a sure loss to 1 for a sure win. The lead in energy drifts with skill, and wanders by luck."""
    own, theirs = robot.energy, robot.enemy.energy if robot.enemy.known else robot.energy
    edge = views.skill(battle.studies[OURS]) - views.skill(battle.studies[THEIRS])
    lead += own - theirs + 0.6 * edge * min(own, theirs)
    return math.tanh(lead / (2.5 * math.sqrt(own + theirs + 1.0)))
