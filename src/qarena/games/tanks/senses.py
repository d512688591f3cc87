"""Digest a turn's events into the senses that tasks read. The same code runs in an exported robot."""

import math

from qarena.core.geometry import absolute_angle, clamp, length, relative_angle
from qarena.core.primitives import copy
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.events import (
    BULLET_HIT,
    BULLET_MISSED,
    DEATH,
    HIT_BY_BULLET,
    HIT_ROBOT,
    HIT_WALL,
    ROBOT_DEATH,
    SCANNED_ROBOT,
    WIN,
    Event,
)
from qarena.games.tanks.robot import Enemy, Robot
from qarena.games.tanks.rules import (
    ACCELERATION,
    HALF_SIZE,
    MAX_POWER,
    MAX_VELOCITY,
    MIN_POWER,
    RAM_DAMAGE,
    ZAP_DAMAGE,
    bullet_damage,
    bullet_refund,
    next_velocity,
    wall_damage,
)

RECENT_TURNS = 8
"""A sighting counts as recent for as long as the radar needs to go round."""
ROUNDING = 1e-6


def perceive(robot: Robot) -> None:
    """Refresh `robot.enemy`, `robot.enemies`, `robot.mates` and the digest of this turn."""
    _forget_last_turn(robot)
    # Scans come after the events that explain a change of energy.
    collisions = 0
    for index in range(robot.event_count):
        event = robot.events[index]
        if event.kind == SCANNED_ROBOT:
            _see(robot, event, collisions)
        else:
            _feel(robot, event)
            if event.kind == HIT_ROBOT:
                collisions += 1
    copy(robot.enemies[robot.enemy.number], robot.enemy)
    if robot.others > 1 or robot.enemy.dead or not robot.enemy.known:
        target = _target(robot)
        if target != robot.enemy.number:
            copy(robot.enemy, robot.enemies[target])
    last = robot.last_turn
    last.velocity, last.energy = robot.velocity, robot.energy
    last.distance, last.fire_power = robot.distance_remaining, 0.0


def note_enemy(
    robot: Robot, x: float, y: float, heading: float, velocity: float, energy: float, turn_rate: float = 0.0
) -> None:
    """Fill in `robot.enemy` from a mate's report, as if the radar had seen it. So all skills work for a droid."""
    enemy = robot.enemy
    enemy.x, enemy.y, enemy.heading, enemy.velocity, enemy.energy = x, y, heading, velocity, energy
    enemy.distance, enemy.direction = (
        length(x - robot.x, y - robot.y),
        absolute_angle(arctan2(x - robot.x, y - robot.y)),
    )
    enemy.bearing, enemy.turn_rate = relative_angle(enemy.direction - robot.heading), turn_rate
    enemy.known, enemy.seen, enemy.dead, enemy.time, enemy.energy_change = True, True, False, robot.time, 0.0


def tell_round(robot: Robot, number: int) -> None:
    """Note which round of the battle begins."""
    robot.round = number


def _forget_last_turn(robot: Robot) -> None:
    robot.hit_wall = False
    robot.collided = False
    robot.wall_damage = 0.0
    robot.hit_by = 0.0
    robot.damage_taken = 0.0
    robot.hit = 0.0
    robot.damage_dealt = 0.0
    robot.hit_mate = 0.0
    robot.missed = 0.0
    robot.fired = robot.last_turn.fire_power
    robot.enemy.seen, robot.enemy.fired = False, 0.0
    for number in range(robot.enemies_used):
        robot.enemies[number].seen = False
        robot.enemies[number].fired = 0.0
    for number in range(robot.mates_used):
        robot.mates[number].seen = False
        robot.mates[number].fired = 0.0


def _record_of(robot: Robot, number: int) -> Enemy:
    """The chosen enemy is kept up in place, since a task would have to wait for a copy of it."""
    if robot.is_mate[number]:
        return robot.mates[number]
    return robot.enemy if number == robot.enemy.number else robot.enemies[number]


