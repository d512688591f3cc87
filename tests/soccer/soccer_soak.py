"""Drive six robots hard at random, and record the worst that happens, by geometry that the game does not share."""

import math

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link, call
from qarena.core.random import Rng, below, uniform
from qarena.core.records import Record
from qarena.games.soccer.physics.pitch import BALL, new_pitch
from qarena.games.soccer.physics.step import advance, command
from qarena.games.soccer.placement import scatter

SCATTER_STEPS = 2000


class Soak(Record):
    advance: Link
    rng: Rng
    steps: int
    chasing: bool
    not_finite: int
    # The least room, in metres, between a centre and a wall or a robot's outline. Passing through takes it below 0.
    robot_to_wall: float = 1.0
    ball_to_wall: float = 1.0
    robot_to_robot: float = 1.0
    ball_to_robot: float = 1.0
    longest_move: float  # in one step


def room_to_walls(body):
    x, y = abs(body.x), abs(body.y)
    outside_post = math.sqrt(max(0.75 - x, 0.0) ** 2 + max(0.2 - y, 0.0) ** 2)
    return min(0.65 - y, 0.85 - x, (1.318 - x - y) / math.sqrt(2.0), outside_post)


def room_to_robot(body, robot):
    dx, dy = body.x - robot.x, body.y - robot.y
    return max(abs(dx * robot.cos + dy * robot.sin), abs(dy * robot.cos - dx * robot.sin)) - 0.0375


def drive(soak, pitch):
    """Full-throttle noise, or a scrum at the ball, which is what squeezes it into walls and corners."""
    ball = pitch.bodies[BALL]
    for index in range(6):
        robot = pitch.bodies[index]
        if below(soak.rng, 8) == 0:
            command(pitch, index, 4.0 * uniform(soak.rng) - 2.0, 4.0 * uniform(soak.rng) - 2.0)
        elif soak.chasing and below(soak.rng, 2) == 0:
            turn = math.copysign(0.25, (ball.y - robot.y) * robot.cos - (ball.x - robot.x) * robot.sin)
            command(pitch, index, 1.0 - turn, 1.0 + turn)


def inspect(soak, pitch):
    for number in range(7):
        index = number if number < 6 else BALL
        body = pitch.bodies[index]
        soak.not_finite += not math.isfinite(body.x + body.y + body.vx + body.vy + body.cos + body.sin + body.omega)
        soak.longest_move = max(soak.longest_move, math.sqrt(body.moved_x**2 + body.moved_y**2))
        if index == BALL:
            soak.ball_to_wall = min(soak.ball_to_wall, room_to_walls(body))
        else:
            soak.robot_to_wall = min(soak.robot_to_wall, room_to_walls(body))
            soak.ball_to_robot = min(soak.ball_to_robot, room_to_robot(pitch.bodies[BALL], body))
            for other in range(index):
                soak.robot_to_robot = min(soak.robot_to_robot, room_to_robot(pitch.bodies[other], body))


def run(soak, pitch):
    for step in range(soak.steps):
        if step % SCATTER_STEPS == 0:
            scatter(pitch, soak.rng, 0.11)
            soak.chasing = not soak.chasing
        drive(soak, pitch)
        call(soak.advance)
        inspect(soak, pitch)


def soaked(steps):
    pitch = new_pitch()
    soak = Soak(steps=steps, advance=library_kernel(advance).bind(pitch))
    call(library_kernel(run).bind(soak, pitch))
    return soak
