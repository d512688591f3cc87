"""How the camera and the robots fall short of the ideal."""

from qarena.core.random import Rng, uniform
from qarena.core.records import Record
from qarena.games.soccer.field import ACCELERATION, ROBOT_SIZE, STEP_SECONDS, TOP_SPEED


class Reality(Record):
    """This holds a value for each of the game's settings of the same names."""

    delay: float
    noise: float
    heading_noise: float
    speed_noise: float
    lost_frames: float
    top_speed: float = TOP_SPEED
    acceleration: float = ACCELERATION
    dead_zone: float
    robot_size: float = ROBOT_SIZE
    step_seconds: float = STEP_SECONDS


def between(rng: Rng, low: float, high: float) -> float:
    """Draw a number from a range. A range of one number uses up no luck."""
    return low if low == high else low + (high - low) * uniform(rng)


def draw_reality(drawn: Reality, low: Reality, high: Reality, rng: Rng) -> None:
    """Give `drawn` the values of one round."""
    drawn.delay = between(rng, low.delay, high.delay)
    drawn.noise = between(rng, low.noise, high.noise)
    drawn.heading_noise = between(rng, low.heading_noise, high.heading_noise)
    drawn.speed_noise = between(rng, low.speed_noise, high.speed_noise)
    drawn.lost_frames = between(rng, low.lost_frames, high.lost_frames)
    drawn.top_speed = between(rng, low.top_speed, high.top_speed)
    drawn.acceleration = between(rng, low.acceleration, high.acceleration)
    drawn.dead_zone = between(rng, low.dead_zone, high.dead_zone)
    drawn.robot_size = between(rng, low.robot_size, high.robot_size)
    drawn.step_seconds = between(rng, low.step_seconds, high.step_seconds)
