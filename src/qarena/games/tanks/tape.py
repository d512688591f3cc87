"""A tank's senses as rows of numbers. Robocode's harness writes the same rows, in `Senses.java`."""

import math

from qarena.games.tanks.events import DEATH, MAX_EVENTS, Event, Shot
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import MAX_POWER, MAX_ROBOTS, MAX_VELOCITY
from qarena.games.tape import FAR, Tape, Taping, put, take, take_count, take_flag

STATUS_NUMBERS, EVENT_NUMBERS, CIRCUMSTANCES = 15, 16, 10


def read_senses(robot: Robot, turns: Tape, events: Tape) -> None:
    """Give a robot what the game tells it in one turn, and clear the orders that last for one turn."""
    robot.time, robot.others = take_count(turns, 2**31), take_count(turns, MAX_ROBOTS)
    robot.x, robot.y = take(turns, FAR), take(turns, FAR)
    robot.heading, robot.gun_heading, robot.radar_heading = take(turns, FAR), take(turns, FAR), take(turns, FAR)
    robot.velocity, robot.energy, robot.gun_heat = take(turns, FAR), take(turns, FAR), take(turns, FAR)
    robot.distance_remaining, robot.turn_remaining = take(turns, math.inf), take(turns, math.inf)
    robot.gun_turn_remaining, robot.radar_turn_remaining = take(turns, math.inf), take(turns, math.inf)
    robot.fire_power, robot.force_scan = 0.0, False
    robot.event_count = take_count(turns, MAX_EVENTS)
    for index in range(robot.event_count):
        _read_event(robot.events[index], events)


def _read_event(event: Event, tape: Tape) -> None:
    event.kind, event.other = take_count(tape, DEATH), take_count(tape, MAX_ROBOTS - 1)
    event.bearing, event.distance, event.heading = take(tape, FAR), take(tape, FAR), take(tape, FAR)
    event.velocity, event.energy, event.my_fault = take(tape, FAR), take(tape, FAR), take_flag(tape)
    _read_shot(event.bullet, tape)
    _read_shot(event.other_bullet, tape)


def _read_shot(shot: Shot, tape: Tape) -> None:
    shot.x, shot.y, shot.heading, shot.power = take(tape, FAR), take(tape, FAR), take(tape, FAR), take(tape, FAR)


def read_turn(robot: Robot, turns: Tape, events: Tape) -> None:
    """Give a robot a recorded turn: the senses, the rules, and the orders from which `perceive` works out others."""
    read_senses(robot, turns, events)
    last, physics = robot.last_turn, robot.physics
    last.fire_power, last.distance = take(turns, MAX_POWER), take(turns, math.inf)
    robot.max_velocity = take(turns, MAX_VELOCITY)
    robot.field_width, robot.field_height, robot.cooling_rate = take(turns, FAR), take(turns, FAR), take(turns, FAR)
    physics.round_hull, physics.drives_first = take_flag(turns), take_flag(turns)
    physics.bullets_in_step, physics.c_library_angles = take_flag(turns), take_flag(turns)


def write_turn(robot: Robot, turns: Tape, events: Tape) -> None:
    """Write what `read_turn` reads."""
    last, physics = robot.last_turn, robot.physics
    _put_four(turns, float(robot.time), float(robot.others), robot.x, robot.y)
    _put_four(turns, robot.heading, robot.gun_heading, robot.radar_heading, robot.velocity)
    _put_four(turns, robot.energy, robot.gun_heat, robot.distance_remaining, robot.turn_remaining)
    _put_four(turns, robot.gun_turn_remaining, robot.radar_turn_remaining, float(robot.event_count), last.fire_power)
    _put_four(turns, last.distance, robot.max_velocity, robot.field_width, robot.field_height)
    put(turns, robot.cooling_rate)
    hull, drives_first = float(physics.round_hull), float(physics.drives_first)
    _put_four(turns, hull, drives_first, float(physics.bullets_in_step), float(physics.c_library_angles))
    for index in range(robot.event_count):
        event = robot.events[index]
        _put_four(events, float(event.kind), float(event.other), event.bearing, event.distance)
        _put_four(events, event.heading, event.velocity, event.energy, float(event.my_fault))
        _write_shot(event.bullet, events)
        _write_shot(event.other_bullet, events)


def _write_shot(shot: Shot, tape: Tape) -> None:
    _put_four(tape, shot.x, shot.y, shot.heading, shot.power)


def _put_four(tape: Tape, first: float, second: float, third: float, fourth: float) -> None:
    put(tape, first)
    put(tape, second)
    put(tape, third)
    put(tape, fourth)


TAPING = Taping(write_turn, read_turn, STATUS_NUMBERS + CIRCUMSTANCES, EVENT_NUMBERS, MAX_EVENTS)
