"""`qarena watch --engine robocode`: one round of the real engine, with what each robot printed in it."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

from qarena.core.geometry import relative_angle
from qarena.engines.engine import Film
from qarena.engines.robocode.playing import RobocodeVenue
from qarena.errors import InputError
from qarena.games.tanks.classic.game import TankSettings
from qarena.games.tanks.picture import BulletView, Hit, TankPicture, TankView, View, survivor
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.lab.opponents.lookup import Who
from qarena.lab.opponents.request import requested
from qarena.lab.series.venue import named_apart

MAX_TURNS = 50_000
MAX_LINES, LONGEST_LINE = 50_000, 300

_ROUND_HEADING = re.compile(r"=+|Round \d+ of \d+")


class _Camera:
    """It keeps the turns and the consoles of the latest round that the harness has shown."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.teams: list[int] = []
        self.views: list[View] = []
        self.printed: list[tuple[int, str, str]] = []

    def take(self, report: dict[str, Any]) -> None:
        if report["type"] == "start":
            self.views, self.printed, self.teams = [], [], report["teams"]
            if len(self.teams) > MAX_ROBOTS:
                raise InputError(f"A replay shows at most {MAX_ROBOTS} robots, not {len(self.teams)}.")
        elif report["type"] == "frame" and len(self.views) <= MAX_TURNS:
            self.views.append(_view(report, self.teams, self.views[-1] if self.views else None))
        elif report["type"] == "console" and self.views:
            lines = (line for line in report["text"].splitlines() if not _ROUND_HEADING.fullmatch(line))
            told = [(len(self.views) - 1, self.names[report["robot"]], line[:LONGEST_LINE]) for line in lines]
            self.printed += told[: MAX_LINES - len(self.printed)]


def watch_in_engine(players: Sequence[Who], settings: Mapping[str, Any], trust: bool) -> Film:
    """Play the rounds that the settings ask for, and return the last."""
    if len(players) > MAX_ROBOTS:
        raise InputError(f"A replay shows at most {MAX_ROBOTS} robots, not {len(players)}.")
    with RobocodeVenue(trust) as venue:
        game = venue.game_for(players, settings)
        lineup = named_apart([venue.enter(who, game) for who in players])
        rules = requested(game, [each.found for each in lineup], settings)
        camera = _Camera([each.name for each in lineup])
        venue.battle(lineup, rules, 0, lambda count: None, film=camera.take)
    shown, frames = camera.views[0], []
    picture = TankPicture(*cast(TankSettings, rules.game_and_settings()[1]).size, lambda: shown)
    for shown in camera.views:  # noqa: B007 (the picture looks at it)
        frames.append(picture.frame())
    winner, is_draw = survivor(shown, camera.names), not any(tank.alive for tank in shown.tanks)
    outcome = "Draw" if is_draw else f"{winner} wins" if winner else "The recording ends here"
    caption = f"{venue.label} · round {rules.rounds} of seed {rules.seed}"
    return Film(camera.names, caption, picture.scene, frames, outcome, camera.printed)


def _view(frame: dict[str, Any], teams: Sequence[int], before: View | None) -> View:
    tanks = []
    for number, (alive, x, y, *headings, energy, droid) in enumerate(frame["tanks"]):
        body, gun, radar = (math.pi / 2 - heading for heading in headings)
        sweep = relative_angle(radar - before.tanks[number].radar) if before else 0.0
        tanks.append(
            TankView(alive, x, y, body, gun, radar, None if droid else sweep or None, energy, teams[number], droid)
        )
    flying = [BulletView(owner, x, y, math.pi / 2 - heading, power) for owner, x, y, heading, power in frame["bullets"]]
    hits = [Hit(owner, None if victim < 0 else victim, *bullet) for owner, victim, *bullet in frame["hits"]]
    return View(frame["turn"], tanks, flying, hits)
