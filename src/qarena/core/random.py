"""SplitMix64 random numbers. The state lives in a record, so results never depend on threads or chunks."""

import math

from qarena.core.primitives import add64, expect, mul64, shr64
from qarena.core.records import Record

# The constants of Steele, Lea and Flood's generator, as signed 64-bit numbers.
GOLDEN_GAMMA = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIXER = 0x94D049BB133111EB - 2**64
MAX_COUNT = 2**31


class Rng(Record):
    """This is a stream of random numbers. A task's function gets its robot's stream as the parameter `rng`."""

    state: int


def mix(bits: int) -> int:
    """Scramble 64 bits, so that neighbouring inputs give unrelated outputs."""
    bits = mul64(bits ^ shr64(bits, 30), FIRST_MIXER)
    bits = mul64(bits ^ shr64(bits, 27), SECOND_MIXER)
    return bits ^ shr64(bits, 31)


def derive(seed: int, stream: int) -> int:
    """The seed of an independent stream, numbered within `seed`."""
    return mix(add64(mix(add64(seed, GOLDEN_GAMMA)), stream))


def next_bits(rng: Rng) -> int:
    rng.state = add64(rng.state, GOLDEN_GAMMA)
    return mix(rng.state)


def uniform(rng: Rng) -> float:
    """Draw a random number that is at least 0 and less than 1."""
    return shr64(next_bits(rng), 11) * (1.0 / 9007199254740992.0)


def below(rng: Rng, count: int) -> int:
    """Draw a random whole number from 0 to `count` - 1. The count may be up to 2**31."""
    expect(1 <= count <= MAX_COUNT, "below() needs a count from 1 to 2**31, not {}", count)
    return shr64(shr64(next_bits(rng), 32) * count, 32)


def normal(rng: Rng) -> float:
    """Draw a random number from the normal distribution with mean 0 and standard deviation 1."""
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(rng)))
    return radius * math.cos(math.tau * uniform(rng))
