"""Finding, locking, copying and making the folders that hold runs."""

import contextlib
import importlib.metadata
import itertools
import platform
import shlex
import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from qarena.errors import InputError
from qarena.files.disk import discard_drafts
from qarena.lab.recipes import Recipe
from qarena.lab.runs import store
from qarena.lab.runs.history import header
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Checkpoint
from qarena.learn.learner import Learner

LOCK = ".lock"
RUN_FILES = (
    store.HISTORY,
    store.VALUES,
    store.EVALUATION,
    f"{store.TASK}/*",
    f"{store.OPPONENTS}/**/*",
    store.DESCRIPTION,
)


def free_folder(name: str) -> Path:
    """runs/NAME-1, or the next that does not exist yet. It is made here, so that no other process takes it."""
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (folder := Path("runs", f"{Path(name).name}-{number}")).mkdir()
            break
    return folder


def files_in(run: Run) -> list[Path]:
    """Its own, relative to its folder. Users keep other things there too, even other runs."""
    paths = (path for pattern in RUN_FILES for path in run.folder.glob(pattern))
    return [path.relative_to(run.folder) for path in paths if path.is_file()]


def copy_run(run: Run, folder: Path, without: Collection[str] = ()) -> None:
    """Permissions are not copied, since the run may be part of a read-only installation."""
    for path in files_in(run):
        if path.parts[0] not in without:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(run.folder / path, folder / path)


def own_copy_if_shipped(run: Run) -> Run:
    """Training never changes a robot that comes with qarena: it goes on with a copy under runs/."""
    if run.folder not in store.shipped_runs().values():
        return run
    copy_run(run, folder := free_folder(run.name))
    return Run(folder)


def is_taken(folder: Path) -> bool:
    return folder.exists() and not (folder.is_dir() and all(path.name == LOCK for path in folder.iterdir()))


def check_free(folder: Path) -> None:
    if store.is_run(folder):
        raise InputError(
            f"{folder} already holds a run. Choose another --out, or leave it out. "
            f"--resume {shlex.quote(str(folder))} would go on with the task and recipe as they were then."
        )
    if is_taken(folder):
        raise InputError(f"{folder} is in use for something else. Choose a new or empty folder.")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from writing here. The system lets go of the lock if this one dies."""
    import filelock

    try:
        lock = filelock.FileLock(folder / LOCK, timeout=0).acquire()
    except filelock.Timeout:
        raise InputError(f"{folder} is being written by another process.") from None
    with lock:
        discard_drafts(folder)
        yield


def _remove_parts(folder: Path) -> None:
    for name in (store.DESCRIPTION, store.VALUES, store.HISTORY):
        (folder / name).unlink(missing_ok=True)
    for name in (store.TASK, store.OPPONENTS):
        shutil.rmtree(folder / name, ignore_errors=True)


@contextlib.contextmanager
def creating(
    folder: Path, recipe: Recipe, learner: Learner, trained: bool, tallies: Sequence[str] = ()
) -> Iterator[None]:
    """Make a run. The description is written last, so a folder that has one is whole."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), contextlib.ExitStack() as undo:
        check_free(folder)
        undo.callback(_remove_parts, folder)  # half a run would keep the same command from being repeated
        yield
        length = (folder / store.HISTORY).write_bytes(header([*tallies, *learner.figures]))
        store.write_values(
            folder, Checkpoint(goal=recipe.rounds, trained=trained, history_bytes=length), learner.arrays
        )
        versions = {name: importlib.metadata.version(name) for name in ("qarena", "numba", "numpy")}
        description = {
            "format": store.FORMAT,
            "versions": versions | {"python": platform.python_version()},
            "recipe": recipe.model_dump(mode="json"),
            "space": learner.space.to_json(),
        }
        store.write_json(folder / store.DESCRIPTION, description)
        undo.pop_all()
