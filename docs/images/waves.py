"""Draw the pictures of docs/tutorials/waves.md: python docs/images/waves.py"""

import math
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

from qarena import duel, tanks

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#777777"
DISTANCE, TANK = 400, 2 * tanks.HALF_SIZE
ESCAPE = math.asin(tanks.MAX_VELOCITY / tanks.bullet_speed(2))


def on_wave(radius, factor):
    return radius * np.cos(factor * ESCAPE), radius * np.sin(factor * ESCAPE)


def field(radius, height):
    """The enemy at the origin, with one wave, and our tank where it was when the enemy aimed."""
    axes = plt.figure(figsize=(6, height)).add_axes((0, 0, 1, 1), aspect="equal")
    axes.axis("off")
    for x, colour, name in ((0, ORANGE, "The enemy"), (DISTANCE, BLUE, "You")):
        axes.add_patch(Rectangle((x - TANK / 2, -TANK / 2), TANK, TANK, color=colour, zorder=3))
        axes.text(x, -TANK - 14, name, color=colour, ha="center")
    axes.plot(*on_wave(radius, np.linspace(-1.1, 1.1, 99)), color=ORANGE)
    return axes


def wave():
    axes = field(260, 4.6)
    for factor, words in ((1, "1: as far as you get by going on"), (0, "0"), (-1, "-1: as far as you get in reverse")):
        x, y = on_wave(DISTANCE - 20, factor)
        axes.plot([0, x], [0, y], ":", color=GREY)
        axes.text(x + (6 if factor else -30), y + (0 if factor else 6), words, va="center" if factor else "bottom")
    axes.annotate("", (DISTANCE, 90), (DISTANCE, 20), arrowprops={"arrowstyle": "->", "color": BLUE})
    axes.text(DISTANCE + 10, 55, "You drive this way.", color=BLUE)
    axes.text(255, -90, "The wave: the bullet is\nsomewhere on this arc.", color=ORANGE, va="top")
    axes.set_xlim(-50, 600)


def profile():
    axes = plt.figure(figsize=(6, 2.4), layout="constrained").add_subplot()
    cases, chances = [-0.62, 0.02, 0.05, 0.55, 0.6, 0.66, 0.68, 0.78], duel.Profile()
    for factor in cases:
        chances.bins[duel.bin_of(factor)] += 1
    duel.blur(chances, 0.04)
    axes.fill_between([duel.factor_of(index) for index in range(duel.BINS)], chances.bins[:], color=ORANGE, alpha=0.4)
    axes.plot(cases, [0] * len(cases), "o", color=ORANGE, clip_on=False, label="Bullets in situations like this one")
    axes.axvspan(-0.38, -0.2, color=BLUE, alpha=0.4, label="A safe place for your tank")
    axes.set(xlabel="Guess factor", ylabel="Chance of the bullet", yticks=[], ylim=0, xlim=(-1.1, 1.1))
    axes.legend(loc="upper left", framealpha=1)
    axes.spines[["top", "right"]].set_visible(False)


def shadow():
    axes, (near, far) = field(230, 3.6), (0.25, 0.42)
    start, end = on_wave(216, far), on_wave(244, near)
    axes.fill(*np.transpose([end, on_wave(480, near), on_wave(480, far), start]), color=GREY, alpha=0.3, linewidth=0)
    axes.plot(*np.transpose([(0, 0), start, (np.nan, np.nan), (0, 0), end]), ":", color=GREY)
    axes.plot(*np.transpose([start, end]), color=BLUE, linewidth=4)
    axes.text(start[0] - 24, start[1] + 4, "Your bullet's path\nin this turn", color=BLUE, ha="right")
    axes.text(*on_wave(400, (near + far) / 2), "The shadow", ha="center", va="center", rotation=11)
    axes.set_xlim(-50, 500)


plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "waves", "font.family": "sans-serif"}
for draw in (wave, profile, shadow):
    draw()
    plt.savefig(Path(__file__).with_name(f"{draw.__name__}.svg"), metadata={"Date": None, "Creator": None})
