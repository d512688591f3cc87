"""What a shooter sees as it aims, and where the target then turns out to be. It is the same for both tanks."""

import math
from typing import Annotated

from qarena import Record, clamp, tanks
from qarena.tanks import Motion, Robot, Trail, Wave

FEATURES = 11
FLIGHT, SIDEWAYS, CLOSING, ACCELERATION, ROOM_AHEAD, ROOM_BEHIND = range(6)
SINCE_REVERSAL, SINCE_BRAKING, TRAVEL, OFF_BEAT, AGE = range(6, FEATURES)
TRAVEL_TURNS = 16
LEAST_ROOM = 0.2
GRAIN = 1024.0
"""Features are rounded, so that ties between cases fall the same way in Java, whose sines differ in the last bit."""
WATCHED_TURNS = 128
SAMPLING = 4
"""Turns from one wave without a bullet to the next. Closer ones would say nearly the same."""


class Situation(Record):
    """One turn's wave. Most carry no bullet, but each shows how the target moves."""

    wave: Wave
    features: Annotated[list[float], FEATURES]  # each from about 0 to 1, but for the age
    real: bool  # it carries a bullet
    open: bool  # it has yet to pass the target
    low: float  # from here to `high` are the guess factors that would have hit so far
    high: float


class Watch(Record):
    """One tank's waves of this round."""

    oldest: int  # no wave before this turn is open
    last_shot: int
    situations: Annotated[list[Situation], WATCHED_TURNS]
    imagined: Motion


def situation_at(watch: Watch, time: int) -> Situation:
    return watch.situations[time % WATCHED_TURNS]


def is_open(watch: Watch, time: int) -> bool:
    """Whether the wave of this turn is still on its way."""
    return situation_at(watch, time).open and situation_at(watch, time).wave.time == time


def describe(robot: Robot, watch: Watch, situation: Situation, trail: Trail, shots: int) -> None:
    """Fill in a situation whose wave has been launched at the tank that left `trail`."""
    wave, features, aimed = situation.wave, situation.features, situation.wave.time - 1
    target, earlier = tanks.sighting(trail, aimed), tanks.sighting(trail, aimed - TRAVEL_TURNS)
    flight = max(math.sqrt((target.x - wave.x) ** 2 + (target.y - wave.y) ** 2) / wave.speed, 1.0)
    speeding_up = abs(target.velocity) - abs(tanks.sighting(trail, aimed - 1).velocity)
    travel = target.side * ((target.x - earlier.x) * wave.north - (target.y - earlier.y) * wave.east)
    reload, since_shot = tanks.gun_heat(wave.power) / robot.cooling_rate, wave.time - watch.last_shot

    features[FLIGHT] = flight / 60.0
    features[SIDEWAYS] = abs(target.velocity * math.sin(target.heading - wave.direction)) / 8.0
    features[CLOSING] = 0.5 - target.velocity * math.cos(target.heading - wave.direction) / 16.0
    features[ACCELERATION] = 0.5 + clamp(speeding_up, -1.0, 1.0) / 2.0
    for way in range(2):
        sign = 1.0 - 2.0 * way
        tanks.set_motion(watch.imagined, target.x, target.y, target.heading, target.velocity)
        furthest = sign * tanks.furthest_factor(robot, wave, watch.imagined, aimed, sign)
        features[ROOM_AHEAD + way] = max(furthest, LEAST_ROOM)
    features[SINCE_REVERSAL] = 1.0 / (1.0 + 2.0 * (aimed - target.reversed_at) / flight)
    features[SINCE_BRAKING] = 1.0 / (1.0 + 2.0 * (aimed - target.braked_at) / flight)
    features[TRAVEL] = 0.5 + travel / (16.0 * TRAVEL_TURNS)
    features[OFF_BEAT] = 2.0 * clamp(min(since_shot, reload - since_shot) / reload, 0.0, 0.5)
    features[AGE] = shots / 100.0
    for feature in range(FEATURES):
        features[feature] = math.floor(features[feature] * GRAIN + 0.4) / GRAIN
    situation.real, situation.open, situation.low, situation.high = False, True, math.inf, -math.inf


def mark_real(watch: Watch, situation: Situation) -> None:
    situation.real, situation.features[OFF_BEAT], watch.last_shot = True, 0.0, situation.wave.time


def follow(situation: Situation, x: float, y: float, time: int) -> bool:
    """Note where the target is in this turn. True if the wave has now crossed it, from front to back."""
    low, high = tanks.crossing(situation.wave, x, y, time)
    situation.low, situation.high = min(situation.low, low), max(situation.high, high)
    situation.open = not tanks.has_passed(situation.wave, x, y, time + 1)
    return not situation.open and situation.low <= situation.high


def room_towards(situation: Situation, factor: float) -> float:
    """How far the target could have got on the side of this guess factor."""
    return situation.features[ROOM_AHEAD if factor > 0.0 else ROOM_BEHIND]
