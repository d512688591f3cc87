"""All that the physics keeps: the bodies, the materials and the contacts between them."""

import math
from typing import Annotated

from qarena.core.primitives import clear, copy
from qarena.core.random import Rng, uniform
from qarena.core.records import Record
from qarena.games.soccer.field import (
    ACCELERATION,
    BALL_RADIUS,
    CORNER_CUT,
    FIELDS,
    HALF_TRACK,
    MAX_ROBOTS,
    ROBOT_SIZE,
    STEP_SECONDS,
    TEAM_SIZE,
    Field,
)
from qarena.games.soccer.reality import Reality

LONGEST_SUBSTEP = STEP_SECONDS / 3

ROBOT_MASS, ROBOT_INERTIA = 0.153, 1.72e-4
WHEEL_ARM = 0.03875
# A push at one wheel, per kilogram of robot, turns it by this.
TURNING = ROBOT_MASS * WHEEL_ARM / ROBOT_INERTIA
BALL_MASS = 0.043
SPHERE_INERTIA = 0.4  # times mass and squared radius

# Bodies are numbered: the blue robots, the yellow robots, room for more, the ball, then four walls for each quadrant.
NOBODY = -1
BALL = MAX_ROBOTS
FIRST_WALL = BALL + 1
SIDE_WALL, END_WALL, GOAL_BACK, CORNER_PIECE = range(4)
WALLS_PER_QUADRANT = 4
BODIES = FIRST_WALL + 4 * WALLS_PER_QUADRANT
MAX_PAIRS = math.comb(FIRST_WALL, 2) + FIRST_WALL * WALLS_PER_QUADRANT


class Materials(Record):
    """Grip and rolling are rSim's, as measured. Contacts are fitted to its traces, since ours are flat."""

    grip: float = ACCELERATION
    # The motors' torque rocks a robot onto its casters, so a push straight ahead takes time to build up.
    take_up: float = 285.0  # m/s3 at which it can grow
    braking_take_up: float = 300.0  # what is added to that while it brakes
    thrust: float = math.inf  # m/s2 that it can have while both wheels speed it up
    heft: float = 1.0  # a robot's mass, as a multiple of rSim's
    side_grip: float = 9.81
    half_track: float = HALF_TRACK
    ball_grip: float = 9.81  # m/s2 while the ball slides
    rolling_drag: float = 0.14  # m/s2 once it rolls
    wall_bounce: float = 0.524  # of the ball; nothing else bounces
    bounce_fade: float = 0.024  # what that loses for each m/s of the ball's approach
    bounce_lateness: float = 0.005  # seconds for which a ball goes on sliding into a wall: one of rSim's substeps
    wall_drag: float = 0.096  # the share of its speed along a wall that a bounce takes, besides what friction does
    robot_wall_friction: float = 0.23
    robot_robot_friction: float = 0.1
    ball_wall_friction: float = 1.0
    ball_robot_friction: float = 0.5
    wall_roll_friction: float = 0.208  # upright friction, which brakes the ball's rolling
    robot_roll_friction: float = 0.1
    stiffness: float = 0.2  # the share of an overlap that is undone in a substep


MATERIALS = {
    1: Materials(
        take_up=math.inf,
        wall_bounce=0.52,
        bounce_fade=0.0,
        bounce_lateness=math.inf,
        wall_drag=0.0,
        robot_wall_friction=0.2,
        wall_roll_friction=0.19,
    ),
    2: Materials(),
}
"""For each value of `game.version`."""
FIRASIM_MATERIALS = Materials(
    take_up=math.inf,
    thrust=1.25,
    heft=15.7,
    half_track=0.04,
    rolling_drag=0.08,
    robot_wall_friction=0.5,
    robot_robot_friction=0.5,
    ball_robot_friction=0.3,
)
"""As its settings give them, or as they were measured there. Its robots brake and turn with a grip of 4 to 5 m/s2."""


class Body(Record):
    """The ball, or a square: a robot, or a wall, which nothing can move."""

    x: float
    y: float
    vx: float
    vy: float
    cos: float = 1.0  # of the heading
    sin: float
    omega: float
    half_size: float
    inverse_mass: float
    inverse_inertia: float
    # How far it went in the last step.
    moved_x: float
    moved_y: float
    turned: float


class Wheels(Record):
    left: float  # the target speeds of the rims, in m/s
    right: float
    # The impulses that the floor has given so far in this substep, per kilogram of robot.
    left_push: float
    right_push: float
    side_push: float
    most_push: float  # that the floor can give each wheel in this substep
    push_growth: float  # of that, from one substep to the next
    loaded: bool  # the robot touches something in this substep
    blocked: bool  # it touched a wall or a robot in this step


class Pair(Record):
    first: int
    second: int


class Contact(Record):
    """A point where two bodies overlap. The normal points from the first to the second."""

    first: int
    second: int
    normal_x: float
    normal_y: float
    # Each body's lever about its centre, for an impulse along the normal and along the tangent.
    first_normal_arm: float
    second_normal_arm: float
    first_tangent_arm: float
    second_tangent_arm: float
    normal_mass: float
    tangent_mass: float
    coupling: float  # the sliding that a unit of impulse along the normal causes
    friction: float
    parting_speed: float  # the least at which the bodies must separate
    normal_impulse: float
    tangent_impulse: float


