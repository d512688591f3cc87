"""A tank with many features, actions and rewards, from which a recipe picks the ones it wants."""

import math

from qarena import Angle, Flag, Range, Record, relative_angle, tanks
from qarena.tanks import Robot

STATE = {
    "x": Range(0, 1, unit="of the width"),
    "y": Range(0, 1, unit="of the height"),
    "heading": Angle(4),
    "velocity": Range(-8, 8, bins=[-1, 1], unit="px/turn"),
    "sideways": Range(-8, 8, bins=[-2, 2], unit="px/turn"),
    "wall_distance": Range(0, 300, bins=[50, 150], unit="px"),
    "room_ahead": Range(0, 600, bins=[100], unit="px"),
    "room_behind": Range(0, 600, bins=[100], unit="px"),
    "room_clockwise": Range(0, 600, bins=[120], unit="px"),
    "room_anticlockwise": Range(0, 600, bins=[120], unit="px"),
    "centre_distance": Range(0, 500, unit="px"),
    "energy": Range(0, 150, bins=[30, 70]),
    "gun_heat": Range(0, 1.6, bins=[0.85]),
    "distance": Range(0, 800, bins=[150, 400], unit="px"),
    "bearing": Angle(4),
    "enemy_energy": Range(0, 100, bins=[30, 70]),
    "enemy_speed": Range(0, 8, bins=[1, 6], unit="px/turn"),
    "enemy_mean_speed": Range(0, 8, bins=[1, 6], unit="px/turn"),
    "enemy_heading": Angle(4),
    "enemy_sideways": Range(-8, 8, bins=[-2, 2], unit="px/turn"),
    "enemy_crossing": Range(0, 8, bins=[1, 4, 6.5], unit="px/turn"),
    "enemy_closing": Range(-8, 8, bins=[-2, 2], unit="px/turn"),
    "enemy_turning": Range(0, 10, bins=[1], unit="degrees/turn"),
    "enemy_steady_for": Range(0, 60, bins=[15], unit="turns"),
    "enemy_room": Range(0, 600, bins=[100], unit="px"),
    "enemy_shot_power": Range(0, 3, bins=[0.05, 1.5, 2.5]),
    "since_enemy_shot": Range(0, 60, bins=[8, 24], unit="turns"),
    "others": Range(1, 9, bins=[2, 4]),
    "enemy_fired": Flag,
    "hit_wall": Flag,
    "hit_by_bullet": Flag,
    "collided": Flag,
}
ACTIONS = {
    "move": [
        *("stop", "ahead", "back", "left", "right", "face", "approach", "retreat", "centre"),
        *("clockwise", "anticlockwise", "clockwise-in", "anticlockwise-in", "clockwise-out", "anticlockwise-out"),
    ],
    "aim": ["linear", "circular", "mean", "trail-50", "head-on", "lead-25", "lead-50", "lead-75", "lead-100"],
    "power": ["0", "0.5", "1", "2", "3"],
}
STATE_MEANINGS = {
    "x": "Its place from the west wall to the east wall.",
    "y": "Its place from the south wall to the north wall.",
    "heading": "Where its body points, clockwise from north.",
    "velocity": "Its own speed, which is negative in reverse.",
    "sideways": "Its velocity across the line of sight, clockwise round the enemy.",
    "wall_distance": "From it to the nearest wall.",
    "room_ahead": "The room to the wall in front of its body.",
    "room_behind": "The room to the wall behind its body.",
    "room_clockwise": "The room to the wall if it drives clockwise round the enemy.",
    "room_anticlockwise": "The room to the wall if it drives anticlockwise round the enemy.",
    "centre_distance": "From it to the centre of the field.",
    "energy": "Its own energy.",
    "gun_heat": "The heat of its gun, which can fire only at 0.",
    "distance": "From it to where the enemy was last seen.",
    "bearing": "Where the enemy was last seen, clockwise from its own heading.",
    "enemy_energy": "The enemy's energy.",
    "enemy_speed": "The enemy's speed now.",
    "enemy_mean_speed": "The size of the enemy's recent mean velocity.",
    "enemy_heading": "The enemy's heading against the line of sight. At 0 it faces away.",
    "enemy_sideways": "The enemy's velocity across the line of sight, with its sign.",
    "enemy_crossing": "The enemy's speed across the line of sight, either way.",
    "enemy_closing": "The enemy's velocity towards it.",
    "enemy_turning": "How fast the enemy turns, either way.",
    "enemy_steady_for": "The time since the enemy's velocity changed.",
    "enemy_room": "The enemy's room to the wall that it drives at.",
    "enemy_shot_power": "The power of the enemy's last shot, as the drop in its energy showed it.",
    "since_enemy_shot": "The time since the enemy fired.",
    "others": "The number of other robots that are alive.",
    "enemy_fired": "Whether the enemy has fired since the last decision.",
    "hit_wall": "Whether it has hit a wall since the last decision.",
    "hit_by_bullet": "Whether a bullet has hit it since the last decision.",
    "collided": "Whether it has collided with a robot since the last decision.",
}
ACTION_MEANINGS = {
    "move": "How it drives. Clockwise and anticlockwise go round the enemy, and -in and -out make that a spiral.",
    "aim": "Where it aims. Lead and trail give a percentage of the widest angle that the enemy could reach.",
    "power": "The power of its shots. At 0 it holds fire.",
    "face": "Turn to the enemy.",
    "centre": "Drive to the centre of the field.",
    "linear": "Aim as if the enemy will drive straight on.",
    "circular": "Aim as if the enemy will keep turning.",
    "mean": "Aim as if the enemy will drive at its recent mean velocity.",
    "head-on": "Aim where the enemy is.",
}
STOP, AHEAD, BACK, LEFT, RIGHT, FACE, APPROACH, RETREAT, CENTRE, FIRST_ORBIT = range(10)
ORBIT_SIDE = (1.0, -1.0, 1.0, -1.0, 1.0, -1.0)
ORBIT_CLOSING = (0.0, 0.0, 1.0, 1.0, -1.0, -1.0)
LINEAR, CIRCULAR, MEAN, FIRST_GUESS = range(4)
GUESS_FACTORS = (-0.5, 0.0, 0.25, 0.5, 0.75, 1.0)  # shares of the widest angle that the enemy could reach
POWERS = (0.0, 0.5, 1.0, 2.0, 3.0)

