"""A learning curve drawn in text."""

import numpy as np
from numpy.typing import NDArray

HEIGHT = 8
MOST_COLUMNS = 60
FEWEST_ROUNDS_A_COLUMN = 10
BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " ...::::#"


def draw(values: NDArray[np.float64], tour: int, number_format: str, ascii_only: bool = False) -> list[str]:
    """Bars of the mean of `values` over equal stretches of whole tours. The axis spans what the bars span."""
    values = values[: len(values) // tour * tour]
    columns = max(1, min(MOST_COLUMNS, len(values) // max(tour, FEWEST_ROUNDS_A_COLUMN)))
    means = np.array([stretch.mean() for stretch in np.array_split(values.reshape(-1, tour), columns)])
    low, high = means.min(), means.max()
    shares = (means - low) / (high - low) if high > low else np.ones(columns)
    eighths = np.repeat(np.rint(1 + shares * (8 * HEIGHT - 1)).astype(int), MOST_COLUMNS // columns)
    labels = {HEIGHT - 1: format(high, number_format), 0: format(low, number_format)}
    blocks, axis = (ASCII_BLOCKS, "|") if ascii_only else (BLOCKS, "│")
    lines = [
        f"{labels.get(row, ''):>7} {axis}" + "".join(blocks[part] for part in np.clip(eighths - 8 * row, 0, 8))
        for row in reversed(range(HEIGHT))
    ]
    return [*lines, " " * 9 + "round 1" + f"{len(values):,}".rjust(len(eighths) - len("round 1"))]
