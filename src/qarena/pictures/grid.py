"""The grid world."""

from qarena.games.grid import COLUMNS, GOAL_COLUMN, GOAL_ROW, ROWS, Walker
from qarena.pictures.shapes import INK, NIGHT, PLAYER_COLOURS, Frame, Piece, Scene, box, circle, star

GOAL, WALKER = range(2)
GAP = 0.03
CELL = "#232e40"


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
