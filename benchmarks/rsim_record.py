"""Record the scenes of tests/data/soccer afresh in rSim, for `qarena verify`. It runs in rSoccer's own Python.

rsoccer-env/bin/python benchmarks/rsim_record.py FOLDER SEED

Each run is a stored one with its places, headings and speeds changed by lot. Those of `play` are wholly new.
"""

import cmath
import gzip
import json
import math
import sys
from pathlib import Path

import numpy as np
import robosim

STORED = Path(__file__).parents[1] / "tests" / "data" / "soccer"
STEP, TOP_WHEEL_SPEED, PLAY_STEPS = 0.025, 46.08, 400
SHIFT, TURN, PACE = 0.004, 0.1, 0.1  # the most by which places, directions and speeds are changed


def recorded(start, command_at, steps):
    """Return the rows of a run. `command_at(step, ball, robots)` gives the wheel speeds."""
    poses = [[x, y, math.degrees(heading)] for x, y, heading in start["robots"]]
    world = robosim.VSS(0, 3, 3, round(1000 * STEP), start["ball"], poses[:3], poses[3:])
    world.reset(start["ball"], poses[:3], poses[3:])
    world.get_state()  # velocities are differences from the state that was last asked for
    rows, ball, robots = {"commands": [], "ball": [], "robots": []}, start["ball"], start["robots"]
    for step in range(steps):
        commands = np.round(command_at(step, ball, robots), 2)
        world.step(commands)
        x, y, z, vx, vy, *others = world.get_state()
        ball, robots = [x, y, vx, vy, z], np.reshape(others, (6, 6))
        robots[:, 2], robots[:, 5] = np.radians((robots[:, 2] + 180) % 360 - 180), np.radians(robots[:, 5])
        for name, row in zip(rows, (commands, ball, robots), strict=True):
            rows[name].append(np.round(row, 5).tolist())
        if abs(x) > 0.75 and steps == PLAY_STEPS:
            break
    return {"start": start, **rows}


def varied(run, rng):
    """Return a run that is like this one."""
    x, y, vx, vy = run["start"]["ball"]
    velocity = complex(vx, vy) * cmath.rect(1 + rng.uniform(-PACE, PACE), rng.uniform(-TURN, TURN))
    ball = [*(np.array([x, y]) + rng.uniform(-SHIFT, SHIFT, 2)), velocity.real, velocity.imag]
    robots = np.array(run["start"]["robots"]) + rng.uniform(-1, 1, (6, 3)) * [SHIFT, SHIFT, TURN / 2]
    commands = np.array(run["commands"]) * rng.uniform(1 - PACE, 1, (6, 1))
    start = {"ball": np.round(ball, 5).tolist(), "robots": robots.round(5).tolist()}
    return recorded(start, lambda step, ball, robots: commands[step], len(commands))


def played(chasers, rng):
    """Return a run in which the robots wander as in VSS-v0, except for those that chase the ball."""
    places, wander = [], np.zeros((6, 2))
    while len(places) < 7:
        place = rng.uniform(-1, 1, 2) * [0.65, 0.55]
        places += [place] if all(math.dist(place, other) > 0.11 for other in places) else []

    def command_at(step, ball, robots):
        wander[:] += 0.5 * math.sqrt(STEP) * rng.normal(size=(6, 2)) - 0.17 * STEP * wander
        shares = wander.clip(-1, 1)
        for index in chasers:
            x, y, heading = robots[index][:3]
            off = math.atan2(ball[1] - y, ball[0] - x) - heading
            forward, turn = 0.7 * math.cos(off) * abs(math.cos(off)), 0.35 * math.atan(math.tan(off))
            shares[index] = forward - turn, forward + turn
        return TOP_WHEEL_SPEED * shares

    robots = [np.round([*place, rng.uniform(-math.pi, math.pi)], 5).tolist() for place in places[1:]]
    return recorded({"ball": [*places[0].round(5), 0.0, 0.0], "robots": robots}, command_at, PLAY_STEPS)


def main():
    folder, rng = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2]))
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(STORED.glob("*.jsonl.gz")):
        with gzip.open(path, "rt") as stored, gzip.open(folder / path.name, "wt") as fresh:
            for number, run in enumerate(map(json.loads, stored)):
                rows = played((0, 3) if number % 2 else (), rng) if run["kind"] == "chaotic" else varied(run, rng)
                print(json.dumps(run | rows), file=fresh)


if __name__ == "__main__":
    main()
