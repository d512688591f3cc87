"""Finding, locking and copying the folders that hold runs."""

import contextlib
import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

from qarena.errors import InputError
from qarena.files.disk import discard_drafts
from qarena.files.shell import command
from qarena.lab.runs import store
from qarena.lab.runs.run import Run
from qarena.lab.runs.values import write_values

LOCK = ".lock"
UNFINISHED = ".unfinished"
"""This file marks a folder in which a run is being made. If the maker dies, the next one may clear its parts."""
FILES = (store.HISTORY, store.HISTORY_TABLE, store.VALUES, store.EVALUATION)
FOLDERS = (store.TASK, store.LEARNER, store.OPPONENTS, store.MATES)


def free_folder(name: str) -> Path:
    """runs/NAME-1, or the next that does not exist yet. It is made here, so that no other process takes it."""
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (folder := Path("runs", f"{Path(name).name}-{number}")).mkdir()
            break
    return folder


def files_in(run: Run) -> list[Path]:
    """The run's own files, relative to its folder. Users keep other things there too, even other runs."""
    code, others = (store.TASK, store.LEARNER), (store.OPPONENTS, store.MATES)
    patterns = (*FILES, *(f"{part}/*.py" for part in code), *(f"{part}/**/*" for part in others), store.DESCRIPTION)
    paths = (path for pattern in patterns for path in run.folder.glob(pattern))
    return [path.relative_to(run.folder) for path in paths if path.is_file()]


def _copy(run: Run, paths: list[Path], folder: Path) -> None:
    """Permissions are not copied, since the run may be part of a read-only installation."""
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(run.folder / path, folder / path)


def copy_player(run: Run, folder: Path) -> None:
    """Copy what the run needs in order to play, and nothing that only training needs."""
    needed = (store.TASK, store.LEARNER, store.MATES, store.DESCRIPTION)
    _copy(run, [path for path in files_in(run) if path.parts[0] in needed], folder)
    write_values(folder, run.checkpoint.model_copy(update={"layout": ""}), run.arrays)


def own_copy_if_shipped(run: Run) -> Run:
    """Training never changes a robot that comes with qarena: it goes on with a copy under runs/."""
    if run.folder.resolve() not in (folder.resolve() for folder in store.shipped_runs().values()):
        return run
    _copy(run, files_in(run), folder := free_folder(run.name))
    return Run(folder)


def is_taken(folder: Path) -> bool:
    if not folder.is_dir():
        return folder.exists()
    discard_drafts(folder)
    names = {path.name for path in folder.iterdir()}
    return bool(names - ({LOCK, UNFINISHED, *FILES, *FOLDERS} if UNFINISHED in names else {LOCK}))


def resume_command(folder: Path) -> str:
    is_plain = store.unmistakable(folder) == str(folder)
    return command("train", "--resume", folder if is_plain else store.unmistakable(folder))


def check_free(folder: Path) -> None:
    if store.is_run(folder):
        raise InputError(
            f"{folder} already holds a run. Choose another --out, or leave it out. To go on with the task and recipe "
            f"as they were then: {resume_command(folder)}"
        )
    if is_taken(folder):
        raise InputError(f"{folder} is in use for something else. Choose a new or empty folder.")
    check_no_part_of_a_run(folder)


def check_no_part_of_a_run(folder: Path) -> None:
    for part in (folder.resolve(), *folder.resolve().parents):
        if part.name in (*FILES, *FOLDERS) and store.is_run(part.parent):
            raise InputError(f"{folder} would be part of the run {part.parent}. Choose another folder.")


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
    for name in (store.DESCRIPTION, *FILES):
        (folder / name).unlink(missing_ok=True)
    for name in FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)


@contextlib.contextmanager
def making(folder: Path) -> Iterator[None]:
    """Fill a free folder. Write the description last, since a folder that has one counts as a whole run."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        check_free(folder)
        (folder / UNFINISHED).touch()
        _remove_parts(folder)
        try:
            yield
        except BaseException:
            _remove_parts(folder)
            raise
        finally:
            (folder / UNFINISHED).unlink()
