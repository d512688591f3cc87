"""How well a run and its opponents hit each other: python benchmarks/hit_index.py FOLDER...

Each folder comes from `qarena record`. A hit index is the hits as a multiple of those that aiming at random would give.
"""

import sys

import numpy as np

import qarena
from qarena import tanks

HALF_WIDTH = 4 * tanks.HALF_SIZE / np.pi  # of a square tank, as a mean over the directions that it is seen from
SENSES = ["robot.fired", "robot.hit", "robot.enemy.fired", "robot.hit_by", "robot.enemy.distance"]


def hit_index(powers, hits, distances):
    shots = powers > 0
    escape_angles = np.arcsin([tanks.MAX_VELOCITY / tanks.bullet_speed(power) for power in powers[shots]])
    chances = np.minimum(np.arctan2(HALF_WIDTH, distances[shots]) / escape_angles, 1)
    return f"{np.count_nonzero(hits) / chances.sum():.2f} ({np.count_nonzero(hits)} hits in {shots.sum()} shots)"


for folder in sys.argv[1:]:
    found = qarena.run_over("tank-classic", folder, each_turn=SENSES)
    opponents = found.battles["opponent"][found.turns["battle"]]
    for opponent in np.unique(opponents):
        fired, hit, fired_at, hit_by, distances = (found.turns[name][opponents == opponent] for name in SENSES)
        given, taken = hit_index(fired, hit, distances), hit_index(fired_at, hit_by, distances)
        print(f"{folder}, against {opponent}: given {given}, taken {taken}")
