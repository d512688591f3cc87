"""Tank Royale's bots as opponents in training."""

from collections.abc import Sequence
from pathlib import Path

from qarena.engines.royale.bots import check_library, command_for
from qarena.engines.royale.connection import RoyaleConnection
from qarena.engines.royale.playing import GAME, bots_at
from qarena.engines.royale.server import server_command
from qarena.errors import InputError
from qarena.games.tanks.royale.game import RoyaleSettings
from qarena.lab.arena.lineup import Player
from qarena.lab.arena.real_robots import RealRobot, Sparring

MAX_FOLDER_BYTES, MAX_FILES = 200_000_000, 10_000


def robots_at(path: Path) -> list[RealRobot]:
    """Return each bot that a folder stands for."""
    return [_robot(folder) for folder in bots_at(path)]


def _robot(folder: Path) -> RealRobot:
    command_for(folder)
    name, size = folder.resolve().name, 0
    files: dict[str, bytes] = {}
    for file in folder.rglob("*"):
        inside = file.relative_to(folder)
        if file.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in inside.parts):
            size += file.stat().st_size
            if size > MAX_FOLDER_BYTES or len(files) == MAX_FILES:
                raise InputError(f"{folder}: a bot may have {MAX_FILES:,} files, with {MAX_FOLDER_BYTES:,} bytes.")
            files[f"{name}/{inside.as_posix()}"] = file.read_bytes()
    return RealRobot(name, GAME, SPARRING, name, files)


def counterpart(player: Player) -> RealRobot:
    """Refuse the player, since the server comes with no bots."""
    raise InputError(
        f"On Tank Royale's server every opponent is a bot's folder, and {player.name or 'self'} is none. "
        "Export it with --to royale, and name that folder."
    )


def check(others: Sequence[RealRobot], settings: RoyaleSettings) -> None:
    """Refuse a battle that the server cannot play here."""
    server_command()
    check_library()
    if settings.starts:
        raise InputError("game.starts cannot be used against a real bot, since a bot asks for its own start.")


SPARRING = Sparring(robots_at, counterpart, check, RoyaleConnection)
