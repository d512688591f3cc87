"""Reads the turn's events as docs/tanks.md says: those below event_count."""

from qarena import Angle, Choice, Range, Record, tanks
from qarena.games.tanks import events

KINDS = (
    events.WIN, events.ROBOT_DEATH, events.BULLET_MISSED, events.BULLET_HIT_BULLET, events.BULLET_HIT,
    events.HIT_ROBOT, events.HIT_WALL, events.HIT_BY_BULLET, events.SCANNED_ROBOT, events.DEATH,
)
PAY = (10.0, 1.0, -0.5, 0.1, 3.0, -1.0, -2.0, -3.0, 0.01, -10.0)
STATE = {"distance": Range(0, 800, bins=3), "blow": Angle(4), "news": Choice(["none", "wall", "shot"])}
ACTIONS = ["ahead", "back", "dodge"]


class Memory(Record):
    blow: float
    news: int
    power: float = 1.0


def observe(robot, memory):
    for i in range(robot.event_count):
        event = robot.events[i]
        if event.kind == events.HIT_WALL:
            memory.blow, memory.news = event.bearing, 1
        elif event.kind == events.HIT_BY_BULLET:
            memory.blow, memory.news = event.bearing, 2
        elif event.kind == events.BULLET_HIT:
            memory.power = min(3.0, event.bullet.power + 0.5)
        elif event.kind == events.BULLET_MISSED:
            memory.power = max(1.0, event.bullet.power - 0.25)


def state(robot, memory):
    return robot.enemy.distance, memory.blow, memory.news


def act(robot, action, memory):
    tanks.set_ahead(robot, -150 if action == 1 else 150)
    if action == 2:
        tanks.set_turn(robot, memory.blow + 1.5)
    memory.news = 0


def steer(robot, memory):
    tanks.lock_radar(robot)
    if robot.enemy.seen:
        tanks.shoot(robot, tanks.linear_aim(robot, memory.power), memory.power, 0.1)


def reward(robot):
    total = 0.0
    for i in range(robot.event_count):
        for k in range(len(KINDS)):
            if robot.events[i].kind == KINDS[k]:
                total += PAY[k]
    return total
