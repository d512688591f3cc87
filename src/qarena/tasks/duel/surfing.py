"""Wave surfing as a search over paths. Each turn it tries a few changes to its plan, and keeps those that help."""

import math
from typing import Annotated

from qarena import Record, Rng, below, clamp, tanks, uniform
from qarena.tanks import Motion, Robot
from qarena.tasks.duel import profiles
from qarena.tasks.duel.danger import Threat, harm
from qarena.tasks.duel.settings import Settings
from qarena.tasks.duel.situations import Watch, situation_at

THREATS = 8
SURFED = 2
PLAN_TURNS = 96
CROWDING_TURNS = 24
THINKING_TURNS = 4
WORTHWHILE = 1e-6
"""Smaller gains are rounding, which differs between Python and Java."""
STOP, ROUND, AWAY = range(3)
"""A move is one of these, negative for anticlockwise."""
AWAY_SLOPE = 1.0
CRASH = 3.0
"""The damage that hitting a wall is worth avoiding."""
CHASED = 220.0
"""Within this distance it circles the enemy itself, and not the place that a wave came from."""


class Threats(Record):
    launched: int
    latest: Annotated[list[Threat], THREATS]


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
    weight: float
    low: float
    high: float


class Surf(Record):
    moves: Annotated[list[int], PLAN_TURNS]  # the plan, in a ring by turn
    distance: float  # to keep
    chase: float  # how fast the enemy has lately been closing in
    turns: int  # that the last path took
    waves: int
    crossings: Annotated[list[Crossing], SURFED]
    change: Change
    imagined: Motion


def surf_waves(
    robot: Robot, settings: Settings, surf: Surf, threats: Threats, watch: Watch, rng: Rng, news: bool
) -> None:
    """Improve the plan, for longer if there is `news`, and order its first move."""
    now, change, least, turns = robot.time, surf.change, math.inf, CROWDING_TURNS
    surf.moves[(now - 1) % PLAN_TURNS] = surf.moves[(now - 2) % PLAN_TURNS]
    surf.chase += 0.1 * (tanks.enemy_closing(robot) - surf.chase)
    _pick_waves(settings, surf, threats)
    change.start = change.middle = change.end = now
    thinking = news or now % THINKING_TURNS == 0 or robot.enemy.distance < CHASED
    for trial in range(1 + settings.trials * (1 + news) if thinking else 0):
        cost = _cost(robot, settings, surf, threats, watch, least - WORTHWHILE)
        if cost < least - WORTHWHILE:
            least, turns = cost, surf.turns
            for time in range(change.start, change.end):
                surf.moves[time % PLAN_TURNS] = _move_at(surf, time)
            for number in range(surf.waves):
                crossing = surf.crossings[number]
                threats.latest[crossing.threat].low, threats.latest[crossing.threat].high = crossing.low, crossing.high
        _draw_change(change, now, turns, rng, trial)

    move, motion = surf.moves[now % PLAN_TURNS], surf.imagined
    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    east, north = _course(robot, settings, surf, threats, watch, 0, robot.enemy.x, robot.enemy.y, move)
    tanks.drive_towards(robot, math.atan2(east, north))
    if move == STOP:
        tanks.set_ahead(robot, 0.0)
    tanks.advance(robot, motion, east, north, move != STOP)  # the gun aims from there


def _pick_waves(settings: Settings, surf: Surf, threats: Threats) -> None:
    surf.waves, weight = 0, 1.0
    for number in range(threats.launched - THREATS, threats.launched):
        if threats.latest[number % THREATS].live and surf.waves < SURFED:
            surf.crossings[surf.waves].threat, surf.crossings[surf.waves].weight = number % THREATS, weight
            surf.waves, weight = surf.waves + 1, weight * settings.later_wave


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


def _cost(robot: Robot, settings: Settings, surf: Surf, threats: Threats, watch: Watch, limit: float) -> float:
    """The damage to expect from following the changed plan. It gives up once that reaches `limit`."""
    motion, enemy_x, enemy_y = surf.imagined, robot.enemy.x, robot.enemy.y
    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    for number in range(surf.waves):
        crossing = surf.crossings[number]
        situation = situation_at(watch, threats.latest[crossing.threat].time)
        crossing.low, crossing.high = situation.low, situation.high
    cost, passed, turn = 0.0, 0, 0
    while cost < limit and turn < PLAN_TURNS and (passed < surf.waves or turn < CROWDING_TURNS):
        move = _move_at(surf, robot.time + turn)
        east, north = _course(robot, settings, surf, threats, watch, passed, enemy_x, enemy_y, move)
        cost += CRASH * tanks.advance(robot, motion, east, north, move != STOP)
        turn += 1
        if turn <= CROWDING_TURNS:
            dx, dy = motion.x - enemy_x, motion.y - enemy_y
            gap = max(math.sqrt(dx * dx + dy * dy), 30.0)
            cost += settings.crowding / CROWDING_TURNS * (300.0 / gap) ** 2
            enemy_x, enemy_y = enemy_x + dx / gap * max(surf.chase, 0.0), enemy_y + dy / gap * max(surf.chase, 0.0)
        for number in range(passed, surf.waves):
            crossing = surf.crossings[number]
            threat = threats.latest[crossing.threat]
            wave = situation_at(watch, threat.time).wave
            low, high = tanks.crossing(wave, motion.x, motion.y, robot.time + turn)
            crossing.low, crossing.high = min(crossing.low, low), max(crossing.high, high)
            if number == passed and tanks.has_passed(wave, motion.x, motion.y, robot.time + turn + 1):
                chance = profiles.sum_up_to(threat.sums, crossing.high) - profiles.sum_up_to(threat.sums, crossing.low)
                cost, passed = cost + crossing.weight * harm(wave.power) * max(chance, 0.0), passed + 1
    surf.turns = turn
    return cost


def _course(
    robot: Robot,
    settings: Settings,
    surf: Surf,
    threats: Threats,
    watch: Watch,
    passed: int,
    x: float,
    y: float,
    move: int,
) -> tuple[float, float]:
    """The direction of a move, with the enemy at (x, y) and so many of the waves passed."""
    motion = surf.imagined
    gap = math.sqrt((motion.x - x) ** 2 + (motion.y - y) ** 2)
    if passed < surf.waves and gap > CHASED:
        wave = situation_at(watch, threats.latest[surf.crossings[passed].threat].time).wave
        x, y = wave.x, wave.y
    side, outward = math.copysign(1.0, move), settings.retreat * clamp(1.0 - gap / surf.distance, 0.0, 1.0)
    if move == STOP:
        clockwise = motion.east * (motion.y - y) - motion.north * (motion.x - x)
        side, outward = math.copysign(1.0, clockwise if motion.velocity >= 0.0 else -clockwise), 0.0
    elif abs(move) == AWAY:
        outward += AWAY_SLOPE
    east, north = tanks.orbit_course(motion, x, y, side, outward)
    return tanks.skirt_walls(robot, motion.x, motion.y, east, north, side, settings.wall_probe)
