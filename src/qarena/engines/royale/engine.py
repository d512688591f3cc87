"""Tank Royale's entry in the table of engines."""

from functools import partial

from qarena.engines.engine import Engine
from qarena.engines.royale.playing import bots_at, play_on_server
from qarena.engines.royale.recorder import record
from qarena.engines.royale.server import install
from qarena.engines.royale.sparring import SPARRING
from qarena.engines.royale.watching import open_recording, watch_on_server
from qarena.engines.venue import RealVenue

SERIES_TURN_LIMIT = 0.3
"""Seconds. The limit is wall time and a series keeps every core busy, so at the game's own, bots skip turns."""

ENGINE = Engine(
    play=play_on_server,
    venue=partial(RealVenue, "royale", bots_at, partial(play_on_server, turn_limit=SERIES_TURN_LIMIT)),
    robots_at=bots_at,
    record=record,
    fresh_rounds=30,
    sparring=SPARRING,
    install=install,
    watch=watch_on_server,
    open_recording=open_recording,
)
