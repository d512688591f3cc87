"""The task. Each decision answers one question: where to drive, where to aim, or how hard to fire."""

import math
from typing import Annotated

from qarena import Flag, Range, Record, copy, duel, tanks
from qarena.duel import BULLETS, GUESS_NAMES, OURS, THEIRS
from qarena.tanks import Robot

from . import aims, moves, powers
from .questions import AIM, FIRST_ACTION, MOVE, OPTIONS, POWER, SHOTS, Questions

TRUSTS = [f"trust_{name}" for name in GUESS_NAMES]
CREDITS = [f"credit_{name}" for name in GUESS_NAMES[: aims.ANYWHERE]]
TARGET = [f"enemy_{name}" for name in duel.FEATURE_NAMES[:9]]
STATE = {
    "energy": Range(0, 100),
    "enemy_energy": Range(0, 100),
    "lead": Range(-5, 5),
    "enemy_disabled": Flag,
    "distance": Range(100, 700, unit="px"),
    "impact": Range(0, 40, unit="turns"),
    "next_impact": Range(0, 40, unit="turns"),
    "enemy_power": Range(0, 3),
    "skill": Range(-1, 1.5),
    "enemy_skill": Range(-1.5, 1),
    "experience": Range(0, 1),
    **{name: Range(0, 0.4) for name in TRUSTS},
    **{name: Range(-0.5, 1) for name in CREDITS},
    **{name: Range(0, 1) for name in TARGET},
}
ACTIONS = [*moves.NAMES, *aims.NAMES, *powers.NAMES]
STATE_MEANINGS = {
    "energy": "Its own energy, with what its bullets in flight should give back.",
    "enemy_energy": "The enemy's energy, less what those bullets should take.",
    "lead": "The difference of the two energies, over the root of their sum.",
    "enemy_disabled": "Whether the enemy has no energy, and so cannot move.",
    "distance": "How far away the enemy is.",
    "impact": "The time until the nearest wave arrives.",
    "next_impact": "The time until the wave after that arrives.",
    "enemy_power": "The power of the enemy's last shot.",
    "skill": "The logarithm of its hits in this battle, as a multiple of what random aim would give.",
    "enemy_skill": "The same for the enemy's hits.",
    "experience": "How many shots this battle has shown, from 0 for none towards 1.",
    **dict.fromkeys(TRUSTS, "The share of the enemy's bullets that this guess explains."),
    **dict.fromkeys(CREDITS, "How well this guess has foreseen where the enemy goes."),
    **dict.fromkeys(TARGET, "A feature by which its gun compares cases."),
}
ACTION_MEANINGS = {"action": "A move until the nearest wave and its sequel, a guess factor to aim at, or a power."}

NOTHING = -1
POWER_TURNS = 3
"""It chooses the power so many turns before the gun is cool."""
LONGEST_MOVE, CLOSE_MOVE, CLOSE = 12, 4, 200.0
"""With no news, it chooses a move again after so many turns, and sooner within so many pixels of the enemy."""


class Settings(duel.Settings):
    waves: bool = True  # Sense the enemy's waves.
    caution: float = 2.0  # How many of its own points one of the enemy's is worth.
    round_points: float = 75.0  # The points for winning a round, with the usual bonus for the kill.


class Memory(Questions):
    waves: duel.Waves
    drive: moves.Drive
    dodging: int  # the turns of the nearest waves, added up, when it chose its move
    has_fired: bool  # since then
    power: float = 2.0
    has_power: bool  # it has chosen one for the next shot
    factor: float  # of its aim
    escape: float  # of the wave for which it chose that
    described: int  # the latest turn whose own wave has its features
    chances: Annotated[list[float], BULLETS]  # of each of its latest bullets, as it left
    damage_due: float  # from those that are in flight
    refund_due: float
    room: duel.Profile


class Battle(Record):
    cases: duel.Cases
    credits: aims.Credits


