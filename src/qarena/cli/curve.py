"""A learning curve drawn in text."""

import numpy as np
from numpy.typing import NDArray

HEIGHT = 8
MOST_COLUMNS = 60
FEWEST_ROUNDS_A_COLUMN = 10
BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " ...::::#"


def draw(
    values: NDArray[np.float64], tour: int, number_format: str, ascii_only: bool = False, first: int = 1
) -> list[str]:
    """Draw the mean of `values`, which start at round `first`, as a bar for each stretch of whole tours."""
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
    start, end = f"round {first:,}", f"{first + len(values) - 1:,}"
    return [*lines, " " * 9 + start + end.rjust(len(eighths) - len(start))]
