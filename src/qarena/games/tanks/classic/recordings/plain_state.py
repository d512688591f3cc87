"""The simulator's state as plain data, in the words of a trace."""

import math
from typing import Any

from qarena.games.post import letters_in
from qarena.games.tanks import events
from qarena.games.tanks.classic.scoring import total
from qarena.games.tanks.classic.world import Bullet, Score, Tank, World
from qarena.games.tanks.events import Event, Shot
from qarena.games.tanks.robot import Robot

Data = dict[str, Any]

STATUS = ("x", "y", "heading", "gun_heading", "radar_heading", "velocity", "energy", "gun_heat")
REMAINING = ("distance_remaining", "turn_remaining", "gun_turn_remaining", "radar_turn_remaining")
FLAGS = ("adjust_gun_for_body", "adjust_radar_for_gun", "adjust_radar_for_body")
SHOT = ("x", "y", "heading", "power")
SCORE = ("survival", "last_survivor_bonus", "bullet_damage", "bullet_kill_bonus", "ram_damage", "ram_kill_bonus")
EVENTS = {
    events.WIN: ("win", ()),
    events.ROBOT_DEATH: ("robot_death", ("robot",)),
    events.BULLET_MISSED: ("bullet_missed", ("bullet",)),
    events.BULLET_HIT_BULLET: ("bullet_hit_bullet", ("bullet", "other")),
    events.BULLET_HIT: ("bullet_hit", ("robot", "energy", "bullet")),
    events.HIT_ROBOT: ("hit_robot", ("robot", "bearing", "energy", "my_fault")),
    events.HIT_WALL: ("hit_wall", ("bearing",)),
    events.HIT_BY_BULLET: ("hit_by_bullet", ("robot", "bearing", "bullet")),
    events.SCANNED_ROBOT: ("scanned_robot", ("robot", "bearing", "distance", "heading", "velocity", "energy")),
    events.DEATH: ("death", ()),
}


def _fields(record: object, names: tuple[str, ...]) -> Data:
    return {name: getattr(record, name) for name in names}


def intent_of(robot: Robot) -> Data:
    """Return what a robot's calls add up to, before the turn that carries them out."""
    return _fields(robot, (*REMAINING, "max_velocity", *FLAGS)) | {
        "max_turn_rate": math.radians(robot.max_turn_degrees),
        "scan": robot.force_scan,
        "fire": robot.fire_power or None,
        "assist_angle": robot.assist_angle if robot.assisted else None,
    }


def state_of(tank: Tank) -> Data:
    return _fields(tank.robot, (*STATUS, *REMAINING)) | {"alive": tank.alive, "score": total(tank.score)}


def events_of(world: World, robot: Robot) -> list[Data]:
    return [_event(world, event) for event in robot.events[: robot.event_count]]


def messages_of(world: World, index: int) -> list[Data]:
    """Return what a tank's mates have sent it in this turn."""
    robot = world.tanks[index].robot
    team = [other for other in range(len(world.tanks)) if other == index or robot.is_mate[other]]
    return [{"robot": team[sender], "numbers": numbers} for sender, _, numbers in letters_in(robot.inbox)]


def bullets_of(world: World) -> list[Bullet]:
    """Return all bullets that flew in the last turn, those that ended too, in firing order."""
    return sorted((world.bullets[index] for index in range(world.bullet_count)), key=lambda bullet: bullet.number)


def flight_of(bullet: Bullet) -> Data:
    return {"id": bullet.number, "owner": bullet.owner} | _fields(bullet, SHOT)


def scores_of(score: Score) -> Data:
    places = {name: int(score.place == place) for place, name in enumerate(("firsts", "seconds", "thirds"), 1)}
    return {"total": total(score)} | _fields(score, SCORE) | places


def _event(world: World, event: Event) -> Data:
    kind, keys = EVENTS[event.kind]
    data: Data = {"type": kind}
    for key in keys:
        if key in ("bullet", "other"):
            data[key] = _ended_bullet(world, event.bullet if key == "bullet" else event.other_bullet)
        else:
            data[key] = event.other if key == "robot" else getattr(event, key)
    return data


def _ended_bullet(world: World, shot: Shot) -> Data:
    """A robot is not told a bullet's number, so find the bullet by what it is told."""
    told = _fields(shot, SHOT)
    return next((flight_of(bullet) for bullet in bullets_of(world) if _fields(bullet, SHOT) == told), told)
