"""The figures that a callback is given during training, and a callback that writes them for TensorBoard."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from qarena.errors import QarenaError
from qarena.games.game import Game
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Check
from qarena.lab.training.checks import figures_of

Callback = Callable[[dict[str, float]], object]
"""It is given figures by name. If it returns True, training ends there."""


def stint_figures(log: NDArray[Any], game: Game, sides: int, of_learner: Sequence[str]) -> dict[str, float]:
    """Return the means over the rounds that have ended in one stint."""
    means = {name: figure.value for name, figure in figures_of(log, game, sides).items()}
    means |= {name: float(log[name].mean()) for name in ("reward", "length")}
    means |= {name: float(log["progress"][name].mean()) for name in of_learner}
    return {f"training/{name}": mean for name, mean in means.items()}


def check_figures(check: Check) -> dict[str, float]:
    """Return the means of a check."""
    return {f"frozen/{name}": mean for name, mean in check.means.items()}


def check_tensorboard(folder: Path) -> None:
    """Refuse to go on if TensorBoard's files cannot be written in a folder."""
    try:
        import tensorboardX  # noqa: F401
    except ImportError:
        raise QarenaError('--tensorboard needs tensorboardX. Install qarena with its "tensorboard" extra.') from None
    folder.mkdir(parents=True, exist_ok=True)


@contextlib.contextmanager
def writing_tensorboard(folder: Path, run: Run, then: Callback | None) -> Iterator[Callback]:
    """Give a callback that writes a run's figures in a folder of its name, by the round, and then calls another."""
    from tensorboardX import SummaryWriter

    # TensorBoard hides what earlier files have from `purge_step` on, such as the rounds that a crash has lost.
    first = run.checkpoint.rounds and run.checkpoint.rounds + 1
    own = str(folder.absolute() / run.name)
    with SummaryWriter(own, purge_step=first, flush_secs=5, filename_suffix=f".{first:010}") as writer:

        def write(figures: dict[str, float]) -> object:
            for name in figures.keys() - {"rounds"}:
                writer.add_scalar(name, figures[name], int(figures["rounds"]))
            return then and then(figures)

        yield write
