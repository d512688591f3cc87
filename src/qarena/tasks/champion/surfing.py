"""Wave surfing as a search over paths. It keeps trying small changes to its plan, and keeps those that help."""

import math
from typing import Annotated

from qarena import Record, Rng, below, clamp, copy, duel, tanks, uniform
from qarena.duel import Leg, Waves
from qarena.tanks import Motion, Robot, Wave

from .danger import Danger, chance_below, harm
from .settings import Settings

PLAN_TURNS = 96
CROWDING_TURNS = 24
CROWDED, TOUCHING = 300.0, 30.0  # pixels from the enemy
FULL_STAKE = 16.0  # the harm of a bullet of power 2
CHASE_SMOOTHING = 0.1
THINKING_TURNS = 5
WORTHWHILE = 1e-6
"""Smaller gains are rounding, which differs between Python and Java."""
STOP, ROUND, AWAY = range(3)
"""A move is one of these, negative for anticlockwise."""
AWAY_SLOPE = 1.0
CRASH = 1000.0
"""The cost of driving into a wall is above that of any path that does not."""
CHASED = 220.0
"""Within this distance it circles the enemy itself, and not the place that a wave came from."""


class Change(Record):
    """To a plan: `first` from `start` to `middle`, then `second` up to `end`."""

    start: int
    middle: int
    end: int
    first: int
    second: int


class Crossing(Record):
    """Of a wave by an imagined path."""

    threat: int
    wave: Wave
    stake: float  # what a hit counts for
    touched_low: float  # from here to `touched_high` are the guess factors that the tank has already met
    touched_high: float
    low: float  # the same, on the path
    high: float


class Surf(Record):
    moves: Annotated[list[int], PLAN_TURNS]  # the plan, in a ring by turn
    chase: float  # how fast the enemy has lately been closing in
    turns: int  # that the last path took
    waves: int
    crossings: Annotated[list[Crossing], duel.COMING]
    dangers: Annotated[list[Danger], duel.THREATS]  # for each of the threats
    leg: Leg
    change: Change
    imagined: Motion


def surf_waves(robot: Robot, settings: Settings, surf: Surf, waves: Waves, rng: Rng, news: bool) -> None:
    """Improve the plan, every few turns and whenever there is `news`, and order its first move."""
    now, motion = robot.time, surf.imagined
    surf.moves[(now - 1) % PLAN_TURNS] = surf.moves[(now - 2) % PLAN_TURNS]  # the far end goes on as it was
    surf.chase += CHASE_SMOOTHING * (tanks.enemy_closing(robot) - surf.chase)
    _pick_waves(settings, surf, waves)
    if news or now % THINKING_TURNS == 0 or robot.enemy.distance < CHASED:
        _improve(robot, settings, surf, rng)

    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    _set_leg(settings, surf, 0, robot.enemy.x, robot.enemy.y, surf.moves[now % PLAN_TURNS])
    duel.drive(robot, surf.leg, motion)  # the gun aims from where that leaves `motion`


def _pick_waves(settings: Settings, surf: Surf, waves: Waves) -> None:
    surf.waves = waves.coming
    for number in range(surf.waves):
        crossing, situation = surf.crossings[number], duel.situation_of(waves, waves.threats[waves.nearest[number]])
        copy(crossing.wave, situation.wave)
        crossing.threat = waves.nearest[number]
        crossing.touched_low, crossing.touched_high = situation.low, situation.high
        crossing.stake = harm(situation.wave.power) * (settings.later_wave if number > 0 else 1.0)


def _improve(robot: Robot, settings: Settings, surf: Surf, rng: Rng) -> None:
    change, least, turns = surf.change, math.inf, CROWDING_TURNS
    change.start = change.middle = change.end = robot.time  # the first trial is the plan as it stands
    for trial in range(1 + settings.trials * (3 if robot.enemy.fired > 0.0 else 1)):
        cost = _cost(robot, settings, surf, least - WORTHWHILE)
        if cost < least - WORTHWHILE:
            least, turns = cost, surf.turns
            for time in range(change.start, change.end):
                surf.moves[time % PLAN_TURNS] = _move_at(surf, time)
            for number in range(surf.waves):
                crossing = surf.crossings[number]
                surf.dangers[crossing.threat].low, surf.dangers[crossing.threat].high = crossing.low, crossing.high
        _draw_change(change, robot.time, turns, rng, trial)


