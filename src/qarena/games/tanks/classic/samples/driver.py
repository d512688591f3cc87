"""Runs robots that are written with blocking calls and event handlers, as Robocode's own samples are.

Compiled code has no threads to block, so a routine is a function of a step number, with one step for each
blocking call. The driver keeps the stack of handlers that have cut into each other.
"""

from collections.abc import Callable
from typing import Annotated, Any

from qarena.core.geometry import absolute_angle
from qarena.core.primitives import clear, copy
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Script
from qarena.games.tanks.classic.samples.calls import is_over
from qarena.games.tanks.events import (
    DEATH,
    HIT_BY_BULLET,
    HIT_ROBOT,
    HIT_WALL,
    MAX_EVENTS,
    SCANNED_ROBOT,
    Event,
)
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import DONE, RESCAN, SKIP, WATCHED_TURN

RUN = DEATH + 1
"""The main routine counts as the handler of the lowest kind of event."""


class Frame(Record):
    """A routine that is under way."""

    step: int
    wait: int
    event: Event


class Routines(Record):
    """The driver's state. A sample adds its own fields, which last for the battle."""

    depth: int
    watching: bool  # see WATCHED_TURN
    taken: int  # how many of this turn's events have been handed over
    late_taken: int
    late_count: int
    frames: Annotated[list[Frame], RUN + 1]  # a handler is only cut into by one of a higher priority
    late: Annotated[list[Event], MAX_EVENTS]  # last turn's events that had to wait; they get one more chance


Run = Callable[[Robot, Any, int], int]
Handler = Callable[[Robot, Any, Event, int], int]


def _ignore(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    return DONE


def _learn_nothing(robot: Robot, mind: Routines) -> None:
    pass


def sample(
    summary: str,
    run: Run,
    *,
    plain: bool,
    remembers: bool = False,
    memory: type[Routines] = Routines,
    on_scan: Handler = _ignore,
    on_hit_by_bullet: Handler = _ignore,
    on_hit_wall: Handler = _ignore,
    on_hit_robot: Handler = _ignore,
    on_death: Callable[[Robot, Any], None] = _learn_nothing,
) -> Script:
    """Put routines together. `run` never ends. A plain robot takes no wall damage, and has fire assist."""

    def take_step(robot: Robot, mind: Routines, frame: Frame) -> int:
        event, step = frame.event, frame.step
        frame.step += 1
        if event.kind == RUN:
            return run(robot, mind, step)
        if event.kind == SCANNED_ROBOT:
            return on_scan(robot, mind, event, step)
        if event.kind == HIT_BY_BULLET:
            return on_hit_by_bullet(robot, mind, event, step)
        if event.kind == HIT_WALL:
            return on_hit_wall(robot, mind, event, step)
        if event.kind == HIT_ROBOT:
            return on_hit_robot(robot, mind, event, step)
        return DONE

    def turn(robot: Robot, mind: Routines, seat: Seat) -> None:
        if seat.new_round:
            _start(robot, mind, plain, seat.new_battle)
        if seat.last:
            if robot.event_count > 0 and robot.events[robot.event_count - 1].kind == DEATH:
                on_death(robot, mind)
            return
        mind.taken, mind.late_taken = 0, 0
        while _start_handler(robot, mind) or is_over(robot, mind.frames[mind.depth].wait):
            frame = mind.frames[mind.depth]
            frame.wait = SKIP
            while frame.wait == SKIP:
                frame.wait = take_step(robot, mind, frame)
            if frame.wait != DONE:
                mind.watching |= frame.wait == WATCHED_TURN
                break
            mind.depth -= 1
        _end_turn(robot, mind)

    return Script(turn, memory, summary, remembers)


def _start(robot: Robot, mind: Routines, plain: bool, new_battle: bool) -> None:
    if new_battle:
        clear(mind)
    mind.depth, mind.late_count, mind.watching = 0, 0, False
    main = mind.frames[0]
    main.step, main.wait, main.event.kind = 0, SKIP, RUN
    robot.plain = plain
    robot.stopped = True  # so the first stop of a round saves nothing


def _start_handler(robot: Robot, mind: Routines) -> bool:
    """Robocode looks at the head of the queue alone, so an old low event holds back newer high ones."""
    is_late = mind.late_taken < mind.late_count
    if not is_late and mind.taken == robot.event_count:
        return False
    event = mind.late[mind.late_taken] if is_late else robot.events[mind.taken]
    frame = mind.frames[mind.depth]
    if event.kind < frame.event.kind:
        mind.depth += 1
    elif not (event.kind == SCANNED_ROBOT == frame.event.kind and frame.wait == RESCAN):
        return False
    mind.frames[mind.depth].step = 0
    copy(mind.frames[mind.depth].event, event)
    if is_late:
        mind.late_taken += 1
    else:
        mind.taken += 1
    return True


def _end_turn(robot: Robot, mind: Routines) -> None:
    if robot.fire_power > 0.0 and robot.plain and mind.taken > 0:
        # Fire assist: straight after a scan, the shot goes to where the target was seen.
        latest = robot.events[mind.taken - 1]
        if latest.kind == SCANNED_ROBOT and robot.gun_heading == robot.radar_heading:
            robot.assisted, robot.assist_angle = True, absolute_angle(robot.heading + latest.bearing)
    if mind.watching and robot.turn_remaining == 0.0:
        mind.watching, robot.force_scan = False, True
    mind.late_count = robot.event_count - mind.taken
    for index in range(mind.late_count):
        copy(mind.late[index], robot.events[mind.taken + index])
