"""The aims. Each is a guess factor, and is described by how much each view of the cases expects the enemy there."""

import math
from typing import Annotated

from qarena import Record, clamp, duel
from qarena.duel import GUESSES, VIEWS, Profile, Situation
from qarena.tanks import Robot, Trail

from .questions import AIM, OPTIONS, Offer, Shot

STEP = 0.05
MIDDLE = OPTIONS[AIM] // 2
FACTORS = tuple(STEP * (number - MIDDLE) for number in range(OPTIONS[AIM]))
NAMES = [f"aim {factor:+.2f}" for factor in FACTORS]
HEAD_ON, LINEAR, CIRCULAR, ANYWHERE = range(VIEWS, GUESSES)
BLUR = 0.4
"""How far a case is spread, in half widths of the enemy."""
ZONES, ZONE_WIDTH = 9, 0.25
"""The enemy's reach is cut into zones, so that it can learn where tanks tend to go even before it has cases."""
DOUBT = 0.03
LEAST_RATE = 0.02


class Credits(Record):
    """For each guess, a running mean of the logarithm of how much better than chance it has foreseen the enemy."""

    shots: int
    means: Annotated[list[float], ANYWHERE]


def describe(
    robot: Robot,
    settings: duel.Settings,
    study: duel.Study,
    situation: Situation,
    trail: Trail,
    room: Profile,
    offer: Offer,
) -> None:
    """Note for every aim the chance that it hits, by each guess at where the enemy will go."""
    half = min(duel.half_width(situation.wave, robot.enemy.distance), 1.0)
    for view in range(VIEWS):
        duel.recall(study, settings, situation, view, room)
        duel.blur(room, BLUR * half)
        for number in range(len(FACTORS)):
            offer.options[number].senses[view] = duel.mass(room, FACTORS[number] - half, FACTORS[number] + half)
    linear = duel.simple_aim(robot, situation.wave, trail, False)
    circular = duel.simple_aim(robot, situation.wave, trail, True)
    for number in range(len(FACTORS)):
        senses, factor = offer.options[number].senses, FACTORS[number]
        for guess, place in ((HEAD_ON, 0.0), (LINEAR, linear), (CIRCULAR, circular)):
            senses[guess] = 0.5 * max(1.0 - abs(factor - place) / (half + STEP), 0.0)
        senses[ANYWHERE], reach = half, duel.room_towards(situation, factor)
        for zone in range(ZONES):
            inside = max(1.0 - abs(factor / (reach * ZONE_WIDTH) + ZONES // 2 - zone), 0.0)
            senses[GUESSES + zone] = inside * min(2.0 * half / reach, 1.0)


def judge(shot: Shot, situation: Situation, credits: Credits) -> None:
    """Note which aims would have hit, now that the shot's wave has crossed the enemy."""
    shot.ended = True
    for number in range(len(FACTORS)):
        shot.hits[number] = 1.0 if situation.low <= FACTORS[number] <= situation.high else 0.0
    best = shot.offer.options[MIDDLE + round(clamp(duel.visited_factor(situation) / STEP, -MIDDLE, MIDDLE))]
    credits.shots += 1
    rate = max(1.0 / (credits.shots + 4), LEAST_RATE)
    for guess in range(ANYWHERE):
        credit = math.log((best.senses[guess] + DOUBT) / (best.senses[ANYWHERE] + DOUBT))
        credits.means[guess] += rate * (credit - credits.means[guess])
