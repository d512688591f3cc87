"""How often qarena's 95% intervals hold the true figure: python benchmarks/interval_coverage.py [--trials N]

For each setting, a pool of battles is simulated once. Each trial draws battles from the pool, with replacement, and
adds them up as `qarena play` does. The true figure is that of the whole pool. Intervals over seeds are tried in the
same way, on a pool of trained runs. A dash means that fewer than half of the trials gave an interval.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import qarena
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.ranking import estimate_of, shown_measures
from qarena.lab.statistics import OTHER_SAMPLES, mean_and_reach, spread_beside

ROUNDS = (1, 10, 20, 35, 100, 175, 1000, 2000)
SEEDS = (2, 3, 5, 10)
DRAWN = {"game.starts": [["?"] * 3] * 2}
GIVEN = {"game.starts": [[100, 100, 0], [600, 400, 90]]}
QUICK = {"evaluation_rounds": 0}


def settings_to_try(folder):
    """For each, its name, its players, the game's settings and the battles in its pool."""
    walker = qarena.train("gridworld", rounds=0, settings=QUICK | {"game.step_limit": 6}, out=folder / "walker")
    dodger = qarena.train("soccer-avoid", rounds=0, settings=QUICK, out=folder / "dodger")
    return [
        ("Default starts", ["Tracker", "RamFire"], {}, 600),
        ("Default starts", ["TrackFire", "Crazy"], {}, 600),
        ("One-sided", ["Walls", "Fire"], {}, 600),
        ("Melee", ["Crazy", "Tracker", "Fire", "SpinBot"], {}, 300),
        ("Given starts", ["Crazy", "SpinBot"], GIVEN, 60),
        ("Given starts, random robot", ["Wanderer", "Tracker"], GIVEN, 300),
        ('"?" starts', ["Tracker", "RamFire"], DRAWN, 1500),
        ('"?" starts', ["TrackFire", "Crazy"], DRAWN, 1000),
        ("One battle, as in a .battle file", ["Tracker", "RamFire"], {"game.battle_rounds": 2000}, 20),
        ("Remembers", ["Corners", "Fire"], {}, 600),
        ("Remembers", ["Guesser", "Wanderer"], {}, 300),
        ("Soccer, 30 s halves", ["scripted", "random"], {"game.half_seconds": 30}, 2000),
        ("VSS drill", ["pusher"], {}, 3000),
        ("Obstacles", [dodger], {}, 2000),
        ("Grid", [walker], {}, 1000),
    ]


def totals_of(request, log):
    totals = Totals(request.game, request.settings, len(log), any(player.remembers for player in request.lineup))
    results = log["results"][:, : len(request.lineup)]
    totals.add(0, log["winner"], log["length"], results["score"], results["tallies"])
    return totals.summary([player.name for player in request.lineup], 0.0)


def coverage(intervals, truth):
    given = [interval for interval in intervals if interval]
    if 2 * len(given) < len(intervals):
        return "-"
    return f"{100 * np.mean([low <= truth <= high for low, high in given]):.1f}"


def over_rounds(name, players, settings, battles, trials, random):
    request = PlayRequest.of(players, settings)
    battle, arena = request.settings.battle_rounds, Arena(request.game, request.settings, [request.lineup], 0)
    pool = np.concatenate(list(arena.stints(battles * battle)))
    whole = totals_of(request, pool)
    # Long battles are too few to draw from. Where their rounds are independent, any 35 in a row stand for one.
    if battle > 35 and whole["independent"]["unit"] == "rounds":
        battle = 35

    def trial(rounds):
        firsts = battle * random.integers(len(pool) // battle, size=-(-rounds // battle))
        return totals_of(request, pool[(firsts[:, np.newaxis] + np.arange(battle)).ravel()[:rounds]])

    measures = shown_measures(request.game)
    cells = {measure: [] for measure in measures}
    for rounds in ROUNDS:
        results = [trial(rounds) for _ in range(trials)]
        for measure in measures:
            intervals = [estimate_of(result, measure).interval for result in results]
            cells[measure].append(coverage(intervals, estimate_of(whole, measure).mean))
    who = ", ".join(player.name for player in request.lineup)
    for measure in measures:
        truth = measure.text(estimate_of(whole, measure).mean)
        if set(cells[measure]) != {"-"} or measure is measures[0]:
            print(f"| {name} | {who} | {measure.unit} | {truth} | {' | '.join(cells[measure])} |", flush=True)


def over_one_battle(players, trials, random, battles=600, rounds=100):
    request = PlayRequest.of(players, DRAWN | {"game.battle_rounds": rounds})
    pool = np.concatenate(list(Arena(request.game, request.settings, [request.lineup], 0).stints(battles * rounds)))
    scores = pool["results"]["score"][:, : len(players)].reshape(battles, rounds, -1).sum(axis=1)
    truth, shares = scores[:, 0].sum() / scores.sum(), scores[:, 0] / scores.sum(axis=1)
    spreads = [spread_beside(row[0], row[1:], 0, 1) for row in random.choice(shares, (trials, 1 + OTHER_SAMPLES))]
    covered = coverage([spread and spread.interval for spread in spreads], truth)
    print(f"| {', '.join(players)} | {truth:.1%} | {covered} |", flush=True)


def over_seeds(recipe, rounds, folder, trials, random):
    sweep = qarena.sweep(recipe, seeds=100, rounds=rounds, settings={"evaluation_rounds": 200}, jobs=1, out=folder)
    for key in ("win_share", "score_share"):
        pool, cells = np.array([row[key] for row in sweep.results()]), []
        for seeds in SEEDS:
            found = (mean_and_reach(random.choice(pool, seeds).tolist(), 0, 1) for _ in range(trials))
            cells.append(coverage([reach and (mean - reach, mean + reach) for mean, reach in found], pool.mean()))
        print(f"| {recipe}, {rounds} rounds | {key} | {pool.mean():.1%} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials, random = parser.parse_args().trials, np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"| Setting | Players | Measure | True | {' | '.join(map(str, ROUNDS))} |\n{'|---' * (4 + len(ROUNDS))}|")
        for setting in settings_to_try(Path(scratch)):
            over_rounds(*setting, trials, random)
        print("\n| Players | True score share | Covered |\n|---|---|---|")
        for players in (["Tracker", "RamFire"], ["TrackFire", "Crazy"], ["Wanderer", "Tracker"]):
            over_one_battle(players, trials, random)
        print(f"\n| Recipe | Measure | True | {' | '.join(map(str, SEEDS))} |\n{'|---' * (3 + len(SEEDS))}|")
        for recipe, rounds in (("tank-classic", 100), ("tank-classic", 1000)):
            over_seeds(recipe, rounds, Path(scratch, f"{recipe}-{rounds}"), trials, random)


if __name__ == "__main__":
    main()
