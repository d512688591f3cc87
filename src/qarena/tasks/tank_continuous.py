"""A tank with continuous controls. The policy drives, turns, aims and fires, and only the radar is fixed."""

import math

from qarena import Angle, Range, Record, relative_angle, tanks
from qarena.tanks import Robot

SPEED = Range(-8, 8, unit="px/turn")
ROOM = Range(0, 400, unit="px")
STATE = {
    "distance": Range(0, 800, unit="px"),
    "bearing": Angle(4),
    "velocity": SPEED,
    "room_ahead": ROOM,
    "room_behind": ROOM,
    "centre_bearing": Angle(4),
    "energy": Range(0, 100),
    "gun_heat": Range(0, 1.6),
    "enemy_energy": Range(0, 100),
    "enemy_sideways": SPEED,
    "enemy_closing": SPEED,
    "enemy_turning": Range(-10, 10, unit="degrees/turn"),
}
ACTIONS = {
    "speed": Range(-8, 8, bins=3, unit="px/turn"),
    "turn": Range(-10, 10, bins=3, unit="degrees/turn"),
    "lead": Range(-1, 1, bins=5),
    "power": Range(0, 3, bins=4),
}
STATE_MEANINGS = {
    "distance": "From it to where the enemy was last seen.",
    "bearing": "Where the enemy was last seen, clockwise from its own heading.",
    "velocity": "Its own speed, which is negative in reverse.",
    "room_ahead": "The room to the wall in front of its body.",
    "room_behind": "The room to the wall behind its body.",
    "centre_bearing": "Where the centre of the field is, clockwise from its own heading.",
    "energy": "Its own energy.",
    "gun_heat": "The heat of its gun, which can fire only at 0.",
    "enemy_energy": "The enemy's energy.",
    "enemy_sideways": "The enemy's velocity across the line of sight.",
    "enemy_closing": "The enemy's velocity towards it.",
    "enemy_turning": "How fast the enemy turns clockwise.",
}
ACTION_MEANINGS = {
    "speed": "The speed to reach. Below 0 it drives backwards.",
    "turn": "How fast to turn the body, clockwise.",
    "lead": "Where to aim: clockwise of the enemy, by this share of the widest angle that it could reach.",
    "power": "The power of the next shot. Below 0.1 it holds fire.",
}
FAR = 1000.0
AIM_TOLERANCE = math.radians(5)


class Settings(Record):
    damage_dealt: float = 0.1  # Reward for each unit of damage that its bullets do.
    damage_taken: float = -0.1  # Reward for each unit of damage from bullets and walls.
    fired: float = -0.05  # Reward for each unit of power fired.


def state(robot: Robot) -> tuple[float, ...]:
    enemy, centre = robot.enemy, tanks.direction_to(robot, robot.field_width / 2, robot.field_height / 2)
    return (
        enemy.distance,
        enemy.bearing,
        robot.velocity,
        min(tanks.room(robot, robot.x, robot.y, robot.heading), ROOM.high),
        min(tanks.room(robot, robot.x, robot.y, robot.heading + math.pi), ROOM.high),
        relative_angle(centre - robot.heading),
        robot.energy,
        robot.gun_heat,
        enemy.energy,
        tanks.enemy_sideways(robot),
        tanks.enemy_closing(robot),
        math.degrees(enemy.turn_rate),
    )


def steer(robot: Robot, speed: float, turn: float, lead: float, power: float) -> None:
    tanks.lock_radar(robot)
    tanks.set_max_velocity(robot, abs(speed))
    tanks.set_ahead(robot, math.copysign(FAR, speed))
    tanks.set_turn(robot, math.radians(turn))
    if robot.enemy.known:
        aim = robot.enemy.direction + lead * math.asin(tanks.MAX_VELOCITY / tanks.bullet_speed(power))
        tanks.shoot(robot, aim, power, AIM_TOLERANCE if power >= tanks.MIN_POWER else 0.0)


def reward(robot: Robot, settings: Settings) -> float:
    lost = robot.damage_taken + robot.wall_damage
    return settings.damage_dealt * robot.damage_dealt + settings.damage_taken * lost + settings.fired * robot.fired
