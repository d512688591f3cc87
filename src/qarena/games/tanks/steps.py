"""How both games' samples are written.

Compiled code has no threads to block, so a routine is a function of a step number, with one step for each blocking
call. A step gives its order, and returns one of these to say what it waits for.
"""

# These two take no time.
DONE = 0  # the routine ends
SKIP = 1  # go on with its next step
# These wait for one turn at least.
ONE_TURN = 2
RESCAN = 3  # one turn, during which a new scan restarts a scan handler
DRIVEN = 4
TURNED = 5
WATCHED_TURN = 6  # as TURNED, but the first turn that begins with the body at rest also forces a scan
GUN_TURNED = 7

_WEAKENING_POWERS = ((16.0, 3.0), (10.0, 2.0), (4.0, 1.0), (2.0, 0.5), (0.4, 0.1))


def power_to_weaken(energy: float) -> float:
    """RamFire's power for a victim with this energy, or 0. It is never enough to kill, as a ram kill pays more."""
    for least, power in _WEAKENING_POWERS:
        if energy > least:
            return power
    return 0.0


def power_for_distance(distance: float, energy: float) -> float:
    """Corners' power for a target at this distance, when it has this energy itself."""
    if distance > 200.0 or energy < 15.0:
        return 1.0
    return 2.0 if distance > 50.0 else 3.0
