"""Make the pictures beside this file: `python docs/images/make.py`."""

import tempfile
from pathlib import Path

import qarena

HERE = Path(__file__).parent

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    sweep = qarena.sweep("tank-classic", seeds=5, out=folder / "sweep")
    qarena.report(sweep).figures["wins"].save(HERE / "learning-curve.svg")
    run = qarena.train("tank-samples", out=folder / "tank-samples")
    qarena.watch(run, "SpinBot", out=HERE / "battle.gif")
