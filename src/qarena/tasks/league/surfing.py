"""Plain wave surfing: go round whichever way meets the next two waves where bullets have been rarest."""

from typing import Annotated

from qarena import Record, copy, tanks
from qarena.tanks import Motion, Robot, Trails, Wave

from . import tallies
from .tallies import CountedWave, Tallies

WAVES = 8
KEEP = 0.7
HEAD_ON_FEAR = 0.02
WALL_PROBE = 130.0
SECOND_WAVE_WEIGHT = 0.3


class Path(Record):
    """One way round the enemy, as far as it has been imagined."""

    motion: Motion
    side: float
    time: int
    meets: bool  # the wave in hand
    weight: float  # of the next wave that it meets
    danger: float


class Surf(Record):
    launched: int
    waves: Annotated[list[CountedWave], WAVES]
    on: Path
    back: Path


def watch_waves(robot: Robot, trails: Trails, surf: Surf, hits: Tallies) -> None:
    if robot.enemy.fired > 0.0:
        newest = surf.waves[surf.launched % WAVES]
        surf.launched += 1
        tanks.launch_enemy_wave(robot, trails, newest.wave, robot.enemy.fired)
        newest.situation, newest.weight = tallies.situation_of(robot, newest.wave, trails.own, robot.time - 2), 1.0
    for counted in surf.waves:
        if counted.weight == 0.0:
            continue
        for index in range(robot.event_count):
            bullet = tanks.enemy_bullet(robot.events[index])
            if tanks.is_on_wave(counted.wave, bullet, robot.time):
                tallies.count(hits, counted, tanks.factor_of(counted.wave, bullet.heading), KEEP)
        if tanks.has_passed(counted.wave, robot.x, robot.y, robot.time):
            counted.weight = 0.0


def safest_side(robot: Robot, surf: Surf, hits: Tallies, side: float, outward: float) -> float:
    """1 for clockwise or -1. With nothing to dodge it stays `side`."""
    on, back = surf.on, surf.back
    tanks.set_motion(on.motion, robot.x, robot.y, robot.heading, robot.velocity)
    on.time, on.danger, on.weight = robot.time, 0.0, 1.0
    copy(back, on)
    on.side, back.side = side, -side
    for number in range(surf.launched - WAVES, surf.launched):
        counted = surf.waves[number % WAVES]
        if counted.weight > 0.0:
            on.meets, back.meets = _is_short_of(counted.wave, on), _is_short_of(counted.wave, back)
            # Both are driven in one loop, so that the processor works on one while the other waits for a result.
            on_drives, back_drives = on.meets, back.meets
            while on_drives or back_drives:
                on_drives = on_drives and _circle(robot, on, counted.wave, outward)
                back_drives = back_drives and _circle(robot, back, counted.wave, outward)
            _add_danger(on, counted, hits)
            _add_danger(back, counted, hits)
    return -side if back.danger < on.danger else side


def _is_short_of(wave: Wave, path: Path) -> bool:
    dx, dy, radius = path.motion.x - wave.x, path.motion.y - wave.y, tanks.radius(wave, path.time + 1)
    return path.weight >= SECOND_WAVE_WEIGHT and dx * dx + dy * dy > radius * radius


def _circle(robot: Robot, path: Path, wave: Wave, outward: float) -> bool:
    """Drive on for a turn, and return whether the wave is still to come."""
    motion = path.motion
    east, north = tanks.orbit_course(motion, robot.enemy.x, robot.enemy.y, path.side, outward)
    east, north = tanks.skirt_walls(robot, motion.x, motion.y, east, north, path.side, WALL_PROBE)
    tanks.advance(robot, motion, east, north, True)
    path.time += 1
    return _is_short_of(wave, path)


def _add_danger(path: Path, counted: CountedWave, hits: Tallies) -> None:
    if path.meets:
        factor = tanks.factor_at(counted.wave, path.motion.x, path.motion.y)
        feared = HEAD_ON_FEAR / (1.0 + 50.0 * factor**2)
        path.danger += path.weight * (feared + tallies.share(hits, counted.situation, tallies.bin_of(factor)))
        path.weight *= SECOND_WAVE_WEIGHT
