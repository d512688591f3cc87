"""The twelve sample robots that come with Robocode, turn for turn."""

from qarena.games.tanks.classic.samples import (
    corners,
    crazy,
    fire,
    my_first_robot,
    ram_fire,
    sitting_duck,
    spin_bot,
    target,
    track_fire,
    tracker,
    veloci_robot,
    walls,
)

SAMPLES = {
    "SittingDuck": sitting_duck.SCRIPT,
    "Target": target.SCRIPT,
    "Fire": fire.SCRIPT,
    "TrackFire": track_fire.SCRIPT,
    "Corners": corners.SCRIPT,
    "Crazy": crazy.SCRIPT,
    "SpinBot": spin_bot.SCRIPT,
    "Walls": walls.SCRIPT,
    "Tracker": tracker.SCRIPT,
    "RamFire": ram_fire.SCRIPT,
    "VelociRobot": veloci_robot.SCRIPT,
    "MyFirstRobot": my_first_robot.SCRIPT,
}
