"""sample.Corners."""

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, rescan, resume, right, stop
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import DONE, SKIP, power_for_distance

APPROACH_STEPS = 5
SWEEP_STEPS = 30


class Memory(Routines):
    corner: float  # the heading in which it sets off; kept from round to round
    opponents: int
    wary: bool  # it stops to fire


def run(robot: Robot, mind: Memory, step: int) -> int:
    match step:
        case 0:
            mind.opponents, mind.wary = robot.others + robot.mates_alive, False
            return right(robot, wrapped(mind.corner - degrees(robot.heading)))
        case 1 | 3:
            mind.wary = True
            return ahead(robot, 5000.0)
        case 2:
            return right(robot, -90.0)
        case 4:
            return gun_right(robot, -90.0)
    sweep = (step - APPROACH_STEPS) // SWEEP_STEPS
    return gun_right(robot, -3.0 if sweep % 2 == 0 else 3.0)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return stop(robot) if mind.wary else SKIP
        case 1:
            return fire(robot, power_for_distance(event.distance, robot.energy))
        case 2 if mind.wary:
            return rescan(robot)
        case 3:
            return resume(robot)
    return DONE


def on_death(robot: Robot, mind: Memory) -> None:
    others = robot.others + robot.mates_alive
    if robot.corners_stays_put:
        did_badly = others >= 0.75 * mind.opponents
    else:
        did_badly = mind.opponents - others < 0.75 * mind.opponents
    if did_badly:
        mind.corner = -90.0 if mind.corner == 180.0 else mind.corner + 90.0


SCRIPT = sample(
    "Makes for a corner and sweeps its gun; tries another after a poor round.",
    run,
    plain=True,
    remembers=True,
    memory=Memory,
    on_scan=on_scan,
    on_death=on_death,
)