def _draw_change(change: Change, now: int, turns: int, rng: Rng, trial: int) -> None:
    horizon = now + PLAN_TURNS
    change.start = now if trial % 2 == 0 else now + below(rng, turns)
    change.middle = min(change.start + 1 + int(uniform(rng) ** 2 * turns), horizon)
    change.end = horizon if uniform(rng) < 0.4 else min(change.middle + below(rng, turns // 2 + 1), horizon)
    change.first, change.second = _draw_move(rng), _draw_move(rng)


def _draw_move(rng: Rng) -> int:
    return (STOP, STOP, ROUND, ROUND, ROUND, AWAY, -ROUND, -ROUND, -ROUND, -AWAY)[below(rng, 10)]


def _move_at(surf: Surf, time: int) -> int:
    change = surf.change
    if change.start <= time < change.end:
        return change.first if time < change.middle else change.second
    return surf.moves[time % PLAN_TURNS]


def _cost(robot: Robot, settings: Settings, surf: Surf, limit: float) -> float:
    """Return the damage to expect from following the changed plan. It gives up once that reaches `limit`."""
    motion, enemy_x, enemy_y, chase = surf.imagined, robot.enemy.x, robot.enemy.y, max(surf.chase, 0.0)
    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    for crossing in surf.crossings:
        crossing.low, crossing.high = crossing.touched_low, crossing.touched_high
    cost, passed, turn = 0.0, 0, 0
    crowding = settings.crowding * (CROWDED**2 / CROWDING_TURNS)
    if surf.waves > 0:  # or else keeping away would outweigh dodging a weak bullet
        crowding *= min(surf.crossings[0].stake / FULL_STAKE, 1.0)
    while cost < limit and turn < PLAN_TURNS and (passed < surf.waves or turn < CROWDING_TURNS):
        move = _move_at(surf, robot.time + turn)
        _set_leg(settings, surf, passed, enemy_x, enemy_y, move)
        east, north = duel.course(robot, motion, surf.leg)
        if tanks.advance(robot, motion, east, north, move != STOP):
            cost += CRASH
        turn += 1
        if turn <= CROWDING_TURNS:
            dx, dy = motion.x - enemy_x, motion.y - enemy_y
            nearness = 1.0 / max(math.sqrt(dx * dx + dy * dy), TOUCHING)
            cost += crowding * nearness**2
            enemy_x, enemy_y = enemy_x + dx * nearness * chase, enemy_y + dy * nearness * chase
        for number in range(passed, surf.waves):
            crossing = surf.crossings[number]
            low, high = tanks.crossing(crossing.wave, motion.x, motion.y, robot.time + turn)
            crossing.low, crossing.high = min(crossing.low, low), max(crossing.high, high)
            if number == passed and tanks.has_passed(crossing.wave, motion.x, motion.y, robot.time + turn + 1):
                danger = surf.dangers[crossing.threat]
                chance = chance_below(danger, crossing.high) - chance_below(danger, crossing.low)
                cost, passed = cost + crossing.stake * max(chance, 0.0), passed + 1
    surf.turns = turn
    return cost


def _set_leg(settings: Settings, surf: Surf, passed: int, x: float, y: float, move: int) -> None:
    """Set the leg for a move, with the enemy at (x, y) and so many of the waves passed."""
    motion, leg = surf.imagined, surf.leg
    gap = math.sqrt((motion.x - x) ** 2 + (motion.y - y) ** 2)
    if passed < surf.waves and gap > CHASED:
        x, y = surf.crossings[passed].wave.x, surf.crossings[passed].wave.y
    leg.x, leg.y, leg.probe = x, y, settings.wall_probe
    leg.side = 0.0 if move == STOP else math.copysign(1.0, move)
    leg.outward = settings.retreat * clamp(1.0 - gap / settings.distance, 0.0, 1.0)
    if abs(move) == AWAY:
        leg.outward += AWAY_SLOPE
