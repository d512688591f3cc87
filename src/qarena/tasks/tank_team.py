"""A leader with a radar, and a droid without one. The leader picks a target, and tells the droid where it is."""

import math

from qarena import Flag, Range, Record, relative_angle, tanks
from qarena.tanks import Enemy, Robot

DROID = (False, True)
STATE = {
    "droid": Flag,
    "distance": Range(0, 800, bins=[150, 300], unit="px"),
    "sideways": Range(-8, 8, bins=[0], unit="px/turn"),
    "enemy_crossing": Range(0, 8, bins=[1, 4, 6.5], unit="px/turn"),
    "enemy_turning": Range(0, 10, bins=[1], unit="degrees/turn"),
    "news_age": Range(0, 60, bins=[10], unit="turns"),
    "mate_in_the_way": Flag,
}
ACTIONS = {
    "move": ["clockwise-in", "anticlockwise-in", "clockwise-out", "anticlockwise-out", "stop"],
    "aim": ["trail-50", "head-on", "lead-50", "linear", "circular"],
    "power": ["0", "1", "3"],
}
STATE_MEANINGS = {
    "droid": "Whether it is the droid, which knows the enemy only from the leader's messages.",
    "distance": "From it to the target.",
    "sideways": "Its velocity across the line of sight, clockwise round the target.",
    "enemy_crossing": "The target's speed across the line of sight, either way.",
    "enemy_turning": "How fast the target turns, either way.",
    "news_age": "The time since it saw the target, or was told of it.",
    "mate_in_the_way": "Whether its mate's last message puts the mate in the line of fire.",
}
ACTION_MEANINGS = {
    "move": "How it drives round the target. The -in and -out make that a spiral.",
    "aim": "Where it aims. Lead and trail give a percentage of the lead that a straight course needs.",
    "power": "The power of its shots. At 0 it holds fire.",
}
SIDES, CLOSINGS = (1.0, -1.0, 1.0, -1.0), (1.0, 1.0, -1.0, -1.0)
STOP, CIRCULAR = 4, 4
LEADS = (-0.5, 0.0, 0.5, 1.0, 1.0)
POWERS = (0.0, 1.0, 3.0)
LOOK_ROUND_EVERY = 100  # turns
LANE = 45.0  # pixels to each side of the line of fire


class Message(Record):
    # Where the sender is.
    x: float
    y: float
    # The target, if the sender sees it.
    sees: bool
    enemy_x: float
    enemy_y: float
    heading: float
    velocity: float
    energy: float
    turn_rate: float


class Settings(Record):
    spiral: float = 35.0  # Degrees by which the moves leave the circle.
    fired: float = 0.0  # Reward for each unit of power fired.
    damage_dealt: float = 1.0  # Reward for each unit of damage that its bullets do to an enemy.
    damage_taken: float = -1.0  # Reward for each unit of damage from bullets.
    hit_mate: float = -5.0  # Reward for each unit of power that hits its mate.


def on_message(robot: Robot, message: Message) -> None:
    if message.sees:
        x, y = message.enemy_x, message.enemy_y
        tanks.note_enemy(robot, x, y, message.heading, message.velocity, message.energy, message.turn_rate)


def is_mate_in_the_way(robot: Robot, message: Message) -> bool:
    distance = math.hypot(message.x - robot.x, message.y - robot.y)
    angle = relative_angle(tanks.direction_to(robot, message.x, message.y) - robot.enemy.direction)
    return robot.silence < 2 and distance < robot.enemy.distance and abs(angle) * distance < LANE


def state(robot: Robot, message: Message) -> tuple[float, ...]:
    enemy = robot.enemy
    return (
        robot.droid,
        enemy.distance,
        robot.velocity * math.sin(enemy.bearing),
        abs(tanks.enemy_sideways(robot)),
        math.degrees(abs(enemy.turn_rate)),
        min(robot.time - enemy.time, 60),
        is_mate_in_the_way(robot, message),
    )


def watch(robot: Robot) -> None:
    """Keep the radar on the target, but look round now and then for a nearer one."""
    tanks.lock_radar(robot)
    if robot.enemy.seen and robot.time % LOOK_ROUND_EVERY >= 8:
        tanks.set_radar_turn(robot, 2.0 * relative_angle(robot.enemy.direction - robot.radar_heading))


def report(robot: Robot, enemy: Enemy, outbox: Message) -> None:
    outbox.x, outbox.y, outbox.sees = robot.x, robot.y, enemy.seen and not robot.droid
    outbox.enemy_x, outbox.enemy_y, outbox.energy = enemy.x, enemy.y, enemy.energy
    outbox.heading, outbox.velocity, outbox.turn_rate = enemy.heading, enemy.velocity, enemy.turn_rate
    tanks.send(robot)


def steer(robot: Robot, move: int, aim: int, power: int, settings: Settings, outbox: Message) -> None:
    enemy = robot.enemy
    watch(robot)
    report(robot, enemy, outbox)
    if not enemy.known:
        return
    if move == STOP:
        tanks.set_ahead(robot, 0.0)
    else:
        tanks.orbit(robot, SIDES[move], CLOSINGS[move] * math.radians(settings.spiral))
    if POWERS[power] == 0.0:
        tanks.point_gun(robot, enemy.direction)
        return
    turn_rate = enemy.turn_rate if aim == CIRCULAR else 0.0
    direction = tanks.circular_aim(robot, POWERS[power], LEADS[aim] * enemy.velocity, turn_rate)
    tanks.shoot(robot, direction, POWERS[power], 2.0 * tanks.HALF_SIZE / max(enemy.distance, 2.0 * tanks.HALF_SIZE))


def reward(robot: Robot, settings: Settings) -> float:
    return (
        settings.fired * robot.fired
        + settings.damage_dealt * robot.damage_dealt
        + settings.damage_taken * robot.damage_taken
        + settings.hit_mate * robot.hit_mate
    )
