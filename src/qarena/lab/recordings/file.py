"""The file of one recorded battle: a NumPy archive of exact numbers, laid out so that they compress well."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
from numpy.typing import NDArray

from qarena.core.settings import Settings
from qarena.errors import InputError
from qarena.files.arrays import SUFFIX as MEMBER_SUFFIX
from qarena.files.arrays import naming_damage, read_member
from qarena.games import game_named
from qarena.games.game import Game
from qarena.games.tape import Taping

SUFFIX = ".senses.npz"
FORMAT = 1
MAX_BYTES = 500_000_000
"""The size of one recording's numbers, when they are unpacked."""

_NUMBER = np.dtype("<f8")
_MAX_ABOUT_BYTES = 10_000_000


class About(Settings):
    """What a recording says of itself. The lists have an entry for each round."""

    format: int
    game: str
    players: list[str]
    turns: list[pydantic.PositiveInt] = pydantic.Field(min_length=1)


@dataclass(frozen=True)
class Recording:
    """What one robot sensed in one battle. `turns` and `events` have a row each, as the game's `Taping` wrote them."""

    about: About
    turns: NDArray[np.float64]
    events: NDArray[np.float64]

    def packed(self) -> bytes:
        """Return the content of its file."""
        about = np.frombuffer(self.about.model_dump_json().encode(), np.uint8)
        content = io.BytesIO()
        np.savez_compressed(content, about=about, turns=_planes(self.turns), events=_planes(self.events))
        return content.getvalue()


def taping_of(game: Game) -> Taping:
    """Return how the game's senses are recorded, or refuse the game."""
    if game.taping is None:
        raise InputError(f"The senses of the game {game.name} cannot be recorded.")
    return game.taping


def _planes(rows: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Return the bytes by column, then by place in the number, then by row. Neighbours are then mostly alike."""
    as_bytes = rows.astype(_NUMBER).view(np.uint8).reshape(*rows.shape, _NUMBER.itemsize)
    return np.ascontiguousarray(as_bytes.transpose(1, 2, 0))


def _rows(planes: NDArray[Any], columns: int) -> NDArray[np.float64]:
    if planes.dtype != np.uint8 or planes.ndim != 3 or planes.shape[:2] != (columns, _NUMBER.itemsize):
        raise ValueError(f"an array has the shape {planes.shape} and the type {planes.dtype}")
    rows: NDArray[np.float64] = np.ascontiguousarray(planes.transpose(2, 0, 1)).view(_NUMBER).reshape(-1, columns)
    return rows


def read_recording(path: Path) -> Recording:
    """Return the recording in a file. Nothing in it is unpickled."""
    try:
        with path.open("rb") as file, naming_damage(), zipfile.ZipFile(file) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(archive: zipfile.ZipFile) -> Recording:
    if f"about{MEMBER_SUFFIX}" not in archive.namelist():
        raise InputError("This is not a recording that `qarena record` made.")
    if (size := sum(entry.file_size for entry in archive.infolist())) > MAX_BYTES + _MAX_ABOUT_BYTES:
        raise InputError(f"It unpacks to {size:,} bytes, and the limit is {MAX_BYTES:,}.")
    text = read_member(archive, "about", _MAX_ABOUT_BYTES).tobytes()
    if _Versioned.model_validate_json(text).format != FORMAT:
        raise InputError("A newer qarena recorded this. Upgrade qarena to read it.")
    about = About.model_validate_json(text)
    taping = taping_of(game_named(about.game))
    turns = _rows(read_member(archive, "turns"), taping.turn_numbers)
    if len(turns) != sum(about.turns):
        raise ValueError(f"it has {len(turns):,} turns, and should have {sum(about.turns):,}")
    return Recording(about, turns, _rows(read_member(archive, "events"), taping.event_numbers))


class _Versioned(pydantic.BaseModel):
    format: int


def recordings_at(path: Path) -> list[Path]:
    """Return the file that a path names, or the recordings anywhere under a folder."""
    if not path.is_dir():
        return [path]
    if not (found := sorted(path.rglob(f"[!.]*{SUFFIX}"))):
        raise InputError(f"{path} holds no recording. Their names end in {SUFFIX}.")
    return found