class Pitch(Record):
    field: Field
    robots: int
    materials: Materials
    # What `fit_robots` works out from a round's reality.
    substeps: int
    substep_seconds: float
    top_speed: float
    dead_zone: float  # as a share of the top speed
    robot_size: float
    turning: float
    bodies: Annotated[list[Body], BODIES]
    wheels: Annotated[list[Wheels], MAX_ROBOTS]
    # The velocity at which the ball's spin would roll it.
    roll_x: float
    roll_y: float
    toucher: int = NOBODY  # the robot that touched the ball last
    pair_count: int
    pairs: Annotated[list[Pair], MAX_PAIRS]
    contact_count: int
    contacts: Annotated[list[Contact], 2 * MAX_PAIRS]


def first_wall_near(x: float, y: float) -> int:
    """The number of the first of the four walls in a point's quadrant."""
    return FIRST_WALL + WALLS_PER_QUADRANT * ((1 if x < 0.0 else 0) + (2 if y < 0.0 else 0))


def new_pitch(team_size: int = TEAM_SIZE) -> Pitch:
    """A pitch with its walls built, for rSim's robots. The robots and the ball have yet to be placed."""
    pitch = Pitch(field=FIELDS[team_size], robots=2 * team_size)
    fit_robots(pitch, Materials(), Reality())
    end, side, slant = pitch.field.half_length, pitch.field.half_width, math.sqrt(0.5)
    half = end * 2 / 3
    centres = {
        SIDE_WALL: (end / 2, side + half),
        END_WALL: (end + half, pitch.field.goal_half_width + half),
        GOAL_BACK: (end + pitch.field.goal_depth + half, 0.0),
        CORNER_PIECE: (end - CORNER_CUT / 2 + half * slant, side - CORNER_CUT / 2 + half * slant),
    }
    for east, north in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
        for kind, (x, y) in centres.items():
            wall = pitch.bodies[first_wall_near(east, north) + kind]
            wall.x, wall.y, wall.half_size = east * x, north * y, half
            if kind == CORNER_PIECE:
                wall.cos = wall.sin = slant
    return pitch


def fit_robots(pitch: Pitch, materials: Materials, reality: Reality) -> None:
    """Prepare for a round, before any robot is placed."""
    scale = reality.robot_size / ROBOT_SIZE
    copy(pitch.materials, materials)
    pitch.materials.grip, pitch.materials.half_track = reality.acceleration, scale * materials.half_track
    pitch.substeps = math.ceil(reality.step_seconds / LONGEST_SUBSTEP - 1e-9)
    pitch.substep_seconds = reality.step_seconds / pitch.substeps
    pitch.top_speed, pitch.dead_zone = reality.top_speed, reality.dead_zone / reality.top_speed
    pitch.robot_size, pitch.turning = reality.robot_size, TURNING / scale


def place_robot(pitch: Pitch, index: int, x: float, y: float, heading: float) -> None:
    """Put a robot down at rest."""
    robot = pitch.bodies[index]
    clear(robot)
    clear(pitch.wheels[index])
    robot.x, robot.y, robot.cos, robot.sin = x, y, math.cos(heading), math.sin(heading)
    robot.half_size, scale = pitch.robot_size / 2.0, pitch.robot_size / ROBOT_SIZE
    robot.inverse_mass = 1.0 / (ROBOT_MASS * pitch.materials.heft)
    robot.inverse_inertia = 1.0 / (ROBOT_INERTIA * scale * scale * pitch.materials.heft)


def bench_robot(pitch: Pitch, index: int) -> None:
    """Put a robot that takes no part beyond the walls, where it touches nothing."""
    beyond = pitch.field.half_width + 2.0 * pitch.field.half_length
    place_robot(pitch, index, 2.0 * pitch.robot_size * index, beyond, 0.0)


def place_ball(pitch: Pitch, x: float, y: float) -> None:
    """Put the ball down at rest."""
    ball = pitch.bodies[BALL]
    clear(ball)
    ball.x, ball.y, ball.half_size = x, y, BALL_RADIUS
    ball.inverse_mass = 1.0 / BALL_MASS
    ball.inverse_inertia = 1.0 / (SPHERE_INERTIA * BALL_MASS * BALL_RADIUS**2)
    pitch.roll_x = pitch.roll_y = 0.0
    pitch.toucher = NOBODY


def either_way(rng: Rng, limit: float) -> float:
    """A number from -limit to limit, by lot."""
    return limit * (2.0 * uniform(rng) - 1.0)


def vary(materials: Materials, variation: float, rng: Rng) -> None:
    """Change the materials by lot. Contacts, the least certain, are off by up to `variation`, and the rest by less."""
    materials.grip *= 1.0 + either_way(rng, variation / 5.0)
    materials.side_grip *= 1.0 + either_way(rng, variation / 5.0)
    materials.half_track *= 1.0 + either_way(rng, variation / 10.0)
    materials.wall_bounce *= 1.0 + either_way(rng, variation / 5.0)
    materials.robot_wall_friction *= 1.0 + either_way(rng, variation)
    materials.robot_robot_friction *= 1.0 + either_way(rng, variation)
    materials.ball_wall_friction *= 1.0 + either_way(rng, variation)
    materials.ball_robot_friction *= 1.0 + either_way(rng, variation)
    materials.wall_roll_friction *= 1.0 + either_way(rng, variation)
    materials.robot_roll_friction *= 1.0 + either_way(rng, variation)
