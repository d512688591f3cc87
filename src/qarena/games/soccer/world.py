"""What the soccer games share: the pitch, and the camera and the radio between it and the robots' code."""

import functools
import math
import types
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from qarena.core.primitives import clear
from qarena.core.random import Rng, normal, uniform
from qarena.core.records import Record
from qarena.games.soccer.camera import Camera, look
from qarena.games.soccer.physics.pitch import (
    BALL,
    FIRASIM_MATERIALS,
    MATERIALS,
    Body,
    Materials,
    Pitch,
    fit_robots,
    new_pitch,
)
from qarena.games.soccer.physics.step import command
from qarena.games.soccer.placement import Start
from qarena.games.soccer.reality import Reality, draw_reality
from qarena.games.soccer.robot import BODIES, Mover, Robot, command_before, equip, note_command
from qarena.games.soccer.settings import PitchSettings


class World(Record):
    """Each game extends it, and `new_world` adds the robots."""

    pitch: Pitch
    camera: Camera
    materials: Materials
    lowest: Reality
    highest: Reality
    nominal: Reality  # what the robots are told
    reality: Reality  # of this round
    start: Start
    steps: int
    if TYPE_CHECKING:
        robots: list[Robot]  # the blue team, and then the yellow


W = TypeVar("W", bound=World)


@functools.cache
def _with_robots(kind: type, team_size: int) -> type:
    robots: Any = types.GenericAlias(list, BODIES[team_size])
    members = {"__module__": __name__, "__annotations__": {"robots": Annotated[robots, 2 * team_size]}}
    return types.new_class(kind.__name__, (kind,), exec_body=lambda namespace: namespace.update(members))


def new_world(kind: type[W], settings: PitchSettings, **values: Any) -> W:
    """Return a world of this kind, with these values for its own fields."""
    sized: type[W] = _with_robots(cast(type, kind), settings.team_size)
    return sized(
        pitch=new_pitch(settings.team_size),
        materials=FIRASIM_MATERIALS if settings.physics == "firasim" else MATERIALS[settings.version],
        lowest=settings.reality(min),
        highest=settings.reality(max),
        nominal=settings.nominal(),
        start=settings.start(),
        **values,
    )


def begin(world: World, rng: Rng) -> None:
    """Draw a round's reality, and give it new robots. They have yet to be placed."""
    draw_reality(world.reality, world.lowest, world.highest, rng)
    fit_robots(world.pitch, world.materials, world.reality)
    world.steps, world.nominal.step_seconds = 0, world.reality.step_seconds
    for index in range(len(world.robots)):
        clear(world.robots[index])
        equip(world.robots[index], world.pitch.field, world.nominal)


def send(world: World, index: int) -> None:
    """Take a robot's command, and give its wheels the one that arrives now.

    A delay acts the same wherever in the loop it lies, so all of it is put here. Part of a step blends two commands.
    """
    robot = world.robots[index]
    note_command(robot)
    left, right = robot.left, robot.right
    if world.reality.delay > 0.0:
        steps = world.reality.delay / world.reality.step_seconds
        whole = int(steps)
        left, right = command_before(robot, whole)
        older_left, older_right = command_before(robot, whole + 1)
        left, right = left + (steps - whole) * (older_left - left), right + (steps - whole) * (older_right - right)
    command(world.pitch, index, left, right)


def _film(mover: Mover, body: Body, rate: float) -> None:
    mover.x, mover.y, mover.cos, mover.sin = body.x, body.y, body.cos, body.sin
    mover.vx, mover.vy, mover.omega = body.moved_x * rate, body.moved_y * rate, body.turned * rate


def _blur(mover: Mover, reality: Reality, rng: Rng) -> None:
    if reality.noise > 0.0:
        mover.x += reality.noise * normal(rng)
        mover.y += reality.noise * normal(rng)
    if reality.speed_noise > 0.0:
        mover.vx += reality.speed_noise * normal(rng)
        mover.vy += reality.speed_noise * normal(rng)
    if reality.heading_noise > 0.0:
        heading = math.atan2(mover.sin, mover.cos) + reality.heading_noise * normal(rng)
        mover.cos, mover.sin = math.cos(heading), math.sin(heading)


def film(world: World, rng: Rng, at_rest: bool) -> None:
    """Take a frame, unless it is lost. None is lost while all is `at_rest`, since a real restart takes seconds."""
    camera, reality, robots = world.camera, world.reality, len(world.robots)
    if reality.lost_frames > 0.0 and not at_rest and uniform(rng) < reality.lost_frames:
        camera.age += reality.step_seconds
        return
    camera.age, rate = 0.0, 1.0 / reality.step_seconds
    _film(camera.ball, world.pitch.bodies[BALL], rate)
    for index in range(robots):
        _film(camera.robots[index], world.pitch.bodies[index], rate)
    if reality.noise + reality.speed_noise + reality.heading_noise > 0.0:
        for index in range(robots + 1):
            _blur(camera.robots[index] if index < robots else camera.ball, reality, rng)


def show_alone(world: World, rng: Rng, step_limit: int) -> None:
    """Show blue 0 the field and the clock, in a game in which no other robot has a seat."""
    robot, seconds = world.robots[0], world.reality.step_seconds
    robot.restarted = world.steps == 0
    film(world, rng, robot.restarted)
    look(robot, world.camera, 0, 0)
    robot.clock, robot.time_left = world.steps * seconds, (step_limit - world.steps) * seconds