def _feel(robot: Robot, event: Event) -> None:
    other, power = _record_of(robot, event.other), event.bullet.power
    if event.kind == BULLET_MISSED:
        robot.missed += power
    elif event.kind == BULLET_HIT:
        if robot.is_mate[event.other]:
            robot.hit_mate += power
        else:
            robot.hit += power
            robot.damage_dealt += bullet_damage(power)
        other.energy_change -= bullet_damage(power)
    elif event.kind == HIT_BY_BULLET:
        robot.hit_by += power
        robot.damage_taken += bullet_damage(power)
        other.energy_change += bullet_refund(power)
    elif event.kind == HIT_WALL:
        # The game has already zeroed the velocity, so work out what it was on impact.
        last = robot.last_turn
        robot.hit_wall = True
        robot.wall_damage = wall_damage(next_velocity(last.velocity, last.distance, robot.max_velocity))
    elif event.kind == HIT_ROBOT:
        robot.collided = True
        other.energy_change -= RAM_DAMAGE
    elif event.kind == ROBOT_DEATH:
        other.dead = True
    elif event.kind == WIN:
        robot.won = True
    elif event.kind == DEATH:
        robot.died = True


def _see(robot: Robot, event: Event, collisions: int) -> None:
    enemy = _record_of(robot, event.other)
    enemy.distance, enemy.bearing = event.distance, event.bearing
    enemy.direction = absolute_angle(robot.heading + event.bearing)
    east, north = unit_vector(enemy.direction)
    enemy.x, enemy.y = robot.x + event.distance * east, robot.y + event.distance * north
    if enemy.known:
        enemy.turn_rate = relative_angle(event.heading - enemy.heading) / max(robot.time - enemy.time, 1)
        drop = enemy.energy + enemy.energy_change - event.energy
        if drop > ROUNDING:
            enemy.fired = _shot_in(drop - _other_losses(robot, enemy, event, collisions))
    enemy.known, enemy.seen, enemy.number, enemy.time = True, True, event.other, robot.time
    enemy.heading, enemy.velocity = event.heading, event.velocity
    enemy.energy, enemy.energy_change = event.energy, 0.0
    if robot.is_mate[event.other]:
        robot.mates_used = max(robot.mates_used, event.other + 1)
    else:
        robot.enemies_used = max(robot.enemies_used, event.other + 1)


def _shot_in(drop: float) -> float:
    could_be_a_shot = MIN_POWER - ROUNDING < drop < MAX_POWER + ROUNDING
    return clamp(drop, MIN_POWER, MAX_POWER) if could_be_a_shot else 0.0


def _other_losses(robot: Robot, enemy: Enemy, event: Event, collisions: int) -> float:
    """What the enemy has lost to a wall and to the zap. No event tells of either."""
    losses = 0.0
    gap = min(min(enemy.x, robot.field_width - enemy.x), min(enemy.y, robot.field_height - enemy.y))
    if event.velocity == 0.0 and gap < HALF_SIZE + ROUNDING:
        losses += wall_damage(min(abs(enemy.velocity) + ACCELERATION, MAX_VELOCITY))
    # The zap strikes everyone, so it shows in our own energy.
    spent = robot.fired + robot.damage_taken + robot.wall_damage + collisions * RAM_DAMAGE
    unexplained = robot.last_turn.energy + bullet_refund(robot.hit + robot.hit_mate) - spent - robot.energy
    if abs(unexplained - ZAP_DAMAGE) < ROUNDING:
        losses += ZAP_DAMAGE * (robot.time - enemy.time)
    return losses


def _target(robot: Robot) -> int:
    """The nearest living enemy seen lately, or else the one seen last, or else the same as before."""
    best, best_age, best_distance = robot.enemy.number, math.inf, math.inf
    for number in range(robot.enemies_used):
        enemy = robot.enemies[number]
        if enemy.known and not enemy.dead:
            age = float(max(robot.time - enemy.time, RECENT_TURNS))
            if age < best_age or (age == best_age and enemy.distance < best_distance):
                best, best_age, best_distance = number, age, enemy.distance
    return best
