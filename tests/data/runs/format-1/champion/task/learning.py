"""Each turn's bookkeeping: start waves, follow them, and turn what they show into cases."""

import math

from qarena import tanks
from qarena.tanks import Robot, Shot

from . import danger, gun, situations, views
from .records import OURS, THEIRS, Battle, Memory
from .settings import Settings
from .situations import SAMPLING, WATCHED_TURNS, Situation, Watch, situation_at
from .surfing import THREATS

KEEP = 0.998
"""The share of a count of hits that is left after each shot, since both tanks go on learning."""


def watch_enemy_gun(robot: Robot, memory: Memory, battle: Battle) -> None:
    """Start the wave that the enemy fired a turn ago, or might have."""
    watch, study, fired = memory.watches[THEIRS], battle.studies[THEIRS], robot.enemy.fired
    if fired == 0.0 and robot.time % SAMPLING != 0:
        return
    situation = situation_at(watch, robot.time - 1)
    memory.enemy_power = fired or memory.enemy_power
    tanks.launch_enemy_wave(robot, memory.trails, situation.wave, memory.enemy_power)
    situations.describe(robot, watch, situation, memory.trails.own, study.shots)
    if fired > 0.0:
        situations.mark_real(watch, situation)
        threat = memory.threats.latest[memory.threats.launched % THREATS]
        threat.live, threat.time, threat.low, threat.high = True, situation.wave.time, math.inf, -math.inf
        threat.next_guess = threat.next_bullet = 0
        memory.threats.launched += 1
        memory.news = True


def follow_waves(robot: Robot, settings: Settings, memory: Memory, battle: Battle) -> None:
    """Learn from the bullets that have shown themselves in this turn, and from the waves that have passed."""
    for shooter in (OURS, THEIRS):
        watch = memory.watches[shooter]
        x, y = (robot.enemy.x, robot.enemy.y) if shooter == OURS else (robot.x, robot.y)
        for index in range(robot.event_count):
            event = robot.events[index]
            bullet = tanks.own_bullet(event) if shooter == OURS else tanks.enemy_bullet(event)
            time = _shot_time(watch, bullet, robot.time) if bullet.power > 0.0 else 0
            if time > 0:
                _bullet_seen(robot, settings, memory, battle, shooter, situation_at(watch, time), bullet)
        battle.studies[shooter].hits += (robot.hit if shooter == OURS else robot.hit_by) > 0.0
        watch.oldest = max(watch.oldest, robot.time + 2 - WATCHED_TURNS)
        for time in range(watch.oldest, robot.time):
            situation = situation_at(watch, time)
            if situation.open and situations.follow(situation, x, y, robot.time):
                _wave_passed(settings, memory, battle, shooter, situation)
            watch.oldest += time == watch.oldest and not situation.open


def _shot_time(watch: Watch, bullet: Shot, now: int) -> int:
    """When a bullet was fired, or 0 if that went unnoticed."""
    for time in range(watch.oldest, now):
        situation = situation_at(watch, time)
        if situation.real and situation.wave.time == time and tanks.is_on_wave(situation.wave, bullet, now):
            return time
    return 0


def _bullet_seen(
    robot: Robot, settings: Settings, memory: Memory, battle: Battle, shooter: int, situation: Situation, bullet: Shot
) -> None:
    factor = tanks.factor_of(situation.wave, bullet.heading)
    if settings.cases:
        views.remember(battle.studies[shooter], settings, situation, factor, views.HITS)
    memory.news = True
    if shooter == OURS:
        for own in memory.bullets.latest:
            if own.path.time == situation.wave.time:
                own.last_turn = robot.time
        for threat in memory.threats.latest:
            threat.next_bullet = 0
        return
    for threat in memory.threats.latest:
        if threat.live and threat.time == situation.wave.time:
            threat.live = False
            danger.review(battle.beliefs, settings, threat, factor, factor, True)
        threat.next_guess = min(threat.next_guess, views.HITS)


def _wave_passed(settings: Settings, memory: Memory, battle: Battle, shooter: int, situation: Situation) -> None:
    study, factor, time = battle.studies[shooter], (situation.low + situation.high) / 2.0, situation.wave.time
    for base in range(views.HITS if situation.real else views.SHOT_VISITS):
        if settings.cases:
            views.remember(study, settings, situation, factor, base)
    if not situation.real:
        return
    study.shots += 1
    study.hits *= KEEP
    study.chance_hits = KEEP * study.chance_hits + min((situation.high - situation.low) / 2.0, 1.0)
    if shooter == OURS:
        for aim in memory.aims:
            if aim.time == time:
                battle.foresight += gun.review(battle.gun, settings, aim, factor)
        return
    for threat in memory.threats.latest:
        if threat.live and threat.time == time:
            danger.review(battle.beliefs, settings, threat, situation.low, situation.high, False)


def weigh_threats(robot: Robot, settings: Settings, memory: Memory, battle: Battle, flat: bool) -> None:
    """Drop the threats that have passed, and if there is news, work out the danger of the others afresh."""
    for threat in memory.threats.latest:
        situation = situation_at(memory.watches[THEIRS], threat.time)
        threat.live = threat.live and situations.is_open(memory.watches[THEIRS], threat.time)
        if threat.live and memory.news:
            danger.guess(robot, battle.studies[THEIRS], settings, situation, memory.trails.own, threat)
            danger.cast_shadows(settings, memory.bullets, situation.wave, threat)
            danger.mix(battle.beliefs, threat, settings.flattening * flat)
