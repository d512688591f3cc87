"""The robot that gathers what the models are fitted to. The champion does not use this file.

It fights as the champion does, and keeps the evidence and the outcome of each wave. Its luck is the same in every
battle, so over its own recording it takes the same steps again. See `benchmarks/champion_models.py`.
"""

from typing import Annotated

from qarena import Record, Rng, clear, copy, duel, tanks
from qarena.duel import BINS, OURS, Profile
from qarena.tanks import Robot

from . import champion, memory
from .champion import ACTIONS, STATE, act, allowed, due, reward, state, terminal
from .models import DANGER, GUN, Evidence
from .settings import Settings

__all__ = ["ACTIONS", "STATE", "act", "allowed", "due", "observe", "reward", "state", "steer", "terminal"]

MOST_LESSONS = 2500


class Lesson(Record):
    evidence: Evidence
    outcome: Profile  # how likely what happened would have been, for each bin that the truth may have been in


class Lessons(Record):
    count: int
    kept: Annotated[list[Lesson], MOST_LESSONS]


class Memory(memory.Memory):
    was_live: Annotated[list[bool], duel.THREATS]


class Battle(memory.Battle):
    luck: Rng
    lessons: Annotated[list[Lessons], 2]


def keep(lessons: Lessons, evidence: Evidence) -> Profile:
    """Keep the evidence, and return its empty outcome."""
    lesson = lessons.kept[lessons.count % MOST_LESSONS]
    lessons.count += 1
    copy(lesson.evidence, evidence)
    clear(lesson.outcome)
    return lesson.outcome


def observe(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    champion.observe(robot, settings, memory, battle)
    for aim in memory.aims:
        situation = duel.situation_at(memory.waves.watches[OURS], aim.time)
        if situation.real and situation.crossed_at == robot.time and situation.wave.time == aim.time:
            keep(battle.lessons[GUN], aim.evidence).bins[duel.bin_of(duel.visited_factor(situation))] = 1.0
    for number in range(duel.THREATS):
        if memory.was_live[number] and not memory.waves.threats[number].live:
            note_threat(robot, memory, battle, number)


def note_threat(robot: Robot, memory: Memory, battle: Battle, number: int) -> None:
    """A bullet that was not seen lay neither where the tank was, nor in a shadow."""
    threat, evidence = memory.waves.threats[number], memory.surf.dangers[number].evidence
    situation = duel.situation_of(memory.waves, threat)
    for event in robot.events:
        bullet = tanks.enemy_bullet(event)
        if bullet.power > 0.0 and tanks.is_on_wave(situation.wave, bullet, robot.time):
            seen = duel.bin_of(tanks.factor_of(situation.wave, bullet.heading))
            keep(battle.lessons[DANGER], evidence).bins[seen] = 1.0
            return
    if situation.crossed_at == robot.time:
        outcome = keep(battle.lessons[DANGER], evidence)
        for index in range(BINS):
            if not duel.bin_of(situation.low) <= index <= duel.bin_of(situation.high):
                outcome.bins[index] = threat.lit.bins[index]


def steer(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    champion.steer(robot, settings, memory, battle, battle.luck)
    for number in range(duel.THREATS):
        memory.was_live[number] = memory.waves.threats[number].live
