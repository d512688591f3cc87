"""The replay of one round."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from qarena.engines.engine import Film
from qarena.lab.opponents.request import PlayRequest
from qarena.pictures.shapes import PLAYER_COLOURS
from qarena.views.page import framed, rendered, save_as
from qarena.views.replay.animation import gif
from qarena.views.replay.logs import Line
from qarena.views.replay.packing import packed
from qarena.views.replay.recording import Recording, record
from qarena.views.replay.trajectories import trajectories

NOTEBOOK_HEIGHT = 680


def _recording_of(film: Film) -> Recording:
    printed = [Line(*line) for line in film.printed]
    return Recording(film.names, film.caption, film.scene, film.frames, film.outcome, printed=printed)


class Replay:
    """One recorded round, with what each learner saw and chose, as `qarena.watch` returns it.

    A notebook shows it inline.
    """

    suffixes: ClassVar[tuple[str, ...]] = (".html", ".gif", ".csv")

    def __init__(self, source: PlayRequest | Callable[[], Film]) -> None:
        self.recording = record(source) if isinstance(source, PlayRequest) else _recording_of(source())
        self._is_real = not isinstance(source, PlayRequest)

    @functools.cached_property
    def html(self) -> str:
        """The whole page, which needs no other file."""
        names, caption = self.recording.names, self.recording.caption
        title = " against ".join(names) if len(names) <= 2 else f"A melee of {len(names)}"
        players = list(zip(names, PLAYER_COLOURS, strict=False))
        values = {"title": title, "caption": caption, "players": players, "is_real": self._is_real}
        return rendered("replay.html", **values, packed=packed(self.recording))

    def save(self, path: str | Path) -> Path:
        """Write the page as .html, the field alone as .gif, or soccer's trajectories as .csv, and return the path."""
        makers = (lambda: self.html.encode(), lambda: gif(self.recording), lambda: trajectories(self.recording))
        return save_as(path, dict(zip(self.suffixes, makers, strict=True)))

    def _repr_html_(self) -> str:
        return framed(self.html, NOTEBOOK_HEIGHT)
