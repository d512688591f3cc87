"""Compare the Tank Royale simulator with the real server.

    python benchmarks/royale_transfer.py PART SAMPLES [--out FOLDER]

SAMPLES is the folder of the game's own Python samples. The parts are:

    exports   three recipes, exported, against three samples each
    samples   ten pairs of samples
    turns     logged turns of the exports, told to the compiled tasks
    speed     learning in both simulators, beside the real server's turns a second

Each real battle is stored as it ends, so the same command goes on where it was stopped. With --report it plays none.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path

import qarena
from qarena.engines.royale.playing import play_on_server
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher
from qarena.learn.learner import Mode

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from royale import logged

BATTLE_ROUNDS, BATTLES = 35, 6
SIMULATED_SERIES = 100
MOST_STANDARD_ERRORS = 4
TURN_LIMIT = 0.2  # so that a busy machine skips no turn
EXPORTS = {
    "tank-classic": ("MyFirstBot", "SpinBot", "RamFire"),
    "tank-samples": ("Walls", "TrackFire", "VelociBot"),
    "tank-neural": ("Fire", "Corners", "Crazy"),
}
PAIRS = (
    *(("TrackFire", "RamFire"), ("TrackFire", "Fire"), ("RamFire", "Target"), ("TrackFire", "Corners")),
    *(("RamFire", "MyFirstBot"), ("SpinBot", "RamFire"), ("SpinBot", "TrackFire"), ("VelociBot", "RamFire")),
    *(("Walls", "TrackFire"), ("Crazy", "RamFire")),
)


def trained(recipe):
    folder = options.out / recipe
    return qarena.load(folder) if folder.exists() else qarena.train(recipe, game="royale", out=folder)


def shares(results):
    """The first player's shares of the rounds and of the score, and the mean length of a round."""
    rounds, firsts = sum(result["rounds"] for result in results), [result["players"][0] for result in results]
    whole = sum(player["score"] for result in results for player in result["players"])
    wins, score = (sum(player[key] for player in firsts) for key in ("wins", "score"))
    return wins / rounds, score / whole, sum(result["steps"] for result in results) / rounds


def compare(name, real_players, simulated_players):
    """The standard error is the spread of simulated series of the same length, and at least that of one round."""
    store = options.out / f"{name}.json"
    battles = json.loads(store.read_text()) if store.exists() else []
    while len(battles) < BATTLES and not options.report:
        battles.append(play_on_server(real_players, {"rounds": BATTLE_ROUNDS}, Watcher(), turn_limit=TURN_LIMIT))
        store.with_suffix(".draft").write_text(json.dumps(battles))
        store.with_suffix(".draft").replace(store)
    if not battles:
        print(f"{name}: not played")
        return True
    rounds = len(battles) * BATTLE_ROUNDS
    series = [
        shares(
            [
                qarena.play(
                    *simulated_players,
                    game="royale",
                    rounds=rounds,
                    seed=seed,
                    jobs=1,
                    settings={"game.version": version(battles)},
                )
            ]
        )
        for seed in range(SIMULATED_SERIES)
    ]
    cells, gaps = [], []
    for real, simulated, least in zip(shares(battles), zip(*series, strict=True), (1 / rounds, 0, 0), strict=True):
        mean = statistics.mean(simulated)
        gaps.append(abs(real - mean) / max(statistics.stdev(simulated), least, 1e-9))
        cells.append(f"{real:.3f} / {mean:.3f} ({gaps[-1]:.1f})")
    skipped = sum(player["skipped_turns"] or 0 for battle in battles for player in battle["players"])
    print(
        f"{name}: {rounds} rounds, wins {cells[0]}, score {cells[1]}, length {cells[2]}, skipped {skipped}", flush=True
    )
    return max(gaps[:2]) <= MOST_STANDARD_ERRORS


def version(battles):
    return "1.1.0" if battles[0]["engine_version"] == "1.1.0" else "1.4.0"


def exports():
    pairs = [(recipe, trained(recipe), sample) for recipe, samples in EXPORTS.items() for sample in samples]
    return [
        compare(f"{recipe}-{sample}", (run, options.samples / sample), (run, sample)) for recipe, run, sample in pairs
    ]


def samples():
    return [compare("-".join(pair), [options.samples / name for name in pair], pair) for pair in PAIRS]


def turns():
    agreed = []
    for recipe, (sample, *_) in EXPORTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            player, folder = trained(recipe).player(), Path(scratch, "Logging")
            logged.write_logging_bot(player, folder)
            play_on_server(
                (folder, options.samples / sample), {"rounds": BATTLE_ROUNDS}, Watcher(), turn_limit=TURN_LIMIT
            )
            log = logged.log_of(folder)
        decisions, differences = logged.replay(player, log)
        print(
            f"{recipe} against {sample}: {len(log):,} turns, {decisions:,} decisions, {len(differences)} differ",
            *differences[:1],
        )
        agreed.append(not differences)
    return agreed


def learning_speed(recipe, settings, steps=10_000_000):
    """Steps a second of processor time."""
    setup = Setup.of(recipe, settings)
    learner = setup.new_learner()
    lineups = setup.lineups(TaskPlayer("", setup.task, learner, Mode.LEARN))
    arena, started = Arena(setup.game, setup.game_settings, lineups, 0, 1, learner), time.process_time()
    while arena.record.steps < steps:
        arena.run(10**9, steps - arena.record.steps)
    return steps / (time.process_time() - started)


def speed():
    met, fastest = [], {}
    for recipe, settings in (("tank-classic", {"opponents": ["Fire"], "task.hold": 1}), ("tank-samples", {})):
        tries = [
            [learning_speed(recipe, settings | {"game.name": game}) for game in ("tanks", "royale")] for _ in range(5)
        ]
        classic, fastest[recipe] = map(max, zip(*tries, strict=True))
        print(f"{recipe}: {fastest[recipe]:,.0f} steps a second, {fastest[recipe] / classic:.0%} of classic")
        met.append(fastest[recipe] >= 0.8 * classic)
    with tempfile.TemporaryDirectory() as scratch:
        learner = qarena.export(trained("tank-classic"), Path(scratch, "Learner"), to="royale", learn=True)
        real = qarena.play(learner, options.samples / "Fire", engine="royale", rounds=2 * BATTLE_ROUNDS)
    rate = real["steps"] / real["seconds"]
    print(f"The real server: {rate:,.0f} turns a second, {fastest['tank-classic'] / rate:,.0f} times fewer")
    return [*met, fastest["tank-classic"] >= 2000 * rate]


PARTS = {part.__name__: part for part in (exports, samples, turns, speed)}
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("part", choices=PARTS)
parser.add_argument("samples", type=lambda text: Path(text).absolute())
parser.add_argument("--out", type=Path, default=Path("runs/royale-benchmark"))
parser.add_argument("--report", action="store_true")
options = parser.parse_args()
options.out.mkdir(parents=True, exist_ok=True)
warnings.filterwarnings("ignore", "Bots overran")
if options.part in ("exports", "samples"):
    print("Each cell is real / simulated, with the gap in standard errors.")
sys.exit(not all(PARTS[options.part]()))
