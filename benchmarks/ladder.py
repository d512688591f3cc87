"""The champion's share of the score in the real engine, against each jar in a folder, or against the samples.

    python benchmarks/ladder.py FOLDER [--battles 5]    battles of 35 rounds, with a generous time limit
    python benchmarks/ladder.py samples                 the same against Robocode's samples
    python benchmarks/ladder.py samples --strict        at the engine's own time limit, which needs a quiet machine
    python benchmarks/ladder.py FOLDER --without cases  or q_learning, shadows or tuning

Intervals are 95%, over battles.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import qarena
from qarena.core.records import fields
from qarena.engines.onboard import board
from qarena.engines.robocode.battle import play_battle
from qarena.engines.robocode.export import write_jar
from qarena.games import game_named
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.statistics import Z, mean_and_reach
from qarena.lab.training.setup import Setup
from qarena.tasks.champion.settings import Settings

ROUNDS = 35
GENEROUS = 0.03
"""Seconds for a turn: ten times the engine's own limit. More would lengthen the engine's stalls between rounds."""
PARTS = {
    "tuning": {f"task.{name}": getattr(Settings(), name) for name in fields(Settings)},
    "cases": {"task.cases": False},
    "q_learning": {"task.q_learning": False},
    "shadows": {"task.shadows": False},
}


def champion_without(parts):
    """The shipped champion, with some of its parts switched off."""
    settings = {key: value for part in PARTS if part in parts for key, value in PARTS[part].items()}
    return TaskPlayer("champion", Setup.of("tank-champion", settings).task, qarena.load("champion").learner)


def opponents_in(source):
    if source == "samples":
        return {name: f"sample.{name}" for name in game_named("tanks").scripts}
    jars = [Path(source)] if source.endswith(".jar") else sorted(Path(source).glob("*.jar"))
    if not jars:
        raise SystemExit(f"{source} holds no jars.")
    return {jar.stem: jar for jar in jars}


def percent(mean, reach):
    return f"{mean:.1%}" + (f" ± {100 * reach:.1f}" if reach is not None else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("opponents", nargs="+", help='a folder of jars, a jar, or "samples"')
    parser.add_argument("--battles", type=int, default=5)
    parser.add_argument("--strict", action="store_true", help="use the engine's own time limit")
    parser.add_argument("--without", action="append", default=[], choices=PARTS, help="switch a part off")
    asked = parser.parse_args()
    opponents = {name: entrant for source in asked.opponents for name, entrant in opponents_in(source).items()}
    limit, shares, robots, turns = None if asked.strict else GENEROUS, [], [], 0

    print("| Opponent | Score share | Rounds won | Each battle |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        jar, player = Path(folder, "champion.jar"), champion_without(asked.without)
        write_jar(player, board(player, Robot()), jar, "qarena.Champion")
        for name, entrant in opponents.items():
            battles = [play_battle([jar, entrant], ROUNDS, seed=n, turn_limit=limit) for n in range(asked.battles)]
            shares.append([battle.robots[0].score / sum(robot.score for robot in battle.robots) for battle in battles])
            robots += [battle.robots[0] for battle in battles]
            turns += sum(battle.turns for battle in battles)
            won = f"{sum(battle.robots[0].wins for battle in battles)} of {ROUNDS * asked.battles}"
            each = ", ".join(f"{100 * share:.1f}" for share in shares[-1])
            print(f"| {name} | {percent(*mean_and_reach(shares[-1]))} | {won} | {each} |", flush=True)
            if trouble := sum(battle.robots[1].errors + battle.robots[1].skipped_turns for battle in battles):
                print(f"| | {name} had {trouble} errors or skipped turns | | |")

    reach = None
    if asked.battles > 1:
        reach = Z * (sum(map(statistics.variance, shares)) / asked.battles) ** 0.5 / len(shares)
    print(f"\nMean share: {percent(statistics.fmean(map(statistics.fmean, shares)), reach)}")
    errors, skipped = sum(robot.errors for robot in robots), sum(robot.skipped_turns for robot in robots)
    print(f"The champion had {errors} errors, and skipped {skipped} of {turns:,} turns.")


if __name__ == "__main__":
    main()
