"""The edge between Tank Royale and the tank body: a tick becomes senses, and commands become an intent.

The same code runs in the simulator and in an exported bot. It uses only what the server tells that one bot.
"""

import math

from qarena.core.geometry import clamp, length, relative_angle
from qarena.games.tanks.degrees import from_royale_direction, royale_turn
from qarena.games.tanks.delivery import add_event, sort_events
from qarena.games.tanks.directions import arctan2
from qarena.games.tanks.events import (
    BULLET_HIT,
    BULLET_HIT_BULLET,
    BULLET_MISSED,
    DEATH,
    HIT_BY_BULLET,
    HIT_ROBOT,
    HIT_WALL,
    ROBOT_DEATH,
    SCANNED_ROBOT,
    WIN,
    Shot,
)
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale.client import BULLET_FIRED, LEAST_ENERGY, BotEvent, BulletState, Client
from qarena.games.tanks.rules import (
    ACCELERATION,
    DECELERATION,
    GUN_TURN_RATE,
    NEAR,
    RADAR_TURN_RATE,
    RAM_DAMAGE,
    ZAP_DAMAGE,
    bullet_damage,
    bullet_refund,
    count_down,
    max_turn_rate,
    next_velocity,
    wall_damage,
)


def enter(client: Client, robot: Robot) -> None:
    """Tell a robot, at the start of a round, what stays the same all through it."""
    robot.field_width, robot.field_height = client.arena_width, client.arena_height
    robot.cooling_rate = client.gun_cooling_rate
    robot.physics.round_hull, robot.physics.drives_first, robot.physics.bullets_in_step = True, True, True
    client.overshooting = False


def sense(client: Client, robot: Robot) -> None:
    """Give a robot the status and the events that a tick amounts to."""
    robot.time = client.turn - 1  # the server plays turn 1 before any bot has had a say
    robot.others = client.enemy_count
    robot.x, robot.y, robot.velocity, robot.gun_heat = client.x, client.y, client.speed, client.gun_heat
    robot.heading = from_royale_direction(client.direction)
    robot.gun_heading = from_royale_direction(client.gun_direction)
    robot.radar_heading = from_royale_direction(client.radar_direction)
    robot.energy = _usable(client.energy)
    robot.fire_power, robot.force_scan = 0.0, False
    robot.last_turn.fire_power = 0.0  # the server refuses a shot that would take all of a bot's energy
    robot.event_count = 0
    for index in range(client.event_count):
        _hand_over(client, robot, client.events[index])
    if client.energy < LEAST_ENERGY:
        robot.distance_remaining, robot.turn_remaining = 0.0, 0.0
    if client.energy < 0.0:
        add_event(robot, DEATH)
    elif client.enemy_count == 0:
        add_event(robot, WIN)
    sort_events(robot)


def order(client: Client, robot: Robot) -> None:
    """Turn a robot's commands into its intent for one turn, and count its amounts down by as much."""
    intent = client.intent
    intent.firepower, intent.rescan, intent.fire_assist = robot.fire_power, robot.force_scan, False
    intent.adjust_gun_for_body_turn = robot.adjust_gun_for_body
    intent.adjust_radar_for_gun_turn = robot.adjust_radar_for_gun
    intent.adjust_radar_for_body_turn = robot.adjust_radar_for_body

    speed = _next_speed(robot)
    intent.target_speed = speed
    robot.distance_remaining, client.overshooting = count_down(robot.distance_remaining, speed, client.overshooting)
    limit = min(math.radians(robot.max_turn_degrees), max_turn_rate(speed))
    turn = clamp(robot.turn_remaining, -limit, limit)
    gun_turn = clamp(robot.gun_turn_remaining, -GUN_TURN_RATE, GUN_TURN_RATE)
    radar_turn = clamp(robot.radar_turn_remaining, -RADAR_TURN_RATE, RADAR_TURN_RATE)
    robot.turn_remaining -= turn
    robot.gun_turn_remaining -= gun_turn
    robot.radar_turn_remaining -= radar_turn
    intent.turn_rate = royale_turn(turn)
    intent.gun_turn_rate = royale_turn(gun_turn)
    intent.radar_turn_rate = royale_turn(radar_turn)


def _next_speed(robot: Robot) -> float:
    """As with the game's own `set_forward`, a tank brakes by 2 a turn, but a limit of 0 stops it at once."""
    if robot.max_velocity == 0.0:
        return 0.0
    speed = next_velocity(robot.velocity, robot.distance_remaining, robot.max_velocity)
    # The server reverses a bot as hard as it can, whatever speed was asked. A gentler reversal goes by way of rest.
    hardest = (1.0 - abs(robot.velocity) / DECELERATION) * ACCELERATION
    return 0.0 if speed * robot.velocity < 0.0 and abs(speed) < hardest - NEAR else speed


