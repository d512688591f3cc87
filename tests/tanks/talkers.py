"""A leader and a droid that print all that they know of their team."""

from pathlib import Path

MESSAGE = """
from typing import Annotated

from qarena import Record, tanks


class Message(Record):
    time: int
    is_odd: bool
    place: Annotated[list[float], 2]
"""
LEADER = """
def on_message(robot, message, sender):
    print(robot.time, "heard", sender, message.time)


def steer(robot, outbox):
    tanks.set_radar_turn(robot, 1.0)
    outbox.time, outbox.is_odd = robot.time, robot.time % 2 == 1
    outbox.place[0], outbox.place[1] = robot.x, 1 / 3
    if 1 <= robot.time <= 3:
        tanks.send(robot, 2 if robot.time == 2 else 1)
    if robot.time == 9:
        print("sees", len(robot.mates), len(robot.enemies), round(robot.enemy.x), robot.others, robot.mates_alive)
    if robot.time > 9:
        tanks.shoot(robot, robot.enemy.direction, 3.0, 0.01)
"""
DROID = """
DROID = (False, True)


def steer(robot, message, outbox):
    tanks.set_radar_turn(robot, 1.0)
    if robot.heard:
        print(robot.time, "heard", message.time, message.is_odd, message.place[0], message.place[1] == 1 / 3)
    if robot.time == 9:
        print("sees", len(robot.enemies), robot.droid, robot.number, robot.team_size, robot.silence)
        outbox.time = -9
        tanks.send(robot)
"""
STARTS = {"game.starts": [[100, 100, 0], [100, 300, 0], [400, 100, 0]], "game.inactivity": 50}
PRINTED = [
    "2 heard 1 True 100.0 True",
    "4 heard 3 True 100.0 True",  # that of turn 2 was for a member that does not exist
    "sees 1 1 400 1 1",
    "sees 0 True 1 2 5",
    "10 heard 1 -9",
]
"""Against a Target, from those starts."""


def write_talkers():
    Path("leader.py").write_text(MESSAGE + LEADER)
    Path("droid.py").write_text(MESSAGE + DROID)
    return "leader.py+droid.py"
