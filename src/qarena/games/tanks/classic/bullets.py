"""Firing, and the flight of bullets."""

import math

from qarena.core.geometry import clamp, relative_angle
from qarena.core.primitives import copy, fail
from qarena.games.tanks.classic.boxes import is_within, segment_hits_box
from qarena.games.tanks.classic.energy import kill, lose_in_action, set_energy
from qarena.games.tanks.classic.order import LAST_RANK, NOBODY, bullet_rank, line_up, rival, tank_rank
from qarena.games.tanks.classic.scoring import score_hit
from qarena.games.tanks.classic.world import Bullet, World
from qarena.games.tanks.delivery import add_event
from qarena.games.tanks.directions import unit_vector
from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET, BULLET_MISSED, HIT_BY_BULLET, Shot
from qarena.games.tanks.rules import (
    HALF_SIZE,
    MAX_POWER,
    MIN_POWER,
    bullet_damage,
    bullet_refund,
    bullet_speed,
    gun_heat,
)

BULLET_RADIUS = 3.0
LONGEST_STEP = bullet_speed(MIN_POWER)
NEARLY_PARALLEL = 1e-3


def fire(world: World, owner: int) -> None:
    """Carry out an order to fire, before the gun turns."""
    tank = world.tanks[owner]
    if tank.gun_heat > 0.0 or tank.energy == 0.0:
        return
    if world.bullet_count == len(world.bullets):
        fail("More than {} bullets are in flight, which the rules do not allow.", world.bullet_count)
    robot = tank.robot
    power = min(tank.energy, clamp(robot.fire_power, MIN_POWER, MAX_POWER))
    lose_in_action(world, tank, power)
    tank.gun_heat += gun_heat(power)
    tank.tallies.shots += 1

    bullet = world.bullets[world.bullet_count]
    bullet.heading = robot.assist_angle if robot.assisted and tank.radar_on_gun else tank.gun_heading
    bullet.x, bullet.y, bullet.last_x, bullet.last_y = tank.x, tank.y, tank.x, tank.y
    east, north = unit_vector(bullet.heading)
    bullet.step_x, bullet.step_y = bullet_speed(power) * east, bullet_speed(power) * north
    bullet.power, bullet.owner, bullet.number, bullet.ended = power, owner, world.bullets_fired, False
    _look_ahead(world, bullet)
    world.bullet_count += 1
    world.bullets_fired += 1


def fly_bullets(world: World) -> None:
    """Move every bullet one step. They meet the tanks where those stood before this turn's moves.

    Most are far from everything, and need neither an order nor the exact tests.
    """
    bullets = world.bullets
    world.line_length = 0
    for index in range(world.bullet_count):
        bullet = bullets[index]
        if world.time >= bullet.safe_until or _is_near_a_tank(world, bullet):
            line_up(world, index, bullet_rank(world, bullet))
        else:
            _advance(bullet)
    for place in range(world.line_length):
        bullet = bullets[world.line[place].index]
        if not bullet.ended:
            _advance(bullet)
            _collide(world, bullet)
            world.some_ended |= bullet.ended


def drop_ended_bullets(world: World) -> None:
    bullets, world.some_ended = world.bullets, False
    for index in range(world.bullet_count - 1, -1, -1):
        if bullets[index].ended:
            world.bullet_count -= 1
            copy(bullets[index], bullets[world.bullet_count])


def _look_ahead(world: World, bullet: Bullet) -> None:
    """Work out, with turns to spare, when a new bullet may first meet a wall or another."""
    across = _turns_to_wall(bullet.x, bullet.step_x, world.width)
    bullet.safe_until = world.time + int(min(across, _turns_to_wall(bullet.y, bullet.step_y, world.height))) - 1
    for index in range(world.bullet_count):
        other = world.bullets[index]
        if other.owner != bullet.owner:
            meeting = world.time + int(min(_turns_to_meet(bullet, other), world.width + world.height)) - 1
            bullet.safe_until = min(bullet.safe_until, meeting)
            other.safe_until = min(other.safe_until, meeting)


def _turns_to_wall(place: float, step: float, side: float) -> float:
    return ((side - place if step > 0.0 else place) - BULLET_RADIUS) / max(abs(step), 1e-9)


def _turns_to_meet(bullet: Bullet, other: Bullet) -> float:
    cross = bullet.step_x * other.step_y - bullet.step_y * other.step_x
    if abs(cross) < NEARLY_PARALLEL:
        return 0.0  # on one line, rounding can make Robocode's test succeed at any distance
    dx, dy = other.x - bullet.x, other.y - bullet.y
    own = (dx * other.step_y - dy * other.step_x) / cross
    others = (dx * bullet.step_y - dy * bullet.step_x) / cross
    # Stored segments are up to two turns apart.
    return max(min(own, others), 0.0) if own > -0.5 and abs(own - others) < 2.5 else math.inf


