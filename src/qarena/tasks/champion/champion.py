"""The champion. Cases from the battle tell it where to aim and where to dodge; Q-learning, how to fight."""

import math

from qarena import Choice, Range, Rng, duel, tanks
from qarena.duel import OURS, THEIRS
from qarena.tanks import Robot

from . import danger, prospects, shield, shooting, surfing
from .memory import QUESTIONS, Battle, Memory
from .settings import Settings

SHIELD_STATES = ("lowered", "no doubt", "some doubt", "much doubt")
STATE = {
    "shield": Choice(SHIELD_STATES),
    "skill": Range(0, 5, bins=[0.8, 1.2, 2.0], unit="times the hits of random aim"),
    "enemy_skill": Range(0, 5, bins=[0.7], unit="times the hits of random aim"),
    "outlook": Range(-1, 1, bins=[0.8]),
    "energy": Range(0, 150, bins=[25]),
}
# In a fight, each decision answers one of four questions, in turn, so that each answer is judged apart from the others.
ACTIONS = [
    "usual",
    "thrifty",
    "feeble",
    "bold",
    "far",
    "near",
    "adaptive",
    "steady",
    "sharp",
    "flat",
    "shield",
    "fight",
]
STATE_MEANINGS = {
    "shield": "Whether its shield is up, and then how many bullets have surprised it for those that it has stopped.",
    "skill": "How well its own gun has hit in this battle.",
    "enemy_skill": "How well the enemy's gun has hit in this battle.",
    "outlook": "How the round stands, from -1 for a sure loss to 1 for a sure win.",
    "energy": "Its own energy.",
}
ACTION_MEANINGS = {
    "action": "It chooses whether to go on shielding. After that it chooses power, distance, gun and dodging in turn.",
    "usual": "Power: fire as usual.",
    "thrifty": "Power: fire with half of the usual.",
    "feeble": "Power: fire with nearly the least that there is.",
    "bold": "Power: fire with one and a half times the usual.",
    "far": "Distance: keep well away.",
    "near": "Distance: close in.",
    "adaptive": "Gun: weigh its views as this battle has taught.",
    "steady": "Gun: weigh its views as at the start.",
    "sharp": "Dodging: avoid the places where it has been hit.",
    "flat": "Dodging: also avoid the places where it has often been.",
    "shield": "Stand still, and shoot the enemy's bullets down.",
    "fight": "Lower the shield for the rest of the battle.",
}
USUAL, THRIFTY, FEEBLE, BOLD, FAR, NEAR, ADAPTIVE, STEADY, SHARP, FLAT, SHIELD, FIGHT = range(len(ACTIONS))
POWER, DISTANCE, GUN, DODGE = range(QUESTIONS)
QUESTION = (POWER, POWER, POWER, POWER, DISTANCE, DISTANCE, GUN, GUN, DODGE, DODGE)
FIRST_ANSWERS = (USUAL, FAR, ADAPTIVE, SHARP)
BOLDNESS = (1.0, 0.5, 0.08, 1.5)
LONGEST_WAIT = 30


def is_shielding(settings: Settings, battle: Battle) -> bool:
    return settings.shield and not battle.habits.given_up


