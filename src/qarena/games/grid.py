"""The textbook grid world: walk to the goal in the top right cell."""

import pydantic

from qarena.core.random import below
from qarena.core.records import Record
from qarena.games.game import Game, GameSettings, Status
from qarena.games.measures import LENGTH, WINS
from qarena.pictures.shapes import INK, NIGHT, PLAYER_COLOURS, Frame, Piece, Scene, box, circle, star

ROWS, COLUMNS = 2, 3
GOAL_ROW, GOAL_COLUMN = 0, COLUMNS - 1
MOVES = ("up", "right", "down", "left")
ROW_STEP = (-1, 0, 1, 0)
COLUMN_STEP = (0, 1, 0, -1)

GOAL, WALKER = range(2)  # the sprites
GAP = 0.03
CELL = "#232e40"


class GridSettings(GameSettings):
    step_limit: int = pydantic.Field(100, ge=1, le=10**9, description="Steps after which a round is cut short.")


class Walker(Record):
    """This is the whole grid world, and all that its one robot senses. Row 0 is the top."""

    row: int
    column: int
    arrived: bool
    move: int  # the command: an index into MOVES. Walking into the edge stays put
    steps: int
    step_limit: int


def stays_inside(walker: Walker, move: int) -> bool:
    """Return whether a move, given by its place in MOVES, keeps the walker on the grid."""
    if not 0 <= move < len(MOVES):
        return False
    return 0 <= walker.row + ROW_STEP[move] < ROWS and 0 <= walker.column + COLUMN_STEP[move] < COLUMNS


def reset(walker: Walker, status: Status) -> None:
    cell = below(status.rng, ROWS * COLUMNS - 1)
    if cell >= GOAL_ROW * COLUMNS + GOAL_COLUMN:  # no round starts in the goal
        cell += 1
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


class GridPicture:
    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        cells = (
            box(column + GAP, row + GAP, column + 1 - GAP, row + 1 - GAP, CELL)
            for row in range(ROWS)
            for column in range(COLUMNS)
        )
        backdrop = (box(-GAP, -GAP, COLUMNS + GAP, ROWS + GAP, NIGHT), *cells)
        sprites = ((star(0.3, 5, PLAYER_COLOURS[1]),), (circle(0, 0, 0.2, PLAYER_COLOURS[0], INK),))
        self.scene = Scene(-GAP, -GAP, COLUMNS + 2 * GAP, ROWS + 2 * GAP, backdrop, sprites, 0.36, step_seconds=0.6)

    def frame(self) -> Frame:
        walker = self.walker
        goal = Piece(GOAL, GOAL_COLUMN + 0.5, ROWS - GOAL_ROW - 0.5, label="goal")
        return Frame([goal, Piece(WALKER, walker.column + 0.5, ROWS - walker.row - 0.5)], [f"{walker.steps} moves"])


GAMES = {
    "grid": Game(
        name="grid",
        settings=GridSettings,
        players=range(1, 2),
        new_world=lambda settings, players: Walker(step_limit=settings.step_limit),
        bodies=lambda walker: [[walker]],
        reset=reset,
        step=step,
        picture=GridPicture,
        judged_by=(WINS, LENGTH),
    )
}
