"""Where on its wave an enemy's bullet is likely to be: a mixture of guesses, trusted as they prove right.

The guesses are the views of the enemy's shots and three simple guns. The views of visits make the movement flat,
and gain weight only once the enemy is seen to aim by them.
"""

import math
from typing import Annotated

from qarena import Record, clamp, clear, relative_angle, tanks
from qarena.tanks import Robot, Trail, Wave

from . import profiles, views
from .profiles import BINS, Profile
from .settings import Settings
from .situations import Situation
from .views import HITS, VIEWS, Study

GUESSES = VIEWS + 4
HEAD_ON, LINEAR, CIRCULAR, ANYWHERE = range(VIEWS, GUESSES)
FIRST_TRUST = (0.06, 0.02, 0.02, 0.1, 0.12, 0.12, 0.1, 0.25, 0.08, 0.08, 0.05)
LEAST_TRUST = 0.002
SIMPLE_BLUR = 0.03
BULLETS = 8
NEVER = 1_000_000_000


class Beliefs(Record):
    """About the enemy's gun."""

    bullets_seen: int
    trust: Annotated[list[float], GUESSES]  # learned in this battle, on top of FIRST_TRUST
    likelihoods: Annotated[list[float], GUESSES]


class Bullet(Record):
    """One of the champion's own."""

    path: Wave
    last_turn: int  # NEVER until it hits something
    chance: float  # of a hit, as it seemed at first


class Bullets(Record):
    fired: int
    latest: Annotated[list[Bullet], BULLETS]


class Threat(Record):
    """An enemy's bullet in flight."""

    live: bool
    time: int  # of its wave
    low: float  # from here to `high` are the guess factors that would hit the planned path
    high: float
    next_guess: int  # the guesses from this one on are out of date
    next_bullet: int  # the bullets from this one on have yet to cast their shadows. With 0, all start afresh
    guesses: Annotated[list[Profile], GUESSES]
    lit: Profile  # the chance that none of the champion's bullets stops it
    sums: Profile  # running sums of the chance that it arrives


def harm(power: float) -> float:
    """How far a hit shifts the lead in energy."""
    return tanks.bullet_damage(power) + tanks.bullet_refund(power)


def guess(robot: Robot, study: Study, settings: Settings, situation: Situation, trail: Trail, threat: Threat) -> None:
    """Bring a threat's guesses up to date."""
    for number in range(threat.next_guess, GUESSES):
        profile = threat.guesses[number]
        if number < VIEWS:
            views.recall(study, settings, situation, number, profile)
        else:
            clear(profile)
            if number != ANYWHERE:
                profile.bins[profiles.bin_of(_simple_aim(robot, situation.wave, trail, number))] = 1.0
        profiles.blur(profile, settings.danger_blur if number < VIEWS else SIMPLE_BLUR)
        if number < HITS:
            _sharpen(profile)
    threat.next_guess = GUESSES


def _simple_aim(robot: Robot, wave: Wave, trail: Trail, gun: int) -> float:
    if gun == HEAD_ON:
        return 0.0
    target, before = tanks.sighting(trail, wave.time - 1), tanks.sighting(trail, wave.time - 2)
    turn_rate = relative_angle(target.heading - before.heading) if gun == CIRCULAR else 0.0
    x, y, heading, time = target.x, target.y, target.heading, wave.time
    while tanks.radius(wave, time + 1) ** 2 < (x - wave.x) ** 2 + (y - wave.y) ** 2:
        heading, time = heading + turn_rate, time + 1
        x = clamp(x + target.velocity * math.sin(heading), 18.0, robot.field_width - 18.0)
        y = clamp(y + target.velocity * math.cos(heading), 18.0, robot.field_height - 18.0)
    return tanks.factor_at(wave, x, y)


def _sharpen(profile: Profile) -> None:
    """A gun fires at the peak of what it has seen, and not in proportion."""
    total = 0.0
    for index in range(BINS):
        profile.bins[index] = profile.bins[index] ** 3
        total += profile.bins[index]
    for index in range(BINS):
        profile.bins[index] /= total


