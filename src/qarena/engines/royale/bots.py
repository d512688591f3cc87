"""Bots' folders: telling whether one can be run, and running it."""

import importlib.util
import os
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from qarena.engines.engine import EngineError
from qarena.engines.royale.processes import Program, running
from qarena.engines.royale.server import LOOPBACK, Server
from qarena.errors import InputError


def own_file(folder: Path, suffix: str) -> Path:
    """Return the file in a bot's folder that has the folder's name and this ending."""
    return folder / f"{folder.resolve().name}{suffix}"


def command_for(folder: Path) -> list[str]:
    """Return what starts a bot, as the game's own booter chooses it: its script, or else its Python file."""
    script, source = own_file(folder, ".sh").absolute(), own_file(folder, ".py").absolute()
    if script.is_file():
        return [str(script)] if os.access(script, os.X_OK) and _has_shebang(script) else ["sh", str(script)]
    if not source.is_file():
        raise InputError(f"{folder} has neither {script.name} nor {source.name} to start it. qarena plays no teams.")
    check_library()
    return [sys.executable, str(source)]


def _has_shebang(script: Path) -> bool:
    with script.open("rb") as file:
        return file.read(2) == b"#!"


def check_library() -> None:
    """Raise an EngineError unless the game's Python library is installed."""
    if importlib.util.find_spec("robocode_tank_royale") is None:
        raise EngineError('Bots in Python need the game\'s own package: pip install "qarena[royale]"')


def running_bot(name: str, folder: Path, server: Server) -> AbstractContextManager[Program]:
    """Run a bot in its own folder. Its script finds this Python first, which has the game's library."""
    environment = os.environ | {
        "SERVER_URL": server.url,
        "SERVER_SECRET": server.secret,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "PYTHONUNBUFFERED": "1",
        "no_proxy": ",".join(filter(None, [LOOPBACK, os.environ.get("no_proxy")])),
    }
    return running(name, command_for(folder), folder, environment)
