"""Tune the champion's numbers against the league, and print them as lines for its recipe.

This is an evolution strategy with mirrored samples, on the logarithms of the settings. The gun's numbers are judged
by how well it foresees the enemy, which is far less noisy than the score, and the movement's by the score.
"""

import numpy as np

from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.lookup import find
from qarena.lab.training.setup import Setup
from qarena.tasks.champion.memory import OURS
from qarena.tasks.champion.settings import Settings

GUN = (
    *("flight", "sideways", "closing", "acceleration", "room_ahead", "room_behind", "since_reversal", "since_braking"),
    *("travel", "off_beat", "ageing", "softness", "doubt", "gun_blur", "gun_rate"),
)
MOVEMENT = ("danger_blur", "danger_rate", "distance", "retreat", "crowding", "wall_probe", "later_wave", "cover")
NAMES = GUN + MOVEMENT
OPPONENTS = [find(name) for name in ("Guesser", "Hunter", "Apprentice")]
GENERATIONS, PAIRS, ROUNDS = 6, 12, 35
SPREAD = np.array([0.5] * len(GUN) + [0.25] * len(MOVEMENT))


def merits(logarithms, seed):
    """For each setting, the measure by which it is judged."""
    settings = {f"task.{name}": value for name, value in zip(NAMES, np.exp(logarithms).tolist(), strict=True)}
    setup = Setup.of("tank-champion", settings | {"task.q_learning": False})
    player, foresight, share = TaskPlayer("champion", setup.task, setup.new_learner()), 0.0, 0.0
    for opponent in OPPONENTS:
        arena = Arena(setup.game, setup.game_settings, [[player, opponent]], seed)
        scores = np.concatenate(list(arena.stints(ROUNDS)))["results"]["score"].sum(axis=0)
        battle = arena.stages[0].seated[0].memory.battle
        foresight += battle.foresight / battle.studies[OURS].shots
        share += scores[0] / scores.sum()
    return np.array([foresight] * len(GUN) + [share] * len(MOVEMENT)) / len(OPPONENTS)


def main():
    dice, centre = np.random.default_rng(0), np.log([getattr(Settings(), name) for name in NAMES])
    for generation in range(GENERATIONS):
        steps = SPREAD * dice.choice([-1.0, 1.0], (PAIRS, len(NAMES)))
        seeds = range(generation * PAIRS, (generation + 1) * PAIRS)
        up, down = (np.array([*map(merits, centre + sign * steps, seeds)]) for sign in (1.0, -1.0))
        gains = up - down
        centre += (gains * steps).mean(axis=0) / np.sqrt((gains**2).mean(axis=0))
        mean = (up + down).mean(axis=0) / 2.0
        print(f"# generation {generation + 1}: foresight {mean[0]:.3f}, score share {mean[-1]:.1%}", flush=True)
    for name, value in zip(NAMES, np.exp(centre), strict=True):
        print(f"{name} = {float(f'{value:.3g}')}")


if __name__ == "__main__":
    main()
