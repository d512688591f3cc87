"""The champion. Cases tell it where to aim and dodge; Q-learning, when to shield and how hard to fire."""

import math

from qarena import Choice, Range, Rng, duel, tanks
from qarena.duel import OURS
from qarena.tanks import Robot

from . import danger, prospects, shield, shooting, surfing
from .memory import Battle, Memory
from .settings import Settings

SHIELD_STATES = ("lowered", "no doubt", "some doubt", "much doubt")
STATE = {
    "shield": Choice(SHIELD_STATES),
    "skill": Range(0, 5, bins=[0.8, 1.2, 2.0], unit="times the hits of random aim"),
    "shots": Range(0, 10_000, bins=[100]),
    "outlook": Range(-1, 1, bins=[0.8]),
    "energy": Range(0, 150, bins=[25]),
}
ACTIONS = ["usual", "thrifty", "feeble", "bold", "shield", "fight"]
STATE_MEANINGS = {
    "shield": "Whether its shield is up, and then how many bullets have surprised it for those that it has stopped.",
    "skill": "How well its own gun has hit in this battle.",
    "shots": "How many of its shots that skill rests on.",
    "outlook": "How the round stands, from -1 for a sure loss to 1 for a sure win.",
    "energy": "Its own energy.",
}
ACTION_MEANINGS = {
    "action": "It chooses whether to go on shielding. After that it chooses the power of its next few bullets.",
    "usual": "Fire with the usual power.",
    "thrifty": "Fire with half of the usual power.",
    "feeble": "Fire with nearly the least power that there is.",
    "bold": "Fire with one and a half times the usual power.",
    "shield": "Stand still, and shoot the enemy's bullets down.",
    "fight": "Lower the shield for the rest of the battle.",
}
USUAL, THRIFTY, FEEBLE, BOLD, SHIELD, FIGHT = range(len(ACTIONS))
BOLDNESS = (1.0, 0.5, 0.08, 1.5)
SHOTS_PER_CHOICE, LONGEST_WAIT = 4, 120
"""One bullet's power would matter too little beside the luck of a round."""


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
    """Decide once for each of the enemy's bullets while shielding, and then after every few of its own."""
    if is_shielding(settings, battle):
        return robot.time == 0 or memory.guard.has_learned or not shield.is_tenable(robot, memory.guard, battle.habits)
    is_spent = memory.waves.bullets.fired >= memory.fired_before + SHOTS_PER_CHOICE
    return robot.time == 0 or is_spent or robot.time >= memory.decided_at + LONGEST_WAIT


def state(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> tuple[float, ...]:
    if is_shielding(settings, battle):  # nothing else matters to that choice, so it needs only a few cells
        return min(1 + shield.doubt(battle.habits), len(SHIELD_STATES) - 1), 1.0, 0.0, 0.0, 100.0
    study = battle.cases.studies[OURS]
    return 0, duel.skill(study), study.shots, memory.outlook, robot.energy


def allowed(robot: Robot, action: int, settings: Settings, memory: Memory, battle: Battle) -> bool:
    if is_shielding(settings, battle):
        return action == FIGHT or (action == SHIELD and shield.is_tenable(robot, memory.guard, battle.habits))
    return action < SHIELD if settings.powers else action == FIGHT


def act(robot: Robot, action: int, settings: Settings, memory: Memory, battle: Battle) -> None:
    memory.decided_at, memory.fired_before = robot.time, memory.waves.bullets.fired
    if action >= SHIELD:
        goes_on = action == SHIELD if settings.q_learning else shield.is_tenable(robot, memory.guard, battle.habits)
        battle.habits.given_up = not goes_on
        memory.lowered_at = -1 if goes_on else robot.time
    elif settings.q_learning:
        memory.boldness, memory.departed = BOLDNESS[action], action != USUAL


def steer(robot: Robot, settings: Settings, memory: Memory, battle: Battle, rng: Rng) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    if is_shielding(settings, battle):
        shield.stand(robot, memory.guard, battle.habits)
        return
    shooting.fire(robot, memory, battle)
    news = duel.weigh_threats(robot, settings, memory.waves, battle.cases)
    for number in range(duel.THREATS):
        if news and memory.waves.threats[number].live:
            danger.mix(battle.cases.beliefs, memory.waves.threats[number], memory.surf.dangers[number])
    surfing.surf_waves(robot, settings, memory.surf, memory.waves, rng, news)
    shooting.aim(robot, settings, memory, battle, rng, shooting.power_for(robot, settings, memory.boldness))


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
