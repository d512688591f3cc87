"""Time writing and reading a table of ten million cells: python benchmarks/table_files.py"""

import tempfile
import time
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import numpy as np

from qarena.qtables import read_table, write_table

SHAPE = (10, 10, 100, 100, 10)


def main() -> None:
    generator = np.random.default_rng(0)
    values, visits = generator.normal(size=SHAPE), generator.integers(0, 1000, SHAPE)
    with tempfile.TemporaryDirectory() as folder:
        for path in (Path(folder, "table.csv"), Path(folder, "table.dat")):
            start = time.process_time()
            write_table(path, values, visits)
            written = time.process_time()
            assert np.array_equal(read_table(path, SHAPE).values, values)
            read = time.process_time()
            print(
                f"{path.suffix}: {path.stat().st_size / 1e6:.0f} MB, written in {written - start:.1f} s and "
                f"read in {read - written:.1f} s of CPU time"
            )
    print(f"Peak memory, with the original table: {getrusage(RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
