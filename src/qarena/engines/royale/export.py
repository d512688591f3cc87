"""Write a bot's folder for stock Tank Royale: a player's translated Python, its values, and a shell around them."""

import base64
import io
import json
import re
import sys
import zlib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from numpy.lib import format as npy

from qarena.compiler.python import Translation
from qarena.core.seat import Seat
from qarena.engines.onboard import Host, exported_player, to_export
from qarena.engines.royale.aboard import go_aboard
from qarena.engines.royale.bots import MAX_DESCRIPTION_BYTES, own_file
from qarena.engines.royale.timing import LIBRARY_SHARE, TURN_LIMIT, slowest_turn
from qarena.errors import InputError
from qarena.files.disk import check_outside_runs, read_limited, write_for_user
from qarena.games import game_named
from qarena.games.post import Inbox, Letter, Outbox
from qarena.games.tanks import events
from qarena.games.tanks.game import Start
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale.client import BULLET_FIRED, SPARE, BotEvent, BulletState, Client, Intent
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.lab.arena.lineup import Player, Team
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Who
from qarena.learn.learner import Mode

MAX_DATA_BYTES = 120_000_000
PROGRAM, VALUES = "qarena_program.py", "qarena_values.py"
LONGEST = {"name": 30, "version": 20, "author": 50}
"""The game's limits, in characters."""
EVENT_KINDS = {
    "ScannedBotEvent": events.SCANNED_ROBOT,
    "HitBotEvent": events.HIT_ROBOT,
    "HitWallEvent": events.HIT_WALL,
    "HitByBulletEvent": events.HIT_BY_BULLET,
    "BulletFiredEvent": BULLET_FIRED,
    "BulletHitBotEvent": events.BULLET_HIT,
    "BulletHitBulletEvent": events.BULLET_HIT_BULLET,
    "BulletHitWallEvent": events.BULLET_MISSED,
    "BotDeathEvent": events.ROBOT_DEATH,
    "DeathEvent": events.DEATH,
}
_MARK = ", exported by qarena"
_IMPORTED = {*sys.stdlib_module_names, "robocode_tank_royale", "websockets", "yaml", "pycountry"}

_SH = """#!/bin/sh
cd -- "$(dirname -- "$0")" || exit
exec python3 {name}.py
"""
_CMD = """@echo off
cd /d "%~dp0"
python {name}.py
"""
_VALUES = '''"""What qarena wrote for this one bot: its values, and how to save them if it learns."""

START = {start!r}
NUMBER, IS_DROID = {number}, {is_droid}  # in its team
MAX_BOTS, MAX_EVENTS = {bots}, {events}
EVENT_KINDS = {kinds}

STAMP = {stamp}  # it tells this export's saved file from others
HEADERS = {headers!r}


def learned(program):
    """Return the arrays that the bot changes as it learns."""
    return {{{learned}}}


DATA = """
{data}"""
'''


def export_bot(who: Who, folder: Path, learn: bool = False, **labels: str) -> Path:
    """Write a robot as a bot that is named after `folder`. With `learn`, it goes on learning.

    A team's folder only names its members. They are written beside it, each with its number after the team's name.
    """
    game = game_named("royale")
    side, rounds_done = exported_player(to_export(who, game), game, learn)
    if not isinstance(side, Team):
        write_bot(as_bot(side), folder, rounds_done, labels=labels)
        return folder
    name = _checked_name(folder)
    bots = {folder.resolve().with_name(f"{name}{n}"): as_bot(member) for n, member in enumerate(side.members, 1)}
    description = _description(name, side.name, labels) | {"teamMembers": [own.name for own in bots]}
    for own in (folder, *bots):
        _checked_name(own)
        _check_free(own)
    for number, (own, bot) in enumerate(bots.items()):
        write_bot(bot, own, labels=labels, number=number)
    folder.mkdir(exist_ok=True)
    with write_for_user(folder / f"{name}.json") as file:
        file.write(f"{json.dumps(description, indent=2)}\n".encode())
    return folder


def as_bot(player: Player) -> TaskPlayer | ScriptPlayer:
    """Return what must be translated for a player, or refuse one that cannot be a bot."""
    if player.game.name != "royale":
        raise InputError(f"{player.name} plays {player.game.name}. Only a tank can be a bot for Tank Royale.")
    if not isinstance(player, TaskPlayer | ScriptPlayer | LeaguePlayer):
        raise InputError(f"{player.name} cannot be exported, so it plays only in the simulator.")
    return player.player if isinstance(player, LeaguePlayer) else player


