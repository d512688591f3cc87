"""The enemy's bullets in flight. Each has several guesses at where it lies, which gain trust as they prove right.

The guesses are the views of the enemy's shots, three simple guns, and anywhere at all.
"""

import math
from typing import Annotated

from qarena import Record, clamp, clear, fail, relative_angle, tanks
from qarena.duel import profiles, studies
from qarena.duel.profiles import BINS, Profile
from qarena.duel.settings import Settings
from qarena.duel.situations import Situation
from qarena.duel.studies import VIEW_NAMES, VIEWS, VISIT_VIEWS, Study
from qarena.tanks import Robot, Trail, Wave

GUESS_NAMES = (*VIEW_NAMES, "head_on", "linear", "circular", "anywhere")
GUESSES = len(GUESS_NAMES)
HEAD_ON, LINEAR, CIRCULAR, ANYWHERE = range(VIEWS, GUESSES)
FIRST_TRUST = (0.06, 0.02, 0.02, 0.1, 0.12, 0.12, 0.1, 0.25, 0.08, 0.08, 0.05)
PRIOR_BULLETS = 4.0  # the first trust counts as much as so many bullets
LEAST_TRUST = 0.002
SIMPLE_BLUR = 0.03
BULLETS = 8
NEVER = 1_000_000_000


class Beliefs(Record):
    """These are the beliefs about the enemy's gun. Read them with `trust`."""

    bullets_seen: int
    trust: Annotated[list[float], GUESSES]  # learned in this battle, on top of FIRST_TRUST
    likelihoods: Annotated[list[float], GUESSES]


class Bullet(Record):
    """This is one of the tank's own bullets."""

    path: Wave
    last_turn: int  # NEVER until it hits something


class Bullets(Record):
    fired: int
    latest: Annotated[list[Bullet], BULLETS]


class Threat(Record):
    """A threat is an enemy's bullet in flight."""

    live: bool
    time: int  # of its wave
    next_guess: int  # the guesses from this one on are out of date
    next_bullet: int  # the bullets from this one on have yet to cast their shadows. With 0, all start afresh
    guesses: Annotated[list[Profile], GUESSES]
    lit: Profile  # the chance that none of the tank's own bullets stops it


def guess(robot: Robot, study: Study, settings: Settings, situation: Situation, trail: Trail, threat: Threat) -> None:
    """Bring a threat's guesses up to date."""
    for number in range(threat.next_guess, GUESSES):
        profile = threat.guesses[number]
        if number < VIEWS:
            studies.recall(study, settings, situation, number, profile)
        else:
            clear(profile)
            if number != ANYWHERE:
                factor = 0.0 if number == HEAD_ON else simple_aim(robot, situation.wave, trail, number == CIRCULAR)
                profile.bins[profiles.bin_of(factor)] = 1.0
        profiles.blur(profile, settings.danger_blur if number < VIEWS else SIMPLE_BLUR)
        if number < VISIT_VIEWS:
            _sharpen(profile)
    threat.next_guess = GUESSES


def simple_aim(robot: Robot, wave: Wave, trail: Trail, turning: bool) -> float:
    """Return the guess factor at which a wave meets a tank that drives straight on, or that keeps `turning`."""
    target, before = tanks.sighting(trail, wave.time - 1), tanks.sighting(trail, wave.time - 2)
    turn_rate = relative_angle(target.heading - before.heading) if turning else 0.0
    x, y, heading, time = target.x, target.y, target.heading, wave.time
    while tanks.radius(wave, time + 1) ** 2 < (x - wave.x) ** 2 + (y - wave.y) ** 2:
        heading, time = heading + turn_rate, time + 1
        x = clamp(x + target.velocity * math.sin(heading), tanks.HALF_SIZE, robot.field_width - tanks.HALF_SIZE)
        y = clamp(y + target.velocity * math.cos(heading), tanks.HALF_SIZE, robot.field_height - tanks.HALF_SIZE)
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
    """Dim the parts of a threat's wave that the tank's own new bullets would stop."""
    step = profiles.BIN_WIDTH * wave.escape
    first, cosine, sine = tanks.direction_of(wave, profiles.factor_of(0)), math.cos(step), math.sin(step)
    if threat.next_bullet == 0:
        for index in range(BINS):
            threat.lit.bins[index] = 1.0
    for number in range(max(threat.next_bullet, bullets.fired - BULLETS), bullets.fired):
        bullet, east, north = bullets.latest[number % BULLETS], math.sin(first), math.cos(first)
        path = bullet.path
        to_go = math.hypot(path.x - wave.x, path.y - wave.y) - tanks.radius(path, wave.time)
        if settings.shadows and bullet.last_turn > wave.time and to_go > 0.0:
            for index in range(BINS):
                threat.lit.bins[index] *= 1.0 - tanks.shadow(wave, east, north, path, bullet.last_turn)
                east, north = tanks.turned(east, north, cosine, sine)
    threat.next_bullet = bullets.fired


def exposure(threat: Threat, guessed: Profile, low: float, high: float) -> float:
    """Return the chance, by one of a threat's guesses, that it arrives between two guess factors despite shadows."""
    start, end, total = profiles.place_of(low), profiles.place_of(high), 0.0
    for index in range(int(start), int(end) + 1):
        total += profiles.overlap(index, start, end) * guessed.bins[index] * threat.lit.bins[index]
    return total


def trust(beliefs: Beliefs, number: int) -> float:
    """Return the share of the enemy's bullets that one of the guesses seems to explain."""
    if not 0 <= number < GUESSES:
        fail("There is no guess {}. The last is {}.", number, GUESSES - 1)
    return FIRST_TRUST[number] + beliefs.trust[number]


def review(beliefs: Beliefs, settings: Settings, threat: Threat, low: float, high: float, seen: bool) -> None:
    """Shift trust to the guesses that best explain a bullet's end, by a step of expectation-maximisation.

    If `seen`, it lay between the guess factors `low` and `high`. If not, it lay neither there nor in a shadow.
    """
    first, last, whole = profiles.bin_of(low), profiles.bin_of(high), 0.0
    if seen:
        beliefs.bullets_seen += 1
    rate = max(settings.danger_rate, 1.0 / (beliefs.bullets_seen + PRIOR_BULLETS))
    for number in range(GUESSES):
        beliefs.likelihoods[number] = _likelihood(threat, number, first, last, seen)
        whole += trust(beliefs, number) * beliefs.likelihoods[number]
    if whole <= 0.0:
        return
    for number in range(GUESSES):
        share = trust(beliefs, number)
        share += rate * share * (beliefs.likelihoods[number] / whole - 1.0)
        beliefs.trust[number] = max(share, LEAST_TRUST) - FIRST_TRUST[number]


def _likelihood(threat: Threat, number: int, first: int, last: int, seen: bool) -> float:
    chance = 0.0
    for index in range(BINS):
        if (first <= index <= last) == seen:
            chance += threat.guesses[number].bins[index] * (1.0 if seen else threat.lit.bins[index])
    return chance
