"""Working on a Dask cluster. Runs and robots travel there and back as their files, so no disk is shared."""

import importlib.metadata
import itertools
import operator
import pkgutil
import tempfile
import uuid
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from qarena.errors import InputError, QarenaError
from qarena.files.disk import write_atomically
from qarena.lab.runs import store
from qarena.lab.runs.folders import files_in, locked
from qarena.lab.runs.run import Run
from qarena.lab.training.setup import Setup
from qarena.lab.training.trainer import finish
from qarena.lab.waiting import POLL_SECONDS
from qarena.lab.watcher import Watcher

VERSION = importlib.metadata.version("qarena")
ASK_VERSION = (pkgutil.resolve_name, f"{__name__}:VERSION")
"""A function of Python's own and its argument, so that a machine without qarena can read the question."""
CONNECT_SECONDS = 15
SPARE_JOBS = 8
"""Sent beyond the cluster's threads. Sending all at once would hold every run in memory."""
# The order matters on the way back: a checkpoint must never be ahead of the history.
RESULT_FILES = (store.HISTORY, store.HISTORY_TABLE, store.VALUES, store.EVALUATION)

Files = dict[str, bytes]


class Errand(NamedTuple):
    """A call for a worker to make, and what to do here with its outcome."""

    call: Callable[[], Any]
    on_result: Callable[[Any], None]
    on_error: Callable[[InputError], None]


def write_files(folder: Path, files: Files) -> None:
    """Write files that are given by their paths inside a folder."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def finish_packed(name: str, files: Files, trust: bool = False) -> Files:
    """Finish the run that `files` hold, and return those that changed. A worker does this."""
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        folder = Path(scratch, name)
        write_files(folder, files)
        run = Run(folder)
        try:
            finish(run, Setup.stored(run, trust=trust), Watcher(), jobs=1)
        except InputError as error:  # its last line would say that the run is saved here
            cause = str(error).partition(f"\n{folder}")[0]
            raise type(error)(f"{cause}\nThat was in the run {name}.") from None
        return {path: (folder / path).read_bytes() for path in RESULT_FILES if (folder / path).exists()}


def packed(run: Run) -> Files:
    """Return the files of a run."""
    return {path.as_posix(): (run.folder / path).read_bytes() for path in files_in(run)}


def unpack(run: Run, files: Files) -> None:
    """Store what `finish_packed` has returned."""
    with locked(run.folder):
        for name in (name for name in RESULT_FILES if name in files):
            with write_atomically(run.folder / name) as file:
                file.write(files[name])


def _check_version(machine: str, answer: object) -> None:
    """Refuse a machine that lacks this qarena. It could not even read a job, and might never answer."""
    if answer != VERSION:
        found = f"has qarena {answer}" if isinstance(answer, str) else f"cannot load this qarena ({answer})"
        raise QarenaError(f"The {machine} {found}. Install qarena {VERSION} on every machine.")


def _check_scheduler(client: Any, address: str) -> None:
    try:
        answer = client.run_on_scheduler(*ASK_VERSION)
    except (ImportError, AttributeError) as error:
        answer = error
    _check_version(f"scheduler {address}", answer)


def _check_workers(client: Any, addresses: set[str]) -> None:
    for address, answer in client.run(*ASK_VERSION, workers=list(addresses), on_error="return").items():
        if not isinstance(answer, OSError):  # a worker that has just died is Dask's business
            _check_version(f"worker {address}", answer)


def run_on_cluster(address: str, errands: Iterator[Errand], watcher: Watcher) -> None:
    """Have each errand done. Dask gives a lost worker's errands to another, and they come out the same."""
    try:
        import distributed
    except ImportError:
        raise QarenaError('--cluster needs Dask. Install qarena with its "cluster" extra.') from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}).") from None
    with client:
        _check_scheduler(client, address)
        sent: dict[Any, Errand] = {}
        checked: set[str] = set()
        if not client.nthreads():
            warnings.warn(f"The scheduler at {address} has no workers yet. The work waits for them.", stacklevel=1)
        while not watcher.stop.is_set():
            threads = client.nthreads()
            if joined := threads.keys() - checked:
                _check_workers(client, joined)
                checked |= joined
            room = sum(threads.values()) + SPARE_JOBS - len(sent)
            for errand in itertools.islice(errands, max(room, 0)):
                sent[client.submit(operator.call, errand.call, key=f"qarena-{uuid.uuid4().hex}")] = errand
            if not sent:
                return
            watcher.stop.wait(0 if any(future.done() for future in sent) else POLL_SECONDS)
            for future in [future for future in sent if future.done()]:
                errand = sent.pop(future)
                try:
                    errand.on_result(future.result())
                except InputError as error:
                    errand.on_error(error)
                except (dask.KilledWorker, dask.CancelledError) as error:
                    raise QarenaError(f"The cluster lost a run ({error}). Repeat the command to go on.") from None
                else:
                    watcher.advance(1)
