"""Goes through the whole of robot.events, so it also sees what earlier turns left past event_count."""

from qarena import Range, tanks
from qarena.games.tanks import events

STATE = {"distance": Range(0, 800, bins=3), "scans": Range(0, 4, bins=4)}
ACTIONS = ["ahead", "back", "circle"]


def state(robot):
    scans = 0
    for event in robot.events:
        if event.kind == events.SCANNED_ROBOT:
            scans += 1
    return robot.enemy.distance, scans


def act(robot, action):
    tanks.set_ahead(robot, -200 if action == 1 else 200)
    tanks.set_turn(robot, 1.0 if action == 2 else 0.0)


def steer(robot):
    tanks.lock_radar(robot)
    power = 0.5
    for event in robot.events:
        if event.kind == events.SCANNED_ROBOT:
            power += 0.7
    if robot.enemy.seen:
        tanks.shoot(robot, tanks.linear_aim(robot, min(power, 3.0)), min(power, 3.0), 0.1)


def reward(robot):
    return robot.damage_dealt - robot.damage_taken - robot.wall_damage
