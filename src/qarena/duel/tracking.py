"""Each turn's bookkeeping: start the enemy's waves, follow all waves, and turn what they show into cases."""

from typing import Annotated

from qarena import Record, tanks
from qarena.duel import situations, studies, threats
from qarena.duel.settings import Settings
from qarena.duel.situations import SAMPLING, WATCHED_TURNS, Situation, Watch, situation_at
from qarena.duel.studies import Study
from qarena.duel.threats import Beliefs, Bullets, Threat
from qarena.tanks import Robot, Shot, Trails

OURS = 0
"""The number of the watch and the study that are about its own shots."""
THEIRS = 1
"""The number of those about the enemy's shots."""
THREATS = 8
COMING = 2
KEEP = 0.998
"""The share of a count of hits that is left after each shot, since both tanks go on learning."""


class Waves(Record):
    """This holds both tanks' waves of this round. Keep it in a task's `Memory`, and fill it with `watch`."""

    trails: Trails
    watches: Annotated[list[Watch], 2]
    bullets: Bullets  # its own
    aimed_for: int = -1  # the turn in which its next shot may leave
    enemy_power: float = 2.0  # of the enemy's last shot
    launched: int  # shots of the enemy's
    threats: Annotated[list[Threat], THREATS]  # the latest of those, in a ring
    coming: int  # how many of `nearest` are in use
    nearest: Annotated[list[int], COMING]  # the places in `threats` of the oldest that are still in flight
    news: bool  # the threats' guesses or shadows are out of date


class Cases(Record):
    """This holds all that a battle has shown of both tanks. Keep it in a task's `Battle`."""

    studies: Annotated[list[Study], 2]
    beliefs: Beliefs


def watch(robot: Robot, settings: Settings, waves: Waves, cases: Cases) -> None:
    """Take in a turn. Call this first in every turn in which `robot.enemy.known` is true."""
    tanks.keep_trails(robot, waves.trails)
    _watch_enemy_gun(robot, waves, cases)
    _follow_waves(robot, settings, waves, cases)
    waves.coming = 0
    for number in range(waves.launched - THREATS, waves.launched):
        threat = waves.threats[number % THREATS]
        threat.live = threat.live and situations.is_open(waves.watches[THEIRS], threat.time)
        if threat.live and waves.coming < COMING:
            waves.nearest[waves.coming] = number % THREATS
            waves.coming += 1


def weigh_threats(robot: Robot, settings: Settings, waves: Waves, cases: Cases) -> bool:
    """Bring the guesses and the shadows of all threats up to date, and return whether there was any news."""
    if not waves.news:
        return False
    for threat in waves.threats:
        if threat.live:
            situation = situation_of(waves, threat)
            threats.guess(robot, cases.studies[THEIRS], settings, situation, waves.trails.own, threat)
            threats.cast_shadows(settings, waves.bullets, situation.wave, threat)
    waves.news = False
    return True


def situation_of(waves: Waves, threat: Threat) -> Situation:
    """Return the situation in which the enemy fired a threat, which has its wave."""
    return situation_at(waves.watches[THEIRS], threat.time)


def _watch_enemy_gun(robot: Robot, waves: Waves, cases: Cases) -> None:
    """Start the wave that the enemy fired a turn ago, or might have."""
    theirs, fired = waves.watches[THEIRS], robot.enemy.fired
    if fired == 0.0 and robot.time % SAMPLING != 0:
        return
    situation = situation_at(theirs, robot.time - 1)
    waves.enemy_power = fired or waves.enemy_power
    tanks.launch_enemy_wave(robot, waves.trails, situation.wave, waves.enemy_power)
    situations.describe(robot, theirs, situation, waves.trails.own, cases.studies[THEIRS].shots)
    if fired > 0.0:
        situations.mark_real(theirs, situation)
        threat = waves.threats[waves.launched % THREATS]
        threat.live, threat.time = True, situation.wave.time
        threat.next_guess = threat.next_bullet = 0
        waves.launched += 1
        waves.news = True


def _follow_waves(robot: Robot, settings: Settings, waves: Waves, cases: Cases) -> None:
    """Learn from the bullets that have shown themselves in this turn, and from the waves that have passed."""
    for shooter in range(2):
        watched = waves.watches[shooter]
        x, y = (robot.enemy.x, robot.enemy.y) if shooter == OURS else (robot.x, robot.y)
        for index in range(robot.event_count):
            event = robot.events[index]
            bullet = tanks.own_bullet(event) if shooter == OURS else tanks.enemy_bullet(event)
            time = _shot_time(watched, bullet, robot.time) if bullet.power > 0.0 else 0
            if time > 0:
                _bullet_seen(robot, settings, waves, cases, shooter, situation_at(watched, time), bullet)
        if (robot.hit if shooter == OURS else robot.hit_by) > 0.0:
            cases.studies[shooter].hits += 1.0
        watched.oldest = max(watched.oldest, robot.time + 2 - WATCHED_TURNS)
        for time in range(watched.oldest, robot.time):
            situation = situation_at(watched, time)
            if situation.open and situations.follow(situation, x, y, robot.time):
                _wave_passed(settings, waves, cases, shooter, situation)
            if time == watched.oldest and not situation.open:
                watched.oldest += 1


def _shot_time(watched: Watch, bullet: Shot, now: int) -> int:
    """Return when a bullet was fired, or 0 if that went unnoticed."""
    for time in range(watched.oldest, now):
        situation = situation_at(watched, time)
        if situation.real and situation.wave.time == time and tanks.is_on_wave(situation.wave, bullet, now):
            return time
    return 0


def _bullet_seen(
    robot: Robot, settings: Settings, waves: Waves, cases: Cases, shooter: int, situation: Situation, bullet: Shot
) -> None:
    factor = tanks.factor_of(situation.wave, bullet.heading)
    if settings.cases:
        studies.remember(cases.studies[shooter], settings, situation, factor, studies.HITS)
    waves.news = True
    if shooter == OURS:
        for own in waves.bullets.latest:
            if own.path.time == situation.wave.time:
                own.last_turn = robot.time
        for threat in waves.threats:
            threat.next_bullet = 0
        return
    for threat in waves.threats:
        if threat.live and threat.time == situation.wave.time:
            threat.live = False
            threats.review(cases.beliefs, settings, threat, factor, factor, True)
        threat.next_guess = min(threat.next_guess, studies.VISIT_VIEWS)


def _wave_passed(settings: Settings, waves: Waves, cases: Cases, shooter: int, situation: Situation) -> None:
    study, factor = cases.studies[shooter], situations.visited_factor(situation)
    if settings.cases:
        for base in range(studies.VISIT_VIEWS):
            if situation.real or base != studies.SHOT_VISITS:
                studies.remember(study, settings, situation, factor, base)
    if not situation.real:
        return
    study.shots += 1
    study.hits *= KEEP
    study.chance_hits = KEEP * study.chance_hits + min((situation.high - situation.low) / 2.0, 1.0)
    for threat in waves.threats:
        if shooter == THEIRS and threat.live and threat.time == situation.wave.time:
            threats.review(cases.beliefs, settings, threat, situation.low, situation.high, False)
