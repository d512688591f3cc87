"""rSoccer's VSS-v0 observation: 40 scaled numbers, their names, and how a robot can be made to see them."""

from collections.abc import Sequence

from qarena.games.soccer.field import TEAM_SIZE, TOP_SPEED
from qarena.games.soccer.robot import Mover, Robot

PLACE_SCALE = 0.9
SPEED_SCALE = TOP_SPEED
SPIN_SCALE = TOP_SPEED / 0.04
BOUND = 1.2
SCALES = {"x": PLACE_SCALE, "y": PLACE_SCALE, "vx": SPEED_SCALE, "vy": SPEED_SCALE, "omega": SPIN_SCALE}
SCALES |= {"sin": 1.0, "cos": 1.0}
BALL_FIELDS = ("x", "y", "vx", "vy")
BLUE_FIELDS = ("x", "y", "sin", "cos", "vx", "vy", "omega")
YELLOW_FIELDS = ("x", "y", "vx", "vy", "omega")
NAMES = (
    *(f"ball_{field}" for field in BALL_FIELDS),
    *(f"blue{number}_{field}" for number in range(TEAM_SIZE) for field in BLUE_FIELDS),
    *(f"yellow{number}_{field}" for number in range(TEAM_SIZE) for field in YELLOW_FIELDS),
)


def _entries(robot: Robot) -> list[tuple[Mover, str]]:
    bodies: list[tuple[Mover, Sequence[str]]] = [(robot.ball, BALL_FIELDS)]
    bodies += [(blue, BLUE_FIELDS) for blue in (robot, *robot.mates)]
    bodies += [(yellow, YELLOW_FIELDS) for yellow in robot.opponents]
    return [(body, field) for body, fields in bodies for field in fields]


def read_observation(robot: Robot, observation: Sequence[float]) -> None:
    """Let a robot see what blue 0 sees in this observation. It does not give the yellow robots' headings."""
    for (body, field), number in zip(_entries(robot), observation, strict=True):
        setattr(body, field, number * SCALES[field])


def wheel_command(robot: Robot) -> tuple[float, float]:
    return robot.left, robot.right
