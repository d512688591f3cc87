"""Handing a robot its events, in Robocode's order."""

from qarena.core.primitives import clear, copy, fail
from qarena.games.tanks.events import HIT_ROBOT, MAX_EVENTS, SCANNED_ROBOT, Event
from qarena.games.tanks.robot import Robot

_SPARE = MAX_EVENTS - 1  # the last place is kept free for sorting


def add_event(robot: Robot, kind: int) -> Event:
    """A new event for the caller to fill in."""
    if not 0 <= robot.event_count < _SPARE:
        fail("One robot has more than {} events in a turn, which the simulator has no room for.", _SPARE)
    event = robot.events[robot.event_count]
    robot.event_count += 1
    clear(event)
    event.kind = kind
    return event


def sort_events(robot: Robot) -> None:
    """A stable insertion sort: there are seldom more than two."""
    events = robot.events
    for unsorted in range(1, robot.event_count):
        copy(events[_SPARE], events[unsorted])
        place = unsorted
        while place > 0 and _comes_before(events[_SPARE], events[place - 1]):
            copy(events[place], events[place - 1])
            place -= 1
        copy(events[place], events[_SPARE])


def _comes_before(event: Event, other: Event) -> bool:
    if event.kind != other.kind:
        return event.kind < other.kind
    if event.kind == SCANNED_ROBOT:
        # Robocode truncates the difference, so less than a pixel is a tie.
        return event.distance - other.distance <= -1.0
    return event.kind == HIT_ROBOT and event.my_fault and not other.my_fault
