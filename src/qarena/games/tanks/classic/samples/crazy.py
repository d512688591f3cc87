"""sample.Crazy."""

from qarena.games.tanks.classic.samples.calls import fire, wait_for_right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot, set_ahead
from qarena.games.tanks.steps import DONE

FAR = 40000.0


class Memory(Routines):
    distance: float  # as last ordered


def run(robot: Robot, mind: Memory, step: int) -> int:
    match step % 3:
        case 0:
            mind.distance = FAR
            set_ahead(robot, FAR)
            return wait_for_right(robot, 90.0)
        case 1:
            return wait_for_right(robot, -180.0)
    return wait_for_right(robot, 180.0)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    return fire(robot, 1.0) if step == 0 else DONE


def reverse(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    mind.distance = -mind.distance
    set_ahead(robot, mind.distance)
    return DONE


def on_hit_robot(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    return reverse(robot, mind, event, step) if event.my_fault else DONE


SCRIPT = sample(
    "Drives in wide curves, and reverses at whatever it hits.",
    run,
    plain=False,
    memory=Memory,
    on_scan=on_scan,
    on_hit_wall=reverse,
    on_hit_robot=on_hit_robot,
)
