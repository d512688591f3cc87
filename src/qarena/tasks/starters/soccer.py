"""What each robot of this team senses, what it can do and what it is paid. Change any of it, and train again.

The manual's page docs/reference/soccer.md lists all that `robot` senses, and every skill in `soccer`.
"""

from dataclasses import dataclass

from qarena import Choice, Range, soccer
from qarena.soccer import Robot

# state() returns one raw number for each entry, in this order. A table bins them, and a network scales them.
# Places are in metres from the centre spot, and your team always attacks +x.
STATE = {
    "ball_x": Range(-0.75, 0.75, bins=[-0.58, -0.25, 0.25], unit="m"),
    "ball_distance": Range(0, 1, bins=[0.15, 0.4], unit="m"),
    "place_to_ball": Choice(["nearest", "second", "furthest"]),
    "place_in_team": Choice(["back", "middle", "front"]),
}
ACTIONS = soccer.SKILLS
# Reports and replays show these texts. ACTION_MEANINGS would do the same for the actions.
STATE_MEANINGS = {
    "ball_x": "How far upfield the ball is from the halfway line.",
    "ball_distance": "From it to the ball.",
    "place_to_ball": "Its rank in its team by distance from the ball.",
    "place_in_team": "Its rank in its team from its own goal to the other.",
}


@dataclass
class Settings:
    """Numbers that you can set or sweep without touching the code, as in --set task.progress=0."""

    goal: float = 1.0  # Reward for a goal scored, and cost of a goal conceded.
    progress: float = 0.01  # Reward on each step for the ball's speed upfield, in m/s.


def state(robot: Robot) -> tuple[float, ...]:
    """Runs at each decision."""
    ball = robot.ball
    return ball.x, soccer.distance(robot, ball), soccer.mates_nearer_ball(robot), soccer.mates_further_back(robot)


def steer(robot: Robot, action: int) -> None:
    """Runs every step. To drive the wheels yourself, set robot.left and robot.right, from -1 to 1."""
    soccer.perform(robot, action)


def reward(robot: Robot, settings: Settings) -> float:
    """Runs every step. The rewards between two decisions are added up."""
    return settings.goal * (int(robot.scored) - int(robot.conceded)) + settings.progress * robot.ball.vx


def terminal(robot: Robot) -> bool:
    """What happens after a goal is no credit to the actions before it."""
    return robot.scored or robot.conceded
