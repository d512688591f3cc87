"""The verb that writes a run for use outside qarena, and the table of all that it can write."""

import pkgutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from qarena.api.arguments import Settings
from qarena.errors import InputError, explaining_files, unknown
from qarena.lab.opponents.lookup import Who, stored_player
from qarena.lab.runs.run import Run

if TYPE_CHECKING:
    from qarena.engines.firasim.shell import Driver


class Kind(NamedTuple):
    """One kind of export. Its functions are named as "module:function", and are imported on use."""

    what: str
    endings: tuple[str, ...]  # none for a folder
    writer: str
    """Given a player, a path, and those of its `options` that the user gave, it returns the path that it wrote."""
    options: tuple[str, ...] = ()
    describer: str = ""
    """Given the path that was written, it returns what the author should know."""
    finds_players: bool = False
    """Whether the writer takes any player as the user named it. The others get a run, or a robot in a .py file."""


KINDS = {
    "robocode": Kind(
        "a robot for Robocode",
        (".jar",),
        "qarena.engines.robocode.export:export_jar",
        ("name", "learn", "version", "author", "colours"),
        "qarena.engines.robocode.export:describe",
        finds_players=True,
    ),
    "royale": Kind(
        "a bot for Tank Royale",
        (),
        "qarena.engines.royale.export:export_bot",
        ("learn", "version", "author"),
        finds_players=True,
    ),
    "soccer": Kind(
        "a soccer team", (".py",), "qarena.engines.firasim.export:export_team", ("settings",), finds_players=True
    ),
    "table": Kind("a table", (".csv", ".dat"), "qarena.qtables.runs:export_table"),
    "onnx": Kind("a network", (".onnx",), "qarena.policies.exporting:export_onnx"),
}
"""Every kind by the name that `to` gives it. The first is written into a folder that exists."""


def kind_for(path: Path, to: str | None) -> Kind:
    """Return the kind of export that is called `to`, or else the one that has the ending of `path`."""
    by_ending = next((kind for kind in KINDS.values() if path.suffix.lower() in kind.endings), None)
    is_folder = by_ending is None and path.is_dir()
    if to is None:
        if by_ending or is_folder:
            return by_ending or next(iter(KINDS.values()))
        ways = [f"{kind.what} as {' or '.join(kind.endings)}" for kind in KINDS.values() if kind.endings]
        ways += [f"{kind.what} with --to {name}" for name, kind in KINDS.items() if not kind.endings]
        raise InputError(f"{path}: qarena writes {'; '.join(ways)}.")
    if to not in KINDS:
        raise unknown("kind of export", to, KINDS)
    kind = KINDS[to]
    if kind.endings and kind is not by_ending and not is_folder:
        raise InputError(f"{path}: the file of {kind.what} must end in {' or '.join(kind.endings)}.")
    return kind


@explaining_files()
def export(
    run: Who,
    path: str | Path,
    *,
    to: str | None = None,
    name: str | None = None,
    learn: bool = False,
    version: str | None = None,
    author: str | None = None,
    colours: str | Sequence[str] | None = None,
    settings: Settings | None = None,
) -> Path:
    """Write a run as a robot for a real game, its table as .csv or .dat, or its network as .onnx.

    `run` may also be the .py file of a robot that has nothing to learn, or a team such as "leader.py+droid.py".
    A soccer run, script or line-up is written as a .py file that needs only the standard library, with `settings`
    as in `team`.
    `to` names the game's engine. Without it the file's ending decides: a .jar is for Robocode.
    `name` is the robot's, such as "me.MyRobot". With `learn`, a table goes on learning in the real game.
    The game shows the robot's `version`, such as "1.2", and its `author`. `colours` paint its body, gun, radar,
    bullets and scan. If `path` is a folder, a jar gets its usual name there. The path that was written is returned.
    """
    kind = kind_for(Path(path), to)
    opened = run if isinstance(run, Run) or kind.finds_players else stored_player(run)
    colours = colours.split(",") if isinstance(colours, str) else colours
    options = {"name": name, "learn": learn or None, "version": version, "author": author, "colours": colours}
    given = {option: value for option, value in (options | {"settings": settings or None}).items() if value is not None}
    if stray := [option for option in given if option not in kind.options]:
        raise InputError(f"{path}: {kind.what} takes no --{stray[0].replace('settings', 'set')}.")
    written: Path = pkgutil.resolve_name(kind.writer)(opened, Path(path), **given)
    return written


@explaining_files()
def team(
    players: Who,
    colour: str = "blue",
    *,
    side: str | None = None,
    wheel_radius: float | None = None,
    seed: int = 0,
    settings: Settings | None = None,
) -> "Driver":
    """Return a soccer run, script or line-up as a team whose `step(frame, call)` gives every wheel's speed.

    It is the team that `export` writes as a .py file. `side` is the end that it defends, "left" or "right", and
    `wheel_radius` is in metres. `settings` change those of the game that it trained in, as in {"game.delay": 0.1}.
    """
    from qarena.engines.firasim.export import new_team

    return new_team(players, settings or {}, colour, side, wheel_radius, seed)


def describe(written: Path, to: str | None) -> str:
    """Return what the author of an export should know about it, which may be nothing."""
    describer = kind_for(written, to).describer
    return str(pkgutil.resolve_name(describer)(written)) if describer else ""