def write_bot(
    player: TaskPlayer | ScriptPlayer,
    folder: Path,
    rounds_done: int = 0,
    start: Start | None = None,
    turn_limit: float = TURN_LIMIT,
    labels: Mapping[str, str] | None = None,
    number: int = 0,
) -> None:
    """Write a bot's folder, unless the bot is too slow for `turn_limit`. An earlier export there is replaced.

    `labels` may give its version and its author. `number` is its place in its team.
    """
    name = _checked_name(folder)
    description = _description(name, player.name, labels or {})
    _check_free(folder)
    whole = (Host, Seat, Client, Intent, BotEvent, BulletState, Robot, Inbox, Outbox, Letter)
    translation = Translation(go_aboard(player, rounds_done)._asdict(), whole)
    source, data = translation.source(), translation.data()
    if len(data) > MAX_DATA_BYTES:
        raise InputError(f"{player.name} holds {len(data):,} bytes of values, and a bot may hold {MAX_DATA_BYTES:,}.")
    if isinstance(player, TaskPlayer):
        _check_speed(player.name, source, data, turn_limit)
    files = {
        PROGRAM: source,
        VALUES: _values(player, translation, data, start, number),
        f"{name}.py": resources.files(__package__).joinpath("shell.py").read_text("utf-8"),
        f"{name}.json": json.dumps(description, indent=2) + "\n",
        f"{name}.sh": _SH.format(name=name),
        f"{name}.cmd": _CMD.format(name=name),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for file_name, text in files.items():
        with write_for_user(folder / file_name) as file:
            file.write(text.encode())
    (folder / f"{name}.sh").chmod(0o755)


def _checked_name(folder: Path) -> str:
    name = folder.resolve().name
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or len(name) > LONGEST["name"]:
        problem = f"it must start with a letter, and have up to {LONGEST['name']} English letters, digits, - and _"
    elif name in _IMPORTED or f"{name}.py".lower() in (PROGRAM, VALUES):
        problem = f"its file {name}.py would hide a module that it needs"
    else:
        return name
    raise InputError(f"A bot is named after its folder, and cannot be called {name!r}: {problem}.")


def _check_free(folder: Path) -> None:
    check_outside_runs(folder / PROGRAM)
    description = own_file(folder, ".json")
    is_our_team = description.is_file() and _MARK.encode() in read_limited(description, MAX_DESCRIPTION_BYTES)
    is_ours = is_our_team or (folder / PROGRAM).exists()
    if folder.exists() and not (folder.is_dir() and (is_ours or not any(folder.iterdir()))):
        raise InputError(f"{folder} exists, and is not a bot that qarena exported. Name a new folder.")


def _description(name: str, origin: str, labels: Mapping[str, str]) -> dict[str, Any]:
    given = {"version": labels.get("version", "1.0"), "author": labels.get("author") or "qarena"}
    for key, text in given.items():
        if not 1 <= len(text.strip()) <= LONGEST[key]:
            raise InputError(f"--{key} {text!r}: Tank Royale allows from 1 to {LONGEST[key]} characters.")
    return {
        "name": name,
        "version": given["version"].strip(),
        "authors": [given["author"].strip()],
        "description": f"{origin[:200]}{_MARK}",
        "platform": "Python",
        "programmingLang": "Python 3",
    }


def _check_speed(name: str, source: str, data: bytes, turn_limit: float) -> None:
    module: dict[str, Any] = {}
    exec(compile(source, PROGRAM, "exec"), module)
    try:
        seconds = slowest_turn(lambda: module["Program"](data), turn_limit)
    except RuntimeError as failure:  # the program's own, which names the task's line
        raise InputError(str(failure)) from None
    if seconds + LIBRARY_SHARE > turn_limit:
        raise InputError(
            f"{name} is too slow for Tank Royale, where a bot is plain Python. Its slowest turn took "
            f"{1000 * seconds:.0f} ms here. The game allows {1000 * turn_limit:.0f} ms, of which its own library needs "
            f"about {1000 * LIBRARY_SHARE:.0f}. Use a smaller network, fewer cases or a simpler task."
        )


def _values(
    player: TaskPlayer | ScriptPlayer, translation: Translation, data: bytes, start: Start | None, number: int
) -> str:
    learner = player.learner if isinstance(player, TaskPlayer) and player.mode is Mode.LEARN else None
    arrays, holders = (learner.arrays, learner.changing_arrays()) if learner else ({}, {})
    headers, paths = {"progress": _header((2,), "<i8")}, []
    for name, holder in holders.items():
        headers[name] = _header(arrays[name].shape, f"<{arrays[name].dtype.kind}8")
        paths.append(f"{name!r}: program.{translation.path_to(holder)}")
    return _VALUES.format(
        start=start,
        number=number,
        is_droid=player.is_droid,
        bots=MAX_ROBOTS,
        events=SPARE - 1,  # the edge may add a win or a death
        kinds=json.dumps(EVENT_KINDS, indent=4),
        stamp=zlib.crc32(data),
        headers=headers if arrays else {},
        learned=", ".join(paths),
        data=base64.encodebytes(zlib.compress(data, 1)).decode(),
    )


def _header(shape: tuple[int, ...], number: str) -> bytes:
    """The start of a .npy file."""
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": number, "fortran_order": False, "shape": shape})
    return header.getvalue()
