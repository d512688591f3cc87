"""What a real game gives the verbs of qarena."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from qarena.errors import QarenaError

if TYPE_CHECKING:
    from qarena.lab.arena.real_robots import Sparring
    from qarena.lab.opponents.lookup import Who
    from qarena.lab.series.venue import Venue
    from qarena.lab.watcher import Watcher
    from qarena.pictures.shapes import Frame, Scene

Play = Callable[[Sequence["Who"], Mapping[str, Any], "Watcher", bool], dict[str, Any]]


class EngineError(QarenaError):
    """A real game or its Java is missing, or did not do its job."""


class Film(NamedTuple):
    """One round of a real game, ready to be shown."""

    names: Sequence[str]
    caption: str  # where it comes from
    scene: "Scene"
    frames: list["Frame"]
    outcome: str
    printed: Sequence[tuple[int, str, str]] = ()  # the step, the robot and the line


@dataclass(frozen=True)
class Engine:
    """A real game. The game that simulates it reads and replays the traces that it records."""

    play: Play
    """Given players and settings by their dotted names, it plays and returns the totals as the simulator does.

    The last argument is the user's consent to running other people's robots that nothing confines."""
    venue: Callable[[bool], "Venue"] | None = None
    """Given that consent, it returns the place for the many battles of a series."""
    robots_at: Callable[[Path], list[Path]] = lambda path: []
    """It returns the game's own robots that a file or a folder stands for, if any."""
    record: Callable[[Path, int, int], list[Path]] | None = None
    """Given a folder, a number of rounds and a seed, it records fresh rounds there and returns their traces."""
    fresh_rounds: int = 0
    """How many rounds `verify` records unless it is told."""
    sparring: "Sparring | None" = None
    """It lets a robot train against the game's own. The simulated game finds it by its `engine`."""
    hosts: str = ""
    """The game whose rounds it can host, for training too, when the setting `game.engine` names it."""
    install: Callable[[], str] | None = None
    """It downloads the game, and returns words that say what it did."""
    keeping: Callable[[Path], Play] | None = None
    """It returns a `play` in which robots keep their saved files in a given folder."""
    watch: Callable[[Sequence["Who"], Mapping[str, Any], bool], Film] | None = None
    """Given players, settings and that consent, it plays a battle and returns the last round."""
    open_recording: Callable[[Path, int], Film] | None = None
    """It returns the round of a given number in one of the game's own recordings."""
