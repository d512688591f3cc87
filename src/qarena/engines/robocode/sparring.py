"""Robocode's robots as opponents in training."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from qarena.engines.robocode import packing
from qarena.engines.robocode.connection import RobocodeConnection, request_for
from qarena.engines.robocode.install import engine_jdk
from qarena.engines.robocode.trust import refuse_strangers
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.tanks.classic.game import TankSettings
from qarena.lab.arena.lineup import Player
from qarena.lab.arena.players import ScriptPlayer
from qarena.lab.arena.real_robots import RealRobot, Sparring
from qarena.lab.opponents.real import MARK

GAME = game_named("tanks")


def robots_at(path: Path) -> list[RealRobot]:
    """Return each robot that a path stands for, as a jar."""
    return [_robot(file) for file in packing.robots_at(path)]


def _robot(file: Path) -> RealRobot:
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        name = packing.described(file)["robot.classname"]
        packing.pack(file, jar := Path(scratch, f"{file.stem}.jar"))
        return RealRobot(jar.name, GAME, SPARRING, name, {jar.name: jar.read_bytes()})


def counterpart(player: Player) -> RealRobot:
    """Return the sample robot of which a script is the copy."""
    if not (isinstance(player, ScriptPlayer) and player.game is GAME and player.name in GAME.scripts):
        raise InputError(
            f"Of qarena's own players, only the samples can be opponents inside Robocode, and {player.name or 'self'} "
            "is none. Export it as a jar, and name that."
        )
    return RealRobot(f"{MARK}{player.name}", GAME, SPARRING, f"sample.{player.name}")


def check(others: Sequence[RealRobot], settings: TankSettings) -> None:
    """Refuse a battle that Robocode cannot play here, or not safely."""
    engine_jdk()
    request_for(others, settings, settings.battle_rounds, seed=0)
    strangers = (robot for robot in others if not robot.is_trusted)
    refuse_strangers({Path(name): jar for robot in strangers for name, jar in robot.files.items()})


SPARRING = Sparring(robots_at, counterpart, check, RobocodeConnection)
