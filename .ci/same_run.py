"""Check that two systems trained the same run: the same rounds, the same visits, and the same values to 12 digits.

The last bits of a reward may differ, because each system's C library rounds sines and arcsines in its own way.
"""

import sys
from pathlib import Path

import numpy as np

first, second = (Path(folder) for folder in sys.argv[1:])
assert (first / "rounds.csv").read_bytes() == (second / "rounds.csv").read_bytes(), "The rounds differ."
with np.load(first / "values.npz") as ours, np.load(second / "values.npz") as theirs:
    np.testing.assert_array_equal(ours["visits"], theirs["visits"])
    np.testing.assert_allclose(ours["values"], theirs["values"], rtol=0, atol=1e-12)
print("Both systems played the same rounds and learned the same table.")