def observe(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    if not robot.enemy.known:
        return
    waves, cases = memory.waves, battle.cases
    duel.watch(robot, settings, waves, cases)
    if not settings.waves:
        waves.coming = 0
    for shot in memory.shots:
        situation = duel.situation_at(waves.watches[OURS], shot.time)
        if shot.time > 0 and situation.wave.time == shot.time and situation.crossed_at == robot.time:
            aims.judge(shot, situation, battle.credits)
    if duel.fire(robot, waves):
        chance = powers.hit_chance(robot, duel.skill(cases.studies[OURS]), memory.power)
        memory.chances[(waves.bullets.fired - 1) % BULLETS] = chance
        memory.has_power, memory.has_fired = False, True
    muzzle = memory.drive.ahead
    moves.follow(robot, memory.drive)
    duel.start_own_wave(robot, waves, cases, muzzle.x, muzzle.y, memory.power)
    if duel.next_shot(robot, waves).open:
        memory.described = robot.time + 1


def next_question(robot: Robot, memory: Memory) -> int:
    waves, wave = memory.waves, duel.next_shot(robot, memory.waves).wave
    needs_power = not (memory.has_power and duel.can_afford(robot, memory.power))
    if needs_power and robot.gun_heat <= POWER_TURNS * robot.cooling_rate and duel.can_afford(robot, tanks.MIN_POWER):
        return POWER
    is_turning_to_aim = waves.aimed_for == robot.time and memory.escape == wave.escape
    if duel.is_loaded(robot, memory.power) and not is_turning_to_aim:
        return AIM
    longest = CLOSE_MOVE if robot.enemy.distance < CLOSE else LONGEST_MOVE
    is_news = memory.dodging != nearest_waves(waves) or (memory.has_fired and waves.coming > 0)
    return MOVE if is_news or robot.time >= memory.drive.began + longest or memory.drive.began == 0 else NOTHING


def nearest_waves(waves: duel.Waves) -> int:
    return sum(waves.threats[waves.nearest[number]].time for number in range(waves.coming))


def due(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> bool:
    """Find the next question, and describe its options."""
    if not robot.enemy.known:
        return False
    waves, cases, question = memory.waves, battle.cases, next_question(robot, memory)
    if question == AIM:
        shot = duel.next_shot(robot, waves)
        aims.describe(robot, settings, cases.studies[OURS], shot, waves.trails.enemy, memory.room, memory.offer)
    elif settings.waves:  # never in the same turn as aiming, so that no turn is slow
        duel.weigh_threats(robot, settings, waves, cases)
    if question == MOVE:
        moves.plan(robot, waves, memory.drive)
        moves.describe(robot, waves, cases.beliefs, memory.drive, memory.offer)
    elif question == POWER:
        powers.describe(robot, duel.skill(cases.studies[OURS]), robot.enemy.energy - memory.damage_due, memory.offer)
    memory.asked = MOVE if question == NOTHING else question
    return question != NOTHING


def state(robot: Robot, memory: Memory, battle: Battle) -> list[float]:
    waves, ours, theirs = memory.waves, battle.cases.studies[OURS], battle.cases.studies[THEIRS]
    energy, enemy_energy = robot.energy + memory.refund_due, robot.enemy.energy - memory.damage_due
    target = duel.situation_at(waves.watches[OURS], memory.described)
    features = [
        energy,
        enemy_energy,
        (energy - enemy_energy) / math.sqrt(energy + enemy_energy + 1.0),
        1.0 if robot.enemy.energy == 0.0 else 0.0,
        min(robot.enemy.distance, 1000.0),
        min(duel.turns_to_impact(robot, waves, 0), 50.0),
        min(duel.turns_to_impact(robot, waves, 1), 50.0),
        waves.enemy_power,
        math.log(duel.skill(ours)),
        math.log(duel.skill(theirs)),
        ours.shots / (ours.shots + 100.0),
    ]
    features += [duel.trust(battle.cases.beliefs, guess) for guess in range(len(TRUSTS))]
    features += [battle.credits.means[guess] for guess in range(len(CREDITS))]
    return features + [target.features[number] for number in range(len(TARGET))]


def allowed(robot: Robot, action: int, memory: Memory) -> bool:
    option = action - FIRST_ACTION[memory.asked]
    if not 0 <= option < OPTIONS[memory.asked]:
        return False
    return memory.asked != POWER or option == 0 or duel.can_afford(robot, powers.POWERS[option])


def act(robot: Robot, action: int, memory: Memory) -> None:
    option, choice = action - FIRST_ACTION[memory.asked], memory.choices[memory.asked]
    choice.turns, choice.reward = 0, 0.0
    if memory.asked == MOVE:
        memory.drive.move, memory.dodging, memory.has_fired = option, nearest_waves(memory.waves), False
    elif memory.asked == POWER:
        memory.power, memory.has_power = powers.POWERS[option], True
    else:
        shot, wave = memory.shots[memory.aimed % SHOTS], duel.next_shot(robot, memory.waves).wave
        memory.factor, memory.escape, memory.aimed = aims.FACTORS[option], wave.escape, memory.aimed + 1
        shot.time, shot.ended = wave.time, False
        copy(shot.offer, memory.offer)


def steer(robot: Robot, memory: Memory) -> None:
    tanks.lock_radar(robot)
    if robot.enemy.known:
        moves.follow(robot, memory.drive)
        duel.aim(robot, memory.waves, memory.factor)
        if memory.asked == POWER:  # no aim has been chosen for this power yet
            memory.waves.aimed_for = NOTHING


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    """Pay the moves by the damage taken, and the powers by its points less the enemy's.

    A bullet is paid for as it leaves, by its chance. That advance is taken back when it hits or misses.
    """
    advanced, memory.damage_due, memory.refund_due = memory.damage_due, 0.0, 0.0
    for number in range(BULLETS):
        bullet, chance = memory.waves.bullets.latest[number], memory.chances[number]
        if duel.may_still_hit(memory.waves, bullet) and not (robot.won or robot.died):
            memory.damage_due += chance * tanks.bullet_damage(bullet.path.power)
            memory.refund_due += chance * tanks.bullet_refund(bullet.path.power)
    memory.damage_due = min(memory.damage_due, robot.enemy.energy)
    points = robot.damage_dealt + memory.damage_due - advanced + (settings.round_points if robot.won else 0.0)
    points -= settings.caution * (robot.damage_taken + (settings.round_points if robot.died else 0.0))
    harm = robot.damage_taken + robot.wall_damage + (2.0 if robot.collided else 0.0)
    for question, earned in ((MOVE, -harm / 10.0), (POWER, points / 100.0)):
        memory.choices[question].turns += 1
        memory.choices[question].reward += earned
    return points