def observe(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    if robot.enemy.known:
        duel.watch(robot, settings, memory.waves, battle.cases)
        if is_shielding(settings, battle):
            shield.watch(robot, memory.waves.trails, memory.guard, battle.habits)
        shooting.review(robot, settings, memory, battle)
        if robot.enemy.fired > 0.0:
            newest = memory.surf.dangers[(memory.waves.launched - 1) % duel.THREATS]
            newest.low, newest.high = math.inf, -math.inf


def due(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> bool:
    """Decide once for each of the enemy's bullets while shielding, and then for each of its own."""
    if is_shielding(settings, battle):
        return robot.time == 0 or memory.guard.has_learned or not shield.is_tenable(robot, memory.guard, battle.habits)
    return robot.time == 0 or robot.fired > 0.0 or robot.time >= memory.decided_at + LONGEST_WAIT


def state(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> tuple[float, ...]:
    if is_shielding(settings, battle):  # nothing else matters to that choice, so it needs only a few cells
        return min(1 + shield.doubt(battle.habits), len(SHIELD_STATES) - 1), 1.0, 1.0, 0.0, 100.0
    studies = battle.cases.studies
    return 0, duel.skill(studies[OURS]), duel.skill(studies[THEIRS]), memory.outlook, robot.energy


def allowed(robot: Robot, action: int, settings: Settings, memory: Memory, battle: Battle) -> bool:
    if is_shielding(settings, battle):
        return action == FIGHT or (action == SHIELD and shield.is_tenable(robot, memory.guard, battle.habits))
    return action < SHIELD and QUESTION[action] == memory.decisions % QUESTIONS


def act(robot: Robot, action: int, settings: Settings, memory: Memory, battle: Battle) -> None:
    memory.decided_at = robot.time
    if action >= SHIELD:
        goes_on = action == SHIELD if settings.q_learning else shield.is_tenable(robot, memory.guard, battle.habits)
        battle.habits.given_up = not goes_on
        memory.lowered_at = -1 if goes_on else robot.time
        return
    memory.answers[QUESTION[action]] = action if settings.q_learning else FIRST_ANSWERS[QUESTION[action]]
    memory.departed = action not in FIRST_ANSWERS
    memory.decisions += 1


def steer(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    if is_shielding(settings, battle):
        shield.stand(robot, memory.guard, battle.habits)
        return
    answers = memory.answers
    memory.surf.near, battle.gun.steady = answers[DISTANCE] == NEAR, answers[GUN] == STEADY
    shooting.fire(robot, memory, battle)
    news = duel.weigh_threats(robot, settings, memory.waves, battle.cases)
    flattening = settings.flattening if answers[DODGE] == FLAT else 0.0
    for number in range(duel.THREATS):
        if news and memory.waves.threats[number].live:
            danger.mix(battle.cases.beliefs, memory.waves.threats[number], flattening, memory.surf.dangers[number])
    surfing.surf_waves(robot, settings, memory.surf, memory.waves, rng, news)
    shooting.aim(robot, settings, memory, battle, rng, shooting.power_for(robot, settings, BOLDNESS[answers[POWER]]))


def terminal(robot: Robot, memory: Memory) -> bool:
    """Lowering the shield is worth 0, so shielding is judged by what it gains on fighting."""
    return memory.lowered_at >= 0 and robot.time == memory.lowered_at + 1


def reward(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> float:
    points = fighting_points(robot, settings, memory, battle)
    if is_shielding(settings, battle):
        return settings.stop * memory.guard.stopped - robot.damage_taken
    return 0.0 if terminal(robot, memory) else points


def fighting_points(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> float:
    """Pay its points less the enemy's, but early: a bullet as it leaves, and the rest as its prospects change.

    Each advance is taken back when the truth is known, so a round's rewards still add up to the real margin.
    """
    damage = lead = 0.0
    for number in range(duel.BULLETS):
        bullet, chance = memory.waves.bullets.latest[number], memory.aims[number].chance
        if duel.may_still_hit(memory.waves, bullet):
            damage += chance * tanks.bullet_damage(bullet.path.power)
            lead += chance * danger.harm(bullet.path.power)
    advanced, caution = memory.advanced, settings.caution
    if robot.won or robot.died:
        memory.advanced = prospects.ending_points(prospects.outcome(robot), caution)
    else:
        memory.outlook = prospects.outlook(robot, battle, lead)
        memory.advanced = prospects.ending_points(memory.outlook, caution)
        memory.advanced += prospects.damage_points(robot, battle, caution, damage)
    toll, memory.departed = settings.toll if memory.departed else 0.0, False
    return robot.damage_dealt - caution * robot.damage_taken + memory.advanced - advanced - toll
