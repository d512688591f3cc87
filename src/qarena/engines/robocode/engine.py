"""Classic Robocode's entry in the table of engines."""

from functools import partial

from qarena.engines.engine import Engine
from qarena.engines.robocode.install import install
from qarena.engines.robocode.packing import robots_at
from qarena.engines.robocode.playing import RobocodeVenue, play_in_engine
from qarena.engines.robocode.recorder import record
from qarena.engines.robocode.sparring import SPARRING
from qarena.engines.robocode.watching import watch_in_engine

ENGINE = Engine(
    play=play_in_engine,
    venue=RobocodeVenue,
    robots_at=robots_at,
    record=record,
    fresh_rounds=48,  # a quarter of them are against samples, so each of the twelve plays once
    sparring=SPARRING,
    install=install,
    watch=watch_in_engine,
    keeping=lambda folder: partial(play_in_engine, keep=folder),
)
