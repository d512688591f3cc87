"""The task `tank`, with further features and an aim that come from waves and from the cases of the battle.

It is a task of its own because cases take memory and time, which `tank` does without.
"""

import math
from typing import Annotated

from qarena import Choice, Range, Record, duel, tanks
from qarena.duel import OURS, THEIRS
from qarena.tanks import Robot

from . import tank
from .tank import Settings
from .tank import act as act
from .tank import reward as reward

WAYS, SIDES = ("stop", "clockwise", "anticlockwise"), (0.0, 1.0, -1.0)
STATE = tank.STATE | {
    "safest_way": Choice(WAYS),
    **{f"danger_{way}": Range(0, 1, bins=[0.05, 0.15]) for way in WAYS},
    "impact": Range(0, 60, bins=[8, 20], unit="turns"),
    "likely_lead": Range(-1, 1, bins=[-0.25, 0.125, 0.375, 0.625, 0.875]),
    "skill": Range(0, 5, bins=[1.2, 2.5], unit="times the hits of random aim"),
    "enemy_skill": Range(0, 5, bins=[0.5, 1], unit="times the hits of random aim"),
}
ACTIONS = tank.ACTIONS | {"aim": [*tank.ACTIONS["aim"], "cases"]}
STATE_MEANINGS = tank.STATE_MEANINGS | {
    "safest_way": "The way that has the least danger.",
    **{f"danger_{way}": f"The chance of a hit by the nearest waves if it chooses {way}." for way in WAYS},
    "impact": "The time until the nearest wave arrives.",
    "likely_lead": "The guess factor to which the enemy has most often gone in situations like this.",
    "skill": "How well its own gun has hit in this battle.",
    "enemy_skill": "How well the enemy's gun has hit in this battle.",
}
ACTION_MEANINGS = tank.ACTION_MEANINGS | {"cases": "Aim where the enemy has most often gone in situations like this."}
CASES = len(tank.ACTIONS["aim"])
WAVE_WEIGHTS = (1.0, 0.3)
"""The second wave counts less, since there is time to choose again."""
BLUR = 0.03


class Memory(tank.Memory):
    senses: duel.Settings
    waves: duel.Waves
    described: int  # the latest turn whose own wave has its features
    leg: duel.Leg
    path: duel.Path
    profile: duel.Profile
    dangers: Annotated[list[float], len(WAYS)]


class Battle(Record):
    cases: duel.Cases


def observe(robot: Robot, memory: Memory, battle: Battle) -> None:
    tank.observe(robot, memory)
    if robot.enemy.known:
        duel.watch(robot, memory.senses, memory.waves, battle.cases)
        duel.weigh_threats(robot, memory.senses, memory.waves, battle.cases)


def danger(robot: Robot, side: float, settings: Settings, memory: Memory, battle: Battle) -> float:
    """Return the chance of a hit if it stops, or keeps to one of the moves that spiral out."""
    waves, leg, path, total = memory.waves, memory.leg, memory.path, 0.0
    leg.x, leg.y, leg.side, leg.outward = robot.enemy.x, robot.enemy.y, side, math.tan(math.radians(settings.spiral))
    duel.begin_path(robot, waves, path)
    duel.extend_path(robot, waves, path, leg, robot.time, duel.COMING)
    for number in range(waves.coming):
        threat = waves.threats[waves.nearest[number]]
        for guess in range(duel.GUESSES):
            chance = duel.exposure(threat, threat.guesses[guess], path.lows[number], path.highs[number])
            total += WAVE_WEIGHTS[number] * duel.trust(battle.cases.beliefs, guess) * chance
    return total


def likely_lead(memory: Memory, battle: Battle) -> float:
    situation, profile = duel.situation_at(memory.waves.watches[OURS], memory.described), memory.profile
    duel.recall(battle.cases.studies[OURS], memory.senses, situation, 0, profile)
    duel.blur(profile, BLUR)
    best = duel.bin_of(0.0)
    for index in range(duel.BINS):
        best = index if profile.bins[index] > profile.bins[best] else best
    return duel.factor_of(best)


def state(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> tuple[float, ...]:
    dangers, studies, safest = memory.dangers, battle.cases.studies, 0
    for way in range(len(WAYS)):
        dangers[way] = danger(robot, SIDES[way], settings, memory, battle)
        safest = way if dangers[way] <= dangers[safest] else safest
    return (
        *tank.state(robot, memory),
        safest,
        dangers[0],
        dangers[1],
        dangers[2],
        min(duel.turns_to_impact(robot, memory.waves, 0), tank.LONGEST_TIME),
        likely_lead(memory, battle),
        duel.skill(studies[OURS]),
        duel.skill(studies[THEIRS]),
    )


def steer(robot: Robot, move: int, aim: int, power: int, settings: Settings, memory: Memory, battle: Battle) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    tank.drive(robot, move, settings)
    waves, strength = memory.waves, max(tank.POWERS[power], tanks.MIN_POWER)
    if tank.POWERS[power] > 0.0:
        duel.fire(robot, waves)
    x, y = robot.x + robot.velocity * math.sin(robot.heading), robot.y + robot.velocity * math.cos(robot.heading)
    duel.start_own_wave(robot, waves, battle.cases, x, y, strength)
    shot, factor = duel.next_shot(robot, waves), 0.0
    memory.described = shot.wave.time if shot.open else memory.described
    if duel.is_loaded(robot, strength) and aim == CASES:
        factor = likely_lead(memory, battle)
    elif duel.is_loaded(robot, strength):
        factor = tanks.factor_of(shot.wave, tank.aim_at(robot, aim, strength, memory))
    duel.aim(robot, waves, factor)
