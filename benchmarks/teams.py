"""Do teams learn, play in the real games as they do here, and cost no more than a melee?

    python benchmarks/teams.py learning          tank-team beside its control, and without messages (minutes)
    python benchmarks/teams.py robocode RUN      its score share in real Robocode and in the simulator (minutes)
    python benchmarks/teams.py royale RUN        the same on Tank Royale's server (a quarter of an hour)
    python benchmarks/teams.py speed             a step of two against two, beside a melee of the same four

It exits with 1 if a target is missed.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from timing import missed, target

import qarena
from qarena.engines.robocode.playing import play_in_engine
from qarena.engines.royale.playing import play_on_server
from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.watcher import Watcher

SEEDS, ROUNDS = (1, 2, 3), 1500
TURN_LIMIT = 1.0
"""Seconds, so that a busy machine skips no turn."""
SIMULATED_SAMPLES = 40
WORLDS, OPENING_TURNS = 8, 150
MELEES = (("Walls", "SpinBot", "Crazy", "Fire"), ("Tracker", "Corners", "VelociRobot", "MyFirstRobot"))


def share(result):
    return 100 * result["players"][0]["score_share"]


def learning():
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            run = qarena.train("tank-team", seed=seed, out=Path(folder, "run"), settings={"evaluation_rounds": ROUNDS})
            gains, losses = [], []
            for each in run.evaluations:
                trained, control = share(each["trained"]), share(each["control"])
                cut = share(qarena.play(run, each["opponent"], rounds=ROUNDS, settings={"game.messages": False}))
                print(f"  seed {seed}, {each['opponent']:<18} {trained:.1f}, control {control:.1f}, cut {cut:.1f}")
                gains.append(trained - control)
                losses.append(trained - cut)
        target("the mean gain over the control", statistics.mean(gains), least=15)
        target("the mean loss without messages", statistics.mean(losses), least=10)


def transfer(run, opponent, game, play, rounds):
    """The standard error is the spread of the share over simulated matches of the same length."""
    settings = {"rounds": rounds, "game.name": game}
    real = play([run, opponent], settings, Watcher(), turn_limit=TURN_LIMIT)
    settings |= {"game.version": real["engine_version"]}
    shares = [share(qarena.play(run, opponent, seed=seed, settings=settings)) for seed in range(SIMULATED_SAMPLES)]
    mean, error = statistics.mean(shares), statistics.stdev(shares)
    print(f"  {real['engine_version']}, {rounds} rounds against {opponent}: real {share(real):.1f}, here {mean:.1f}")
    target(f"the gap in standard errors of {error:.2f}", abs(share(real) - mean) / error, most=4)
    target("errors and skipped turns", sum(each["errors"] + each["skipped_turns"] for each in real["players"]), most=0)


def robocode(run):
    for opponent in ("Walls+SpinBot", "Orbiter+Wanderer"):
        transfer(run, opponent, "tanks", play_in_engine, 150)


def royale(run):
    transfer(run, "Walls+SpinBot", "royale", play_on_server, 30)


def opening_timer(players, game):
    """Return a function that times the first turns of some rounds, when all four robots still live."""
    match = PlayRequest.of(players, {"game.name": game})
    arena = Arena(match.game, match.settings, [match.lineup], seed=0, worlds=WORLDS)

    def nanoseconds_a_step():
        for world in arena.record.worlds:
            world.running, world.rounds = False, 0
        started = time.thread_time()
        arena.run(10**9, WORLDS * OPENING_TURNS)
        return 1e9 * (time.thread_time() - started) / (WORLDS * OPENING_TURNS)

    return nanoseconds_a_step


def speed():
    for game in ("tanks", "royale"):
        for four in MELEES:
            teams = "+".join(four[:2]), "+".join(four[2:])
            timers = opening_timer(four, game), opening_timer(teams, game)
            melee, paired = map(min, zip(*([timer() for timer in timers] for _ in range(2000)), strict=True))
            print(f"  {game}, {' against '.join(teams)}: {paired:.1f} ns a step, and {melee:.1f} ns as a melee")
            target("the teams' cost over the melee's", paired / melee, most=1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (learning, robocode, royale, speed)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
    sys.exit(bool(missed))
