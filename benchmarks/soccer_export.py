"""Measure how long an exported soccer team takes over a frame: python benchmarks/soccer_export.py RUN

The team meets the frames of a match that it plays in the simulator against `scripted`. The target is 2 ms.
"""

import math
import sys
import time

import numpy as np

import qarena
from qarena.lab.arena import loop
from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.request import PlayRequest

STEPS = 2000


def described(mover):
    heading = math.atan2(mover.sin, mover.cos)
    return {"x": mover.x, "y": mover.y, "orientation": heading, "vx": mover.vx, "vy": mover.vy}


def frames_of(who):
    request = PlayRequest.of([who, "scripted"], {"game.name": "soccer"})
    stage = Arena(request.game, request.settings, [request.lineup], seed=0).stages[0]
    loop.begin_round(stage.world, 0)
    for _ in range(STEPS):
        loop.tick(stage.world)
        robots, size = list(map(described, stage.state.camera.robots)), len(stage.bodies[0])
        yield {
            "ball": described(stage.state.camera.ball),
            "robots_blue": robots[:size],
            "robots_yellow": robots[size : 2 * size],
        }


def main(who):
    frames, team, times = list(frames_of(who)), qarena.team(who), []
    team.step(frames[0], "GAME_ON")
    for frame in frames:
        started = time.thread_time()
        team.step(frame)
        times.append(1000 * (time.thread_time() - started))
    print(f"{who}: mean {np.mean(times):.2f} ms, 99% within {np.quantile(times, 0.99):.2f}, slowest {max(times):.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
