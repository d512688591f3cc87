"""Robocode's blocking calls. Each gives a command and waits for it, as in `yield from tanks.ahead(robot, 100)`.

Each takes at least one turn.
"""

from collections.abc import Iterator

from qarena.games.tanks.robot import Robot, set_ahead, set_fire, set_gun_turn, set_radar_turn, set_turn


def ahead(robot: Robot, distance: float) -> Iterator[None]:
    """Drive this far, and wait until the tank has arrived or has hit something."""
    set_ahead(robot, distance)
    yield
    while robot.distance_remaining != 0.0:
        yield


def back(robot: Robot, distance: float) -> Iterator[None]:
    """Drive this far backwards, and wait until the tank has arrived or has hit something."""
    yield from ahead(robot, -distance)


def turn(robot: Robot, angle: float) -> Iterator[None]:
    """Turn the body clockwise by an angle in radians, and wait until it has turned."""
    set_turn(robot, angle)
    yield
    while robot.turn_remaining != 0.0:
        yield


def turn_gun(robot: Robot, angle: float) -> Iterator[None]:
    """Turn the gun clockwise by an angle in radians, and wait until it has turned."""
    set_gun_turn(robot, angle)
    yield
    while robot.gun_turn_remaining != 0.0:
        yield


def turn_radar(robot: Robot, angle: float) -> Iterator[None]:
    """Turn the radar clockwise by an angle in radians, and wait until it has turned."""
    set_radar_turn(robot, angle)
    yield
    while robot.radar_turn_remaining != 0.0:
        yield


def fire(robot: Robot, power: float) -> Iterator[None]:
    """Fire with this power, and wait for one turn. As in Robocode, a hot gun does not fire."""
    set_fire(robot, power)
    yield
