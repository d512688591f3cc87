"""Where on its wave an enemy's bullet is likely to be: the threat's guesses, mixed by how far each is trusted."""

import math

from qarena import Record, clear, duel, tanks
from qarena.duel import BINS, Beliefs, Profile, Threat
from qarena.tanks import Wave


class Danger(Record):
    """Of one threat."""

    low: float  # from here to `high` are the guess factors that would hit the planned path
    high: float
    sums: Profile  # running sums of the chance that it arrives


def harm(power: float) -> float:
    """Return how far a hit shifts the lead in energy."""
    return tanks.bullet_damage(power) + tanks.bullet_refund(power)


def mix(beliefs: Beliefs, threat: Threat, danger: Danger) -> None:
    """Work out the sums from a threat's guesses and shadows."""
    sums, total = danger.sums, 0.0
    clear(sums)
    for number in range(duel.GUESSES):
        trust, guessed = duel.trust(beliefs, number), threat.guesses[number]
        for index in range(BINS):
            sums.bins[index] += trust * guessed.bins[index]
    for index in range(BINS):
        total += sums.bins[index] * threat.lit.bins[index]
        sums.bins[index] = total


def chance_below(danger: Danger, factor: float) -> float:
    """Return the chance that the bullet arrives below a guess factor."""
    place = duel.place_of(factor)
    index = int(place)
    before = danger.sums.bins[index - 1] if index > 0 else 0.0
    return before + (place - index) * (danger.sums.bins[index] - before)


def cover(wave: Wave, danger: Danger, path: Wave) -> float:
    """Return how much less likely the threat would be to hit the planned path, given one more bullet."""
    saved, first, step = 0.0, max(duel.bin_of(danger.low), 1), duel.BIN_WIDTH * wave.escape
    direction, cosine, sine = tanks.direction_of(wave, duel.factor_of(first)), math.cos(step), math.sin(step)
    east, north, sums = math.sin(direction), math.cos(direction), danger.sums
    for index in range(first, duel.bin_of(danger.high) + 1):
        saved += (sums.bins[index] - sums.bins[index - 1]) * tanks.shadow(wave, east, north, path, duel.NEVER)
        east, north = tanks.turned(east, north, cosine, sine)
    return saved