def cast_shadows(settings: Settings, bullets: Bullets, wave: Wave, threat: Threat) -> None:
    step = profiles.BIN_WIDTH * wave.escape
    first, cosine, sine = tanks.direction_of(wave, profiles.factor_of(0)), math.cos(step), math.sin(step)
    for index in range(BINS if threat.next_bullet == 0 else 0):
        threat.lit.bins[index] = 1.0
    for number in range(max(threat.next_bullet, bullets.fired - BULLETS), bullets.fired if settings.shadows else 0):
        bullet, east, north = bullets.latest[number % BULLETS], math.sin(first), math.cos(first)
        path = bullet.path
        to_go = math.hypot(path.x - wave.x, path.y - wave.y) - tanks.radius(path, wave.time)
        for index in range(BINS if bullet.last_turn > wave.time and to_go > 0.0 else 0):
            threat.lit.bins[index] *= 1.0 - tanks.shadow(wave, east, north, path, bullet.last_turn)
            east, north = tanks.turned(east, north, cosine, sine)
    threat.next_bullet = bullets.fired


def cover(wave: Wave, threat: Threat, path: Wave) -> float:
    """How much less likely the threat would be to hit the planned path, given one more bullet."""
    saved, first, step = 0.0, max(profiles.bin_of(threat.low), 1), profiles.BIN_WIDTH * wave.escape
    direction, cosine, sine = tanks.direction_of(wave, profiles.factor_of(first)), math.cos(step), math.sin(step)
    east, north = math.sin(direction), math.cos(direction)
    for index in range(first, profiles.bin_of(threat.high) + 1):
        saved += (threat.sums.bins[index] - threat.sums.bins[index - 1]) * tanks.shadow(wave, east, north, path, NEVER)
        east, north = tanks.turned(east, north, cosine, sine)
    return saved


def mix(beliefs: Beliefs, threat: Threat, flattening: float) -> None:
    """Work out the threat's sums from its guesses and shadows, with so much more trust in each view of visits."""
    sums, total = threat.sums, 0.0
    clear(sums)
    for number in range(GUESSES):
        trust, guessed = _trust(beliefs, number) + flattening * (number < HITS), threat.guesses[number]
        trust /= 1.0 + flattening * HITS
        for index in range(BINS):
            sums.bins[index] += trust * guessed.bins[index]
    for index in range(BINS):
        total += sums.bins[index] * threat.lit.bins[index]
        sums.bins[index] = total


def _trust(beliefs: Beliefs, number: int) -> float:
    return FIRST_TRUST[number] + beliefs.trust[number]


def review(beliefs: Beliefs, settings: Settings, threat: Threat, low: float, high: float, seen: bool) -> None:
    """Shift trust to the guesses that best explain a bullet's end, by a step of expectation-maximisation.

    If `seen`, it lay between the guess factors `low` and `high`. If not, it lay neither there nor in a shadow.
    """
    first, last, whole = profiles.bin_of(low), profiles.bin_of(high), 0.0
    beliefs.bullets_seen += seen
    rate = max(settings.danger_rate, 1.0 / (beliefs.bullets_seen + 4.0))
    for number in range(GUESSES):
        beliefs.likelihoods[number] = _likelihood(threat, number, first, last, seen)
        whole += _trust(beliefs, number) * beliefs.likelihoods[number]
    for number in range(GUESSES if whole > 0.0 else 0):
        trust = _trust(beliefs, number)
        trust += rate * trust * (beliefs.likelihoods[number] / whole - 1.0)
        beliefs.trust[number] = max(trust, LEAST_TRUST) - FIRST_TRUST[number]


def _likelihood(threat: Threat, number: int, first: int, last: int, seen: bool) -> float:
    chance = 0.0
    for index in range(BINS):
        if (first <= index <= last) == seen:
            chance += threat.guesses[number].bins[index] * (1.0 if seen else threat.lit.bins[index])
    return chance
