"""Playing a trace's inputs through the simulator, one turn at a time."""

import functools
import math
from collections.abc import Callable
from typing import Any

from qarena.compiler.kernels import Kernel
from qarena.core.links import Link, call
from qarena.core.records import Buffer, address_of
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.games.game import Status
from qarena.games.post import DROID, EVERYONE, FROM_A_TASK, write_letter
from qarena.games.tanks import robot as commands
from qarena.games.tanks.classic.game import TankSettings, new_world
from qarena.games.tanks.classic.recordings import plain_state
from qarena.games.tanks.classic.recordings.plain_state import Data
from qarena.games.tanks.classic.recordings.traces import RecordedRobot, Trace, Turn
from qarena.games.tanks.classic.rounds import reset, step
from qarena.games.tanks.classic.samples import SAMPLES
from qarena.games.tanks.classic.samples.my_first_team import MEMBERS
from qarena.games.tanks.classic.versions import nearest_known
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import MAX_TURN_DEGREES
from qarena.games.tanks.teams import enrol

_kernel = functools.cache(Kernel)


def _set_max_turn_degrees(robot: Robot, degrees: float) -> None:
    if not math.isnan(degrees):
        robot.max_turn_degrees = min(abs(degrees), MAX_TURN_DEGREES)


CALLS: dict[str, Callable[..., None]] = {
    "setAhead": commands.set_ahead,
    "setTurnRightRadians": commands.set_turn,
    "setTurnGunRightRadians": commands.set_gun_turn,
    "setTurnRadarRightRadians": commands.set_radar_turn,
    "setFire": commands.set_fire,
    "setMaxVelocity": commands.set_max_velocity,
    "setMaxTurnRate": _set_max_turn_degrees,
    "setAdjustGunForRobotTurn": commands.set_adjust_gun_for_body,
    "setAdjustRadarForGunTurn": commands.set_adjust_radar_for_gun,
    "setAdjustRadarForRobotTurn": commands.set_adjust_radar_for_body,
    "setStop": commands.save_amounts,
    "setResume": commands.restore_amounts,
    "scan": commands.scan,
}


class Reenactment:
    """The compiled game, in a trace's starting position. Our own samples stand in for the recorded ones."""

    def __init__(self, trace: Trace) -> None:
        header, count = trace.header, len(trace.header.robots)
        settings = TankSettings.model_validate(
            {
                "field": (header.width, header.height),
                "cooling": header.gun_cooling_rate,
                "inactivity": header.inactivity_time,
                "version": nearest_known(header.engine),
            }
        )
        self.world = world = new_world(settings, count)
        world.replaying, world.start_count = True, count
        world.tank_ranks = Buffer[int].of(count)
        world.bullet_ranks = Buffer[int].of(count * len(trace.turns) + 1)
        for pose, entrant in zip(world.given_starts, header.robots, strict=False):
            pose.x, pose.y, pose.heading = entrant.x, entrant.y, entrant.heading
        enrol(world.roster, [_team_of(header.robots, number) for number in range(count)])
        self.status, self._names = Status(new_battle=True), [entrant.name for entrant in header.robots]
        self.status.variants[:count] = [DROID if entrant.droid else 0 for entrant in header.robots]
        call(_kernel(reset).bind(world, self.status))
        self._step = _kernel(step).bind(world, self.status)
        self._seat = Seat()
        self.tanks = list(world.tanks)
        self._samples = [
            self._enter(trace, entrant, tank.robot) for entrant, tank in zip(header.robots, self.tanks, strict=True)
        ]

    def _enter(self, trace: Trace, entrant: RecordedRobot, robot: Robot) -> Link | None:
        if entrant.scripted:
            robot.plain, robot.stopped = not entrant.advanced, True
            return None
        script = (SAMPLES | MEMBERS).get(entrant.name.partition(" ")[0].rpartition(".")[2].removesuffix("*"))
        if script is None:
            raise InputError(f"{trace.path}, line 1: {entrant.name!r} is neither scripted nor a sample robot.")
        return _kernel(script.turn).bind(robot, script.memory(), self._seat)

    def play(self, turn: Turn) -> Data:
        """Play one turn with its recorded calls and order, and return all that came of it."""
        world = self.world
        robots = self._take_orders(turn)
        for rank, index in enumerate(turn.robot_order):
            world.tank_ranks[index] = rank
        for rank, number in enumerate(turn.bullet_order):
            if 0 <= number < len(world.bullet_ranks):
                world.bullet_ranks[number] = rank
        call(self._step)
        for index, (robot, tank) in enumerate(zip(robots, self.tanks, strict=True)):
            if robot is not None:
                robot |= {"state": plain_state.state_of(tank), "events": plain_state.events_of(world, tank.robot)}
                robot["messages"] = plain_state.messages_of(world, index)
        bullets = plain_state.bullets_of(world)
        return {
            "robots": robots,
            "bullets": [plain_state.flight_of(bullet) for bullet in bullets if not bullet.ended],
            "bullet_order": [bullet.number for bullet in bullets],
            "idle_turns": world.idle_turns,
            "idle_energy": world.idle_energy,
            "round_over": self.status.over,
        }

    def _take_orders(self, turn: Turn) -> list[Data | None]:
        self._seat.new_battle = self._seat.new_round = self.world.time == 0
        robots: list[Data | None] = []
        for tank, sample, recorded in zip(self.tanks, self._samples, turn.robots, strict=True):
            if not tank.alive:
                robots.append(None)
            elif sample is not None:
                call(sample)
                robots.append({"intent": plain_state.intent_of(tank.robot)})
            else:
                for name, *arguments in recorded.calls if recorded else ():
                    CALLS.get(name, self._send)(tank.robot, *arguments)
                robots.append({"intent": None})
        return robots

    def _send(self, robot: Robot, receiver: str | None, numbers: list[float]) -> None:
        """Robocode gives a message to each member whose name starts as the receiver's does."""
        if receiver is None:
            write_letter(robot.outbox, EVERYONE, FROM_A_TASK, numbers)
            return
        for index, (tank, name) in enumerate(zip(self.tanks, self._names, strict=True)):
            is_in_team = robot.is_mate[index] or address_of(tank.robot) == address_of(robot)
            if is_in_team and name.startswith(receiver):
                write_letter(robot.outbox, tank.robot.number, FROM_A_TASK, numbers)

    def adopt(self, turn: Turn) -> None:
        """Take over the last bits of a turn that has just been played, and has been found to match."""
        for tank, recorded in zip(self.tanks, turn.robots, strict=True):
            if recorded is not None:
                _assign(tank, recorded.state, plain_state.STATUS)
                _assign(tank.robot, recorded.state, (*plain_state.STATUS, *plain_state.REMAINING))
                for event, data in zip(tank.robot.events, recorded.events, strict=False):
                    _assign(event, data, ("bearing", "distance"))
                numbers = [number for message in recorded.messages for number in message["numbers"]]
                tank.robot.inbox.numbers[: len(numbers)] = numbers
        flying = [bullet for bullet in plain_state.bullets_of(self.world) if not bullet.ended]
        for bullet, data in zip(flying, turn.bullets, strict=True):
            _assign(bullet, data, ("x", "y"))
        self.world.idle_energy = turn.idle_energy


def _team_of(robots: list[RecordedRobot], number: int) -> int:
    """Number a robot's team after its first member."""
    teams = [robot.team for robot in robots]
    return number if teams[number] < 0 else teams.index(teams[number])


def _assign(record: Any, data: Data, names: tuple[str, ...]) -> None:
    for name in data.keys() & names:
        setattr(record, name, data[name])
