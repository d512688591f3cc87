"""sample.Tracker."""

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, rescan, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot, set_adjust_gun_for_body
from qarena.games.tanks.steps import DONE, SKIP

NO_TARGET = -1


class Memory(Routines):
    target: int
    searched: int  # turns of the gun since the target was seen
    gun_step: float


def run(robot: Robot, mind: Memory, step: int) -> int:
    if step == 0:
        mind.target, mind.searched, mind.gun_step = NO_TARGET, 0, 10.0
        set_adjust_gun_for_body(robot, True)
    else:
        mind.searched += 1
        if mind.searched > 2:
            mind.gun_step = 10.0 if mind.searched > 5 else -10.0
        if mind.searched > 11:
            mind.target = NO_TARGET
    return gun_right(robot, mind.gun_step)


def _aim(robot: Robot, mind: Memory, event: Event) -> int:
    mind.target = event.other
    mind.gun_step = wrapped(degrees(event.bearing) + (degrees(robot.heading) - degrees(robot.radar_heading)))
    return gun_right(robot, mind.gun_step)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    if step > 0:
        return _approach(robot, event, step) if event.distance > 150.0 else _attack(robot, event, step)
    if mind.target != NO_TARGET and mind.target != event.other:
        return DONE
    mind.searched = 0
    return _aim(robot, mind, event)


def _approach(robot: Robot, event: Event, step: int) -> int:
    match step:
        case 1:
            return right(robot, degrees(event.bearing))
        case 2:
            return ahead(robot, event.distance - 140.0)
    return DONE


def _attack(robot: Robot, event: Event, step: int) -> int:
    match step:
        case 1:
            return fire(robot, 3.0)
        case 2:
            in_front = -90.0 < degrees(event.bearing) <= 90.0
            return ahead(robot, -40.0 if in_front else 40.0) if event.distance < 100.0 else SKIP
        case 3:
            return rescan(robot)
    return DONE


def on_hit_robot(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return _aim(robot, mind, event)
        case 1:
            return fire(robot, 3.0)
        case 2:
            return ahead(robot, -50.0)
    return DONE


SCRIPT = sample(
    "Picks a target, closes in and fires hard.",
    run,
    plain=True,
    memory=Memory,
    on_scan=on_scan,
    on_hit_robot=on_hit_robot,
)
