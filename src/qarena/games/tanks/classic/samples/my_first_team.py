"""sampleteam.MyFirstLeader and sampleteam.MyFirstDroid."""

import math

from qarena.core.primitives import clear, copy
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Script
from qarena.games.post import DROID
from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, is_over
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.classic.samples.my_first_robot import on_hit_by_bullet
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot, set_radar_turn
from qarena.games.tanks.steps import DONE, GUN_TURNED
from qarena.games.tanks.teams import POINT, tell_colours, tell_point


def lead(robot: Robot, mind: Routines, step: int) -> int:
    """Seesaw, with the radar spinning."""
    if step == 0:
        tell_colours(robot)
    if step % 2 == 1:
        return ahead(robot, -100.0)
    set_radar_turn(robot, math.radians(10000.0))
    return ahead(robot, 100.0)


def on_scan(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    """Tell the droids where an enemy is."""
    if not robot.is_mate[event.other]:
        east, north = unit_vector(math.radians(degrees(robot.heading) + degrees(event.bearing)))
        tell_point(robot, robot.x + event.distance * east, robot.y + event.distance * north)
    return DONE


class Order(Record):
    """The first point among one turn's messages."""

    is_given: bool
    x: float
    y: float


class Droid(Record):
    """Its one handler takes two turns at least, and a message waits for one turn at most."""

    wait: int  # what the handler waits for, or DONE
    late: Order
    new: Order


def obey(robot: Robot, droid: Droid, seat: Seat) -> None:
    """Turn the gun to the oldest point that is still in Robocode's queue, and then fire."""
    if seat.new_round:
        clear(droid)
    copy(droid.late, droid.new)
    droid.new.is_given = False
    for index in range(robot.inbox.count - 1, -1, -1):
        letter, numbers = robot.inbox.letters[index], robot.inbox.numbers
        if letter.subject == POINT:
            droid.new.is_given, droid.new.x, droid.new.y = True, numbers[letter.start], numbers[letter.start + 1]
    if seat.last or not is_over(robot, droid.wait):
        return
    order = droid.late if droid.late.is_given else droid.new
    if droid.wait == GUN_TURNED:
        droid.wait = fire(robot, 3.0)
    elif order.is_given:
        direction = math.degrees(arctan2(order.x - robot.x, order.y - robot.y))
        droid.wait = gun_right(robot, wrapped(direction - degrees(robot.gun_heading)))
    else:
        droid.wait = DONE


MEMBERS = {
    "MyFirstLeader": sample(
        "Seesaws, and tells its droids where the enemies are.",
        lead,
        plain=False,
        on_scan=on_scan,
        on_hit_by_bullet=on_hit_by_bullet,
    ),
    "MyFirstDroid": Script(obey, Droid, "A droid that stands, and fires at where it is told.", False, DROID),
}
