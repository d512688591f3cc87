"""Uses words that a later version might want for itself. Nothing calls on_scanned_robot or receive."""

from qarena import Angle, Range, Record, tanks

STATE = {"distance": Range(0, 800, bins=3), "bearing": Angle(4)}
ACTIONS = {"side": ["clockwise", "anticlockwise"], "message": ["soft", "hard"]}


class Settings(Record):
    team: int = 1  # Scales the fire power.


class Memory(Record):
    power: float = 1.0


def on_scanned_robot(robot):
    tanks.set_max_velocity(robot, 0.0)


def receive(robot):
    tanks.set_max_velocity(robot, 1.0)


def state(robot):
    return robot.enemy.distance, robot.enemy.bearing


def act(robot, side, message, settings, memory):
    tanks.orbit(robot, 1.0 - 2.0 * side, 0.2)
    memory.power = settings.team * (0.75 + 0.75 * message)


def steer(robot, memory):
    tanks.lock_radar(robot)
    if robot.enemy.seen:
        tanks.shoot(robot, tanks.linear_aim(robot, memory.power), memory.power, 0.1)


def reward(robot):
    return robot.damage_dealt - robot.damage_taken
