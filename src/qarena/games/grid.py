"""The textbook grid world: walk to the goal in the top right cell."""

import pydantic

from qarena.core.random import below
from qarena.core.records import Record
from qarena.games.game import Game, GameSettings, Status

ROWS, COLUMNS = 2, 3
GOAL_ROW, GOAL_COLUMN = 0, COLUMNS - 1
MOVES = ("up", "right", "down", "left")
ROW_STEP = (-1, 0, 1, 0)
COLUMN_STEP = (0, 1, 0, -1)


class GridSettings(GameSettings):
    step_limit: int = pydantic.Field(100, ge=1, le=10**9, description="Steps after which a round is cut short.")


class Walker(Record):
    """The whole world, and all that its one robot senses. Row 0 is the top."""

    row: int
    column: int
    arrived: bool
    move: int  # the command: an index into MOVES. Walking into the edge stays put
    steps: int
    step_limit: int


def stays_inside(walker: Walker, move: int) -> bool:
    if not 0 <= move < len(MOVES):
        return False
    return 0 <= walker.row + ROW_STEP[move] < ROWS and 0 <= walker.column + COLUMN_STEP[move] < COLUMNS


def reset(walker: Walker, status: Status) -> None:
    cell = below(status.rng, ROWS * COLUMNS - 1)
    cell += cell >= GOAL_ROW * COLUMNS + GOAL_COLUMN
    walker.row, walker.column = cell // COLUMNS, cell % COLUMNS
    walker.arrived, walker.move, walker.steps = False, 0, 0


def step(walker: Walker, status: Status) -> None:
    if stays_inside(walker, walker.move):
        walker.row += ROW_STEP[walker.move]
        walker.column += COLUMN_STEP[walker.move]
    walker.steps += 1
    walker.arrived = walker.row == GOAL_ROW and walker.column == GOAL_COLUMN
    status.truncated = walker.steps >= walker.step_limit and not walker.arrived
    status.over = walker.arrived or status.truncated
    if walker.arrived:
        status.winner = 0
        status.results[0].score = 1.0


GAMES = {
    "grid": Game(
        name="grid",
        settings=GridSettings,
        players=range(1, 2),
        new_world=lambda settings, players: Walker(step_limit=settings.step_limit),
        bodies=lambda walker: [[walker]],
        reset=reset,
        step=step,
        scripts={},
        evaluation_rounds=1000,
    )
}