LONGEST_TIME = 60
LONGEST_ROOM = 600.0
SMOOTHING = 0.03
AIMING_TURNS = 4


class Settings(Record):
    stride: float = 100.0  # Pixels that ahead and back drive.
    turn: float = 45.0  # Degrees that left and right turn.
    spiral: float = 35.0  # Degrees by which the -in and -out moves leave the circle.
    hit: float = 0.0  # Reward for each unit of power that hits.
    miss: float = 0.0  # Reward for each unit of power that hits a wall.
    fired: float = 0.0  # Reward for each unit of power fired.
    damage_dealt: float = 1.0  # Reward for each unit of damage that its bullets do.
    damage_taken: float = -1.0  # Reward for each unit of damage from bullets.
    wall: float = 0.0  # Reward for hitting a wall.
    wall_damage: float = -1.0  # Reward for each unit of damage from walls.
    collision: float = 0.0  # Reward for a collision with a robot.
    win: float = 0.0  # Reward for winning the round.
    death: float = 0.0  # Reward for dying.
    per_turn: float = 0.0  # Reward for each turn alive.


class Memory(Record):
    # Since the last decision.
    enemy_fired: bool
    hit_wall: bool
    hit_by_bullet: bool
    collided: bool
    # Of the enemy.
    shot_power: float
    shot_time: int = -LONGEST_TIME
    velocity: float
    mean_velocity: float
    steady_since: int


def observe(robot: Robot, memory: Memory) -> None:
    enemy = robot.enemy
    memory.hit_wall = memory.hit_wall or robot.hit_wall
    memory.hit_by_bullet = memory.hit_by_bullet or robot.hit_by > 0.0
    memory.collided = memory.collided or robot.collided
    if enemy.fired > 0.0:
        memory.enemy_fired, memory.shot_power, memory.shot_time = True, enemy.fired, robot.time
    if enemy.velocity != memory.velocity:
        memory.velocity, memory.steady_since = enemy.velocity, robot.time
    memory.mean_velocity += SMOOTHING * (enemy.velocity - memory.mean_velocity)


def room(robot: Robot, direction: float) -> float:
    return min(tanks.room(robot, robot.x, robot.y, direction), LONGEST_ROOM)