def _is_near_a_tank(world: World, bullet: Bullet) -> bool:
    x, y = bullet.x + bullet.step_x / 2.0, bullet.y + bullet.step_y / 2.0
    for offset in range(1, len(world.tanks)):
        tank = world.tanks[rival(world, bullet.owner, offset)]
        if is_within(x - tank.box_x, y - tank.box_y, HALF_SIZE + LONGEST_STEP / 2.0 + 0.1):
            return True
    return False


def _advance(bullet: Bullet) -> None:
    bullet.last_x, bullet.last_y = bullet.x, bullet.y
    bullet.x += bullet.step_x
    bullet.y += bullet.step_y


def _touches_wall(world: World, bullet: Bullet) -> bool:
    x, y = bullet.x, bullet.y
    return min(x, y) - BULLET_RADIUS <= 0.0 or x + BULLET_RADIUS >= world.width or y + BULLET_RADIUS >= world.height


def _collide(world: World, bullet: Bullet) -> None:
    # The wall comes first, even for a bullet that crossed a tank on the way.
    if _touches_wall(world, bullet):
        bullet.ended = True
        _describe(add_event(world.tanks[bullet.owner].robot, BULLET_MISSED).bullet, bullet)
        return
    victim = _tank_in_the_way(world, bullet)
    if victim != NOBODY:
        _hit_tank(world, bullet, victim)
        return
    crossed = _bullet_in_the_way(world, bullet)
    if crossed != NOBODY:
        other = world.bullets[crossed]
        _put_back(bullet)
        _put_back(other)
        _tell_of_crossing(world, bullet, other)
        _tell_of_crossing(world, other, bullet)


def _tank_in_the_way(world: World, bullet: Bullet) -> int:
    first, first_rank = NOBODY, LAST_RANK
    for index in range(len(world.tanks)):
        tank = world.tanks[index]
        is_near = is_within(bullet.x - tank.box_x, bullet.y - tank.box_y, HALF_SIZE + LONGEST_STEP + 0.1)
        is_target = is_near and tank.alive and index != bullet.owner
        if is_target and segment_hits_box(bullet.last_x, bullet.last_y, bullet.x, bullet.y, tank):
            rank = tank_rank(world, index)
            if rank < first_rank:
                first, first_rank = index, rank
    return first


def _bullet_in_the_way(world: World, bullet: Bullet) -> int:
    first, first_rank = NOBODY, LAST_RANK
    for place in range(world.line_length):
        index = world.line[place].index
        other = world.bullets[index]
        if other.owner != bullet.owner and not other.ended and _segments_cross(bullet, other):
            rank = bullet_rank(world, other)
            if rank < first_rank:
                first, first_rank = index, rank
    return first


def _segments_cross(bullet: Bullet, other: Bullet) -> bool:
    """A bullet that has yet to move in this turn still holds last turn's segment, and a new one holds none."""
    own_x, own_y = bullet.x - bullet.last_x, bullet.y - bullet.last_y
    other_x, other_y = other.x - other.last_x, other.y - other.last_y
    dx, dy = other.last_x - bullet.last_x, other.last_y - bullet.last_y
    cross = own_y * other_x - own_x * other_y
    if cross == 0.0 or not (is_within(dx, dy, 2.0 * LONGEST_STEP + 1.0) or abs(cross) < NEARLY_PARALLEL):
        return False
    return 0.0 <= (own_x * dy - own_y * dx) / cross <= 1.0 and 0.0 <= (other_x * dy - other_y * dx) / cross <= 1.0


def _hit_tank(world: World, bullet: Bullet, index: int) -> None:
    owner, victim = world.tanks[bullet.owner], world.tanks[index]
    damage = bullet_damage(bullet.power)
    scored = min(damage, victim.energy)
    bullet.ended = True
    lose_in_action(world, victim, damage)
    if victim.energy == 0.0:
        kill(world, victim)
    score_hit(world, owner, index, scored)
    owner.tallies.hits += 1
    # An owner that died earlier in this very turn still gains, but stays dead.
    if owner.alive or owner.death_time == world.time:
        set_energy(owner, owner.energy + bullet_refund(bullet.power))

    event = add_event(victim.robot, HIT_BY_BULLET)
    event.other, event.bearing = bullet.owner, relative_angle(bullet.heading + math.pi - victim.heading)
    _describe(event.bullet, bullet)
    event = add_event(owner.robot, BULLET_HIT)
    event.other, event.energy = index, victim.energy
    _describe(event.bullet, bullet)


def _put_back(bullet: Bullet) -> None:
    bullet.x, bullet.y, bullet.ended = bullet.last_x, bullet.last_y, True


def _tell_of_crossing(world: World, bullet: Bullet, other: Bullet) -> None:
    event = add_event(world.tanks[bullet.owner].robot, BULLET_HIT_BULLET)
    event.other = other.owner
    _describe(event.bullet, bullet)
    _describe(event.other_bullet, other)


def _describe(shot: Shot, bullet: Bullet) -> None:
    shot.x, shot.y, shot.heading, shot.power = bullet.x, bullet.y, bullet.heading, bullet.power
