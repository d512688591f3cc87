"""The champion. Cases from the battle tell it where to aim and where to dodge; Q-learning, how to fight."""

from qarena import Range, Rng, tanks
from qarena.tanks import Robot

from . import danger, learning, prospects, shooting, situations, surfing, views
from .records import OURS, QUESTIONS, THEIRS, Battle, Memory
from .settings import Settings

STATE = {
    "skill": Range(0, 5, bins=[0.8, 1.2, 2.0], unit="times the hits of random aim"),
    "enemy_skill": Range(0, 5, bins=[0.7], unit="times the hits of random aim"),
    "outlook": Range(-1, 1, bins=[0.8]),
    "energy": Range(0, 150, bins=[25]),
}
# Each decision answers one of four questions, in turn, so that each answer is judged apart from the others.
ACTIONS = ["usual", "thrifty", "bold", "far", "near", "adaptive", "steady", "sharp", "flat"]
USUAL, THRIFTY, BOLD, FAR, NEAR, ADAPTIVE, STEADY, SHARP, FLAT = range(len(ACTIONS))
POWER, DISTANCE, GUN, DODGE = range(QUESTIONS)
QUESTION = (POWER, POWER, POWER, DISTANCE, DISTANCE, GUN, GUN, DODGE, DODGE)
FIRST_ANSWERS = (USUAL, FAR, ADAPTIVE, SHARP)
BOLDNESS = (1.0, 0.5, 1.5)
LONGEST_WAIT = 30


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
    return views.skill(battle.studies[OURS]), views.skill(battle.studies[THEIRS]), memory.outlook, robot.energy


def allowed(robot: Robot, action: int, memory: Memory) -> bool:
    return QUESTION[action] == memory.decisions % QUESTIONS


def act(robot: Robot, action: int, settings: Settings, memory: Memory) -> None:
    memory.answers[QUESTION[action]] = action if settings.q_learning else FIRST_ANSWERS[QUESTION[action]]
    memory.departed = action not in FIRST_ANSWERS
    memory.decided_at = robot.time
    memory.decisions += 1


def steer(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    answers = memory.answers
    memory.surf.near, battle.gun.steady = answers[DISTANCE] == NEAR, answers[GUN] == STEADY
    shooting.fire(robot, memory, battle)
    learning.weigh_threats(robot, settings, memory, battle, answers[DODGE] == FLAT)
    surfing.surf_waves(robot, settings, memory.surf, memory.threats, memory.watches[THEIRS], rng, memory.news)
    shooting.aim(robot, settings, memory, battle, rng, shooting.power_for(robot, settings, BOLDNESS[answers[POWER]]))


def reward(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> float:
    """Its points less the enemy's, but paid early: a bullet as it leaves, and the rest as its prospects change.

    Each advance is taken back when the truth is known, so a round's rewards still add up to the real margin.
    """
    damage = lead = 0.0
    for bullet in memory.bullets.latest:
        if bullet.last_turn == danger.NEVER and situations.is_open(memory.watches[OURS], bullet.path.time):
            damage += bullet.chance * tanks.bullet_damage(bullet.path.power)
            lead += bullet.chance * danger.harm(bullet.path.power)
    advanced, caution = memory.advanced, settings.caution
    if robot.won or robot.died:
        memory.advanced = prospects.ending_worth(robot.won - robot.died, caution)
    else:
        memory.outlook = prospects.outlook(robot, battle, lead)
        memory.advanced = prospects.ending_worth(memory.outlook, caution)
        memory.advanced += prospects.damage_worth(robot, battle, caution, damage)
    toll, memory.departed = settings.toll * memory.departed, False
    return robot.damage_dealt - caution * robot.damage_taken + memory.advanced - advanced - toll
