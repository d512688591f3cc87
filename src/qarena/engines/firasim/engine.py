"""FIRASim's entry in the table of engines."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any, cast

from qarena.engines.engine import Engine
from qarena.games.soccer.rules.match import MatchSettings
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.lookup import Who
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.watcher import Watcher

GAME = "soccer"
STAND_IN, OTHER_TEAM = "keep_goal", "the other team"
"""Another program's team has a script in its seats, whose commands are never sent."""


def play_in_firasim(players: Sequence[Who], settings: Mapping[str, Any], watcher: Watcher, _: bool) -> dict[str, Any]:
    """Play whole matches. A lone player meets a team that another program drives."""
    from qarena.engines.firasim.arena import FirasimArena  # it needs the extra, which no other engine should

    asked = {"rounds": 1, "game.name": GAME, **settings, "game.engine": "firasim"}
    if len(players) == 1:
        players, asked = [*players, STAND_IN], asked | {"game.firasim.both_teams": False}
    request = PlayRequest.of(players, asked)
    remembered = any(side.remembers for side in request.lineup)
    totals = Totals(request.game, request.settings, request.rounds, remembered)
    arena = FirasimArena(request.game, cast(MatchSettings, request.settings), [request.lineup], request.seed)
    watcher.begin("Playing", request.rounds)
    with closing(arena):
        for log in filter(len, arena.stints(request.rounds)):
            totals.add_log(arena.record.rounds - len(log), log, len(players))
            watcher.advance(len(log))
    arena.warn_of_trouble()
    ours, theirs = request.lineup
    names = [ours.name, theirs.name if arena.settings.both_teams else OTHER_TEAM]
    return totals.summary(names, arena.seconds) | {"traffic": asdict(arena.traffic)}


ENGINE = Engine(play=play_in_firasim, hosts=GAME)
