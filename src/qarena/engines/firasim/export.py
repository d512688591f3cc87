"""The way out for soccer: a line-up's translated Python and its values, with the shell around them, in one module."""

import base64
import zlib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, cast

import numpy as np

from qarena.compiler.python import Translation
from qarena.core.records import Buffer
from qarena.engines.firasim import shell
from qarena.engines.firasim.following import Feed, Tracked, following
from qarena.engines.onboard import turn_aboard
from qarena.errors import InputError
from qarena.files.disk import write_for_user
from qarena.games import game_named
from qarena.games.soccer.field import WHEEL_RADIUS
from qarena.games.soccer.rules.match import Match
from qarena.lab.arena import loop
from qarena.lab.arena.lineup import check_lineup, seating
from qarena.lab.opponents.lookup import Who, find, player_for
from qarena.lab.opponents.request import requested
from qarena.lab.recipes import flattened

FIRST_LINE = "# A soccer team, exported by qarena.\n"
_FILE = '''{first_line}"""This team needs only Python 3.11 or later.

    team = Team("blue", wheel_radius={radius})
    wheels = team.step(frame, call)

`Driver.step`, at the end of this file, says more.
"""

{program}

{shell}

class Team(Driver):
    """A new team, with nothing in its memory. `seed` decides its ties."""

    def __init__(self, colour="blue", side=None, wheel_radius={radius}, seed=0):
        import base64
        import zlib

        program = Program(zlib.decompress(base64.b64decode(DATA)))
        program.feed.seed = seed
        super().__init__(program, colour, side, wheel_radius)


DATA = """
{data}"""
'''


def team_source(who: Who, settings: Mapping[str, Any]) -> str:
    """Return the text of the module in which a run, a script or a line-up plays a match."""
    game = game_named("soccer")
    found = find(who, game)
    side = player_for(found, game)
    check_lineup(game, [side, side])
    match = cast(Match, game.new_world(requested(game, [found], flattened(settings)).game_and_settings()[1], 2))
    places = seating([side], game.bodies(match)[:1], is_fixed=True)
    world = loop.World(seats=len(places), battle_rounds=1, seating=Buffer[int](np.arange(len(places), dtype=np.int64)))
    world.occupants = Buffer[loop.Occupant].of(len(places))
    for occupant, (player, robot) in zip(world.occupants, places, strict=True):
        occupant.turn = turn_aboard(player, robot, occupant.seat).turn
    roots = following(world, match, compiled=False)._asdict()
    translation = Translation(roots, whole=(Feed, Tracked), taken=[*vars(shell), "Team", "DATA"])
    return _FILE.format(
        first_line=FIRST_LINE,
        radius=WHEEL_RADIUS,
        program=translation.source(),
        shell=resources.files(__package__).joinpath("shell.py").read_text("utf-8"),
        data=base64.encodebytes(zlib.compress(translation.data())).decode(),
    )


def new_team(
    who: Who, settings: Mapping[str, Any], colour: str, side: str | None, wheel_radius: float | None, seed: int
) -> shell.Driver:
    """Return the team of the exported file, without writing that."""
    module: dict[str, Any] = {}
    exec(compile(team_source(who, settings), "team.py", "exec"), module)
    try:
        return cast(
            shell.Driver, module["Team"](colour, side, WHEEL_RADIUS if wheel_radius is None else wheel_radius, seed)
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def export_team(who: Who, path: Path, settings: Mapping[str, Any] | None = None) -> Path:
    """Write a team as one .py file. Only an earlier export is replaced, since any other may be the user's own task."""
    if path.exists():
        with path.open(errors="replace") as earlier:
            if earlier.readline(len(FIRST_LINE)) not in (FIRST_LINE, ""):
                raise InputError(f"{path} exists, and is not a team that qarena exported. Name a new file.")
    source = team_source(who, settings or {})
    with write_for_user(path) as file:
        file.write(source.encode())
    return path