def _usable(energy: float) -> float:
    return energy if energy >= LEAST_ENERGY else 0.0


def _hand_over(client: Client, robot: Robot, told: BotEvent) -> None:
    if told.kind == SCANNED_ROBOT:
        event = add_event(robot, SCANNED_ROBOT)
        event.other, event.bearing = told.other, _bearing_to(robot, told.x, told.y)
        event.distance = length(told.x - robot.x, told.y - robot.y)
        event.heading, event.velocity = from_royale_direction(told.direction), told.speed
        event.energy = _usable(told.energy + _change_since_scan(client, robot, told.other))
    elif told.kind == BULLET_FIRED:
        robot.last_turn.fire_power = told.bullet.power
    elif told.kind == BULLET_MISSED:
        _describe(add_event(robot, BULLET_MISSED).bullet, told.bullet)
    elif told.kind == BULLET_HIT_BULLET:
        event = add_event(robot, BULLET_HIT_BULLET)
        event.other = told.other_bullet.owner
        _describe(event.bullet, told.bullet)
        _describe(event.other_bullet, told.other_bullet)
    elif told.kind == BULLET_HIT:
        event = add_event(robot, BULLET_HIT)
        event.other, event.energy = told.other, _usable(told.energy)
        _describe(event.bullet, told.bullet)
    elif told.kind == HIT_BY_BULLET:
        event = add_event(robot, HIT_BY_BULLET)
        _describe(event.bullet, told.bullet)
        event.other, event.bearing = told.bullet.owner, relative_angle(event.bullet.heading + math.pi - robot.heading)
    elif told.kind == HIT_ROBOT:
        event = add_event(robot, HIT_ROBOT)
        event.other, event.energy, event.my_fault = told.other, _usable(told.energy), told.rammed
        event.bearing = _bearing_to(robot, told.x, told.y)
        if told.rammed:
            robot.distance_remaining = 0.0
    elif told.kind == HIT_WALL:
        add_event(robot, HIT_WALL).bearing = relative_angle(_nearest_wall(robot) - robot.heading)
        robot.distance_remaining = 0.0
    elif told.kind == ROBOT_DEATH:
        add_event(robot, ROBOT_DEATH).other = told.other
        if robot.is_mate[told.other]:
            robot.mates_alive -= 1


def _change_since_scan(client: Client, robot: Robot, other: int) -> float:
    """The radar works before bullets hit and before the zap, but the senses expect a bot's energy after them."""
    if client.energy == robot.last_turn.energy and client.event_count == 1:
        return 0.0
    change, own_change = 0.0, 0.0
    for index in range(client.event_count):
        told = client.events[index]
        if told.kind == BULLET_HIT:
            own_change += bullet_refund(told.bullet.power)
            if told.other == other:
                change -= bullet_damage(told.bullet.power)
        elif told.kind == HIT_BY_BULLET:
            own_change -= bullet_damage(told.bullet.power)
            if told.bullet.owner == other:
                change += bullet_refund(told.bullet.power)
        elif told.kind == BULLET_FIRED:
            own_change -= told.bullet.power
        elif told.kind == HIT_ROBOT:
            own_change -= RAM_DAMAGE
        elif told.kind == HIT_WALL:
            own_change -= wall_damage(client.intent.target_speed)
    is_zapped = abs(robot.last_turn.energy + own_change - ZAP_DAMAGE - client.energy) < NEAR
    return change - ZAP_DAMAGE if is_zapped else change


def _bearing_to(robot: Robot, x: float, y: float) -> float:
    return relative_angle(arctan2(x - robot.x, y - robot.y) - robot.heading)


def _nearest_wall(robot: Robot) -> float:
    """Its direction. The server does not say which wall was hit."""
    to_the_right, to_the_top = robot.field_width - robot.x, robot.field_height - robot.y
    if min(robot.x, to_the_right) <= min(robot.y, to_the_top):
        return math.pi / 2.0 if to_the_right < robot.x else -math.pi / 2.0
    return 0.0 if to_the_top < robot.y else math.pi


def _describe(shot: Shot, bullet: BulletState) -> None:
    shot.x, shot.y, shot.heading, shot.power = bullet.x, bullet.y, from_royale_direction(bullet.direction), bullet.power