def state(robot: Robot, memory: Memory) -> tuple[float, ...]:
    enemy = robot.enemy
    enemy_course = enemy.heading + (math.pi if enemy.velocity < 0.0 else 0.0)
    return (
        robot.x / robot.field_width,
        robot.y / robot.field_height,
        robot.heading,
        robot.velocity,
        robot.velocity * math.sin(enemy.bearing),
        tanks.wall_distance(robot),
        room(robot, robot.heading),
        room(robot, robot.heading + math.pi),
        room(robot, enemy.direction - math.pi / 2),
        room(robot, enemy.direction + math.pi / 2),
        tanks.centre_distance(robot),
        robot.energy,
        robot.gun_heat,
        enemy.distance,
        enemy.bearing,
        enemy.energy,
        abs(enemy.velocity),
        abs(memory.mean_velocity),
        relative_angle(enemy.heading - enemy.direction),
        tanks.enemy_sideways(robot),
        abs(tanks.enemy_sideways(robot)),
        tanks.enemy_closing(robot),
        math.degrees(abs(enemy.turn_rate)),
        min(robot.time - memory.steady_since, LONGEST_TIME),
        min(tanks.room(robot, enemy.x, enemy.y, enemy_course), LONGEST_ROOM),
        memory.shot_power,
        min(robot.time - memory.shot_time, LONGEST_TIME),
        robot.others,
        memory.enemy_fired,
        memory.hit_wall,
        memory.hit_by_bullet,
        memory.collided,
    )


def act(robot: Robot, move: int, settings: Settings, memory: Memory) -> None:
    """Start the moves that need no steering."""
    memory.enemy_fired = memory.hit_wall = memory.hit_by_bullet = memory.collided = False
    tanks.set_ahead(robot, settings.stride if move == AHEAD else -settings.stride if move == BACK else 0.0)
    tanks.set_turn(robot, math.radians(settings.turn if move == RIGHT else -settings.turn if move == LEFT else 0.0))


def drive(robot: Robot, move: int, settings: Settings) -> None:
    enemy = robot.enemy
    if move >= FIRST_ORBIT:
        closing = ORBIT_CLOSING[move - FIRST_ORBIT] * math.radians(settings.spiral)
        tanks.orbit(robot, ORBIT_SIDE[move - FIRST_ORBIT], closing)
    elif move == CENTRE:
        tanks.drive_towards(robot, tanks.direction_to(robot, robot.field_width / 2, robot.field_height / 2))
    elif move in (APPROACH, RETREAT):
        tanks.drive_towards(robot, enemy.direction + (math.pi if move == RETREAT else 0.0))
    elif move == FACE:
        tanks.set_turn(robot, relative_angle(enemy.direction - robot.heading))


def aim_at(robot: Robot, aim: int, power: float, memory: Memory) -> float:
    enemy = robot.enemy
    if aim >= FIRST_GUESS:
        widest = math.asin(tanks.MAX_VELOCITY / tanks.bullet_speed(power))
        side = -1.0 if tanks.enemy_sideways(robot) < 0.0 else 1.0
        return enemy.direction + side * GUESS_FACTORS[aim - FIRST_GUESS] * widest
    velocity = memory.mean_velocity if aim == MEAN else enemy.velocity
    return tanks.circular_aim(robot, power, velocity, enemy.turn_rate if aim == CIRCULAR else 0.0)


def steer(robot: Robot, move: int, aim: int, power: int, settings: Settings, memory: Memory) -> None:
    tanks.lock_radar(robot)
    if not robot.enemy.known:
        return
    drive(robot, move, settings)
    if POWERS[power] == 0.0 or robot.gun_heat > AIMING_TURNS * robot.cooling_rate:
        tanks.point_gun(robot, robot.enemy.direction)
    else:
        half_width = tanks.HALF_SIZE / max(robot.enemy.distance, 2.0 * tanks.HALF_SIZE)
        tanks.shoot(robot, aim_at(robot, aim, POWERS[power], memory), POWERS[power], 2.0 * half_width)


def reward(robot: Robot, settings: Settings) -> float:
    return (
        settings.hit * robot.hit
        + settings.miss * robot.missed
        + settings.fired * robot.fired
        + settings.damage_dealt * robot.damage_dealt
        + settings.damage_taken * robot.damage_taken
        + settings.wall * robot.hit_wall
        + settings.wall_damage * robot.wall_damage
        + settings.collision * robot.collided
        + settings.win * robot.won
        + settings.death * robot.died
        + settings.per_turn
    )
