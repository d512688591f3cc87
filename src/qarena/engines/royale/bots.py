"""Bots' folders: telling whether one can be run, and running it."""

import codecs
import importlib.util
import os
import sys
from contextlib import AbstractContextManager
from pathlib import Path

import pydantic

from qarena.engines.engine import EngineError
from qarena.engines.royale.processes import Program, running
from qarena.engines.royale.server import LOOPBACK, Server
from qarena.errors import InputError
from qarena.files.disk import read_limited

MAX_DESCRIPTION_BYTES = 1_000_000


def own_file(folder: Path, suffix: str) -> Path:
    """Return the file in a bot's folder that has the folder's name and this ending."""
    return folder / f"{folder.resolve().name}{suffix}"


class _Description(pydantic.BaseModel):
    members: list[str] = pydantic.Field([], alias="teamMembers")


def team_members(folder: Path) -> list[Path]:
    """Return the folders of a team's members, which lie beside its own. A bot's folder has none."""
    file = own_file(folder, ".json")
    content = read_limited(file, MAX_DESCRIPTION_BYTES) if file.is_file() else b""
    if b"teamMembers" not in content:
        return []
    try:
        names = _Description.model_validate_json(content.removeprefix(codecs.BOM_UTF8)).members
    except pydantic.ValidationError as error:
        raise InputError(f"{file}: teamMembers cannot be read: {error.errors()[0]['msg']}.") from None
    for name in names:
        if Path(name).name != name or name in ("", "..") or not os.path.isdir(folder.resolve().parent / name):  # noqa: PTH112 (it takes any text)
            raise InputError(f"{file}: its member {name!r} must be a bot's folder beside the team's.")
    return [folder.resolve().parent / name for name in names]


def command_for(folder: Path) -> list[str]:
    """Return what starts a bot, as the game's own booter chooses it: its script, or else its Python file."""
    script, source = own_file(folder, ".sh").absolute(), own_file(folder, ".py").absolute()
    if team_members(folder):
        raise InputError(
            f"{folder} is a team, and only a bot will do here. Meet it with `qarena play --engine royale`."
        )
    if script.is_file():
        return [str(script)] if os.access(script, os.X_OK) and _has_shebang(script) else ["sh", str(script)]
    if not source.is_file():
        raise InputError(f"{folder} has neither {script.name} nor {source.name} to start it.")
    check_library()
    return [sys.executable, str(source)]


def _has_shebang(script: Path) -> bool:
    with script.open("rb") as file:
        return file.read(2) == b"#!"


def check_library() -> None:
    """Raise an EngineError unless the game's Python library is installed."""
    if importlib.util.find_spec("robocode_tank_royale") is None:
        raise EngineError('Bots in Python need the game\'s own package: pip install "qarena[royale]"')


def running_bot(name: str, folder: Path, server: Server, team: int | None = None) -> AbstractContextManager[Program]:
    """Run a bot in its own folder. Its script finds this Python first, which has the game's library."""
    environment = os.environ | {
        "SERVER_URL": server.url,
        "SERVER_SECRET": server.secret,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "PYTHONUNBUFFERED": "1",
        "no_proxy": ",".join(filter(None, [LOOPBACK, os.environ.get("no_proxy")])),
    }
    if team is not None:
        environment |= {"TEAM_ID": str(team + 1), "TEAM_NAME": f"Team {team + 1}", "TEAM_VERSION": "1.0"}
    return running(name, command_for(folder), folder, environment)
