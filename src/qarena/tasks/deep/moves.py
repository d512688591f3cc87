"""The moves. Each drives for part of the time until the nearest wave arrives, brakes, and then has a sequel."""

import math
from typing import NamedTuple

from qarena import Record, copy, duel, tanks
from qarena.duel import GUESSES, Leg, Path
from qarena.tanks import Motion, Robot

from .questions import Offer, Option


class Start(NamedTuple):
    name: str
    side: float
    share: float  # of the time for which it drives
    outward: float


WAYS = {"clockwise": 1.0, "anticlockwise": -1.0}
STRIDES = {"25": (0.25, 0.0), "50": (0.5, 0.0), "75": (0.75, 0.0), "100": (1.0, 0.0)}
STRIDES |= {"out-50": (0.5, 0.8), "out-100": (1.0, 0.8), "away-100": (1.0, 2.0)}
STARTS = (
    Start("stop", 0.0, 0.0, 0.0),
    *(Start(f"{way}-{stride}", WAYS[way], *STRIDES[stride]) for way in WAYS for stride in STRIDES),
)
SEQUELS = {"stop": 0.0, **WAYS}
SEQUEL_SIDES = tuple(SEQUELS.values())
NAMES = [f"{start.name} then {sequel}" for start in STARTS for sequel in SEQUELS]
LEG_TURNS = 12
"""How long each half of a move lasts when no wave is coming."""
LONGEST_START = 60.0


class Drive(Record):
    """The move in force, and room to imagine the others."""

    move: int
    began: int
    turns: int  # from then until its sequel
    leg: Leg
    ahead: Motion  # where the tank will be in the next turn
    start: Path
    whole: Path


def plan(robot: Robot, waves: duel.Waves, drive: Drive) -> None:
    """Fix the time and the centre from which all moves are measured."""
    impact = duel.turns_to_impact(robot, waves, 0)
    drive.began, drive.turns = robot.time, round(min(impact, LONGEST_START)) if waves.coming else LEG_TURNS
    drive.leg.x, drive.leg.y = robot.enemy.x, robot.enemy.y


def _braking_time(drive: Drive, start: Start) -> int:
    return drive.began + round(start.share * drive.turns)


def follow(robot: Robot, drive: Drive) -> None:
    """Order this turn's part of the move."""
    start, leg = STARTS[drive.move // len(SEQUELS)], drive.leg
    leg.side, leg.outward = start.side if robot.time < _braking_time(drive, start) else 0.0, start.outward
    if robot.time >= drive.began + drive.turns:
        leg.side = SEQUEL_SIDES[drive.move % len(SEQUELS)]
    duel.drive(robot, leg, drive.ahead)


def describe(robot: Robot, waves: duel.Waves, beliefs: duel.Beliefs, drive: Drive, offer: Offer) -> None:
    """Imagine every move, and note what it would meet."""
    leg = drive.leg
    for number in range(len(STARTS)):
        start = STARTS[number]
        duel.begin_path(robot, waves, drive.start)
        leg.outward = start.outward
        for side, until in ((start.side, _braking_time(drive, start)), (0.0, drive.began + drive.turns)):
            leg.side = side
            duel.extend_path(robot, waves, drive.start, leg, until, 0)
        for sequel in range(len(SEQUELS)):
            option, leg.side = offer.options[number * len(SEQUELS) + sequel], SEQUEL_SIDES[sequel]
            copy(drive.whole, drive.start)
            duel.extend_path(robot, waves, drive.whole, leg, drive.began + drive.turns + LEG_TURNS, duel.COMING)
            _note_waves(waves, beliefs, drive.whole, option)
            _note_place(robot, drive, option)


def _note_waves(waves: duel.Waves, beliefs: duel.Beliefs, path: Path, option: Option) -> None:
    """For each wave and guess: the damage to expect if it is right, and the same scaled by how often it has been."""
    for number in range(duel.COMING):
        threat = waves.threats[waves.nearest[number]]
        stake = tanks.bullet_damage(duel.situation_of(waves, threat).wave.power) / 10.0
        for guess in range(GUESSES):
            damage = 0.0
            if number < waves.coming:
                damage = stake * duel.exposure(threat, threat.guesses[guess], path.lows[number], path.highs[number])
            option.senses[2 * number * GUESSES + guess] = 0.5 * damage
            option.senses[(2 * number + 1) * GUESSES + guess] = 5.0 * damage * duel.trust(beliefs, guess)


def _note_place(robot: Robot, drive: Drive, option: Option) -> None:
    enemy, path, middle, end = robot.enemy, drive.whole, drive.start.motion, drive.whole.motion
    nearness = 50.0 / max(path.closest, 50.0)
    wall = min(end.x, robot.field_width - end.x, end.y, robot.field_height - end.y)
    senses = (
        1.0,
        nearness,
        nearness**2,
        (math.hypot(middle.x - enemy.x, middle.y - enemy.y) - enemy.distance) / 400.0,
        (math.hypot(end.x - enemy.x, end.y - enemy.y) - enemy.distance) / 400.0,
        10.0 / (wall + 30.0),
        0.5 if path.crashed else 0.0,
        abs(middle.velocity) / 80.0,
    )
    for number in range(len(senses)):
        option.senses[2 * duel.COMING * GUESSES + number] = senses[number]
