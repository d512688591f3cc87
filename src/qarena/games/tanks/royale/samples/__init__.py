"""The ten sample bots that come with Tank Royale's Python library, turn for turn, and a Tracker."""

from qarena.games.tanks.royale.samples import (
    corners,
    crazy,
    fire,
    my_first_bot,
    ram_fire,
    spin_bot,
    target,
    track_fire,
    tracker,
    veloci_bot,
    walls,
)

SAMPLES = {
    "Target": target.SCRIPT,
    "Fire": fire.SCRIPT,
    "TrackFire": track_fire.SCRIPT,
    "Corners": corners.SCRIPT,
    "Crazy": crazy.SCRIPT,
    "SpinBot": spin_bot.SCRIPT,
    "Walls": walls.SCRIPT,
    "Tracker": tracker.SCRIPT,
    "RamFire": ram_fire.SCRIPT,
    "VelociBot": veloci_bot.SCRIPT,
    "MyFirstBot": my_first_bot.SCRIPT,
}
