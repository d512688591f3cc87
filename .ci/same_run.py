"""Check that two systems played the same rounds and learned the same table, in every bit."""

import sys
from pathlib import Path

import numpy as np

first, second = (Path(folder) for folder in sys.argv[1:])
assert (first / "rounds.csv").read_bytes() == (second / "rounds.csv").read_bytes(), "The rounds differ."
with np.load(first / "values.npz") as ours, np.load(second / "values.npz") as theirs:
    assert ours["values"].any()
    for name in ("values", "visits"):
        np.testing.assert_array_equal(ours[name], theirs[name])
print("Both systems played the same rounds and learned the same table.")
