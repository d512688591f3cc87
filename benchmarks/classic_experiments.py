"""The article's experiments on `tank-classic`, as the tables of docs/results/tanks.md. About two minutes."""

import statistics
import tempfile
from pathlib import Path

import qarena
from qarena.games import game_named
from qarena.lab.statistics import mean_and_reach

SEEDS = 5


def percent(values):
    mean, reach = mean_and_reach(list(values))
    return f"{100 * mean:.1f}" if reach is None else f"{100 * mean:.1f} ± {100 * reach:.1f}"


def runs_of(opponent, rounds, **settings):
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    changes = {f"game.{name}": value for name, value in settings.items()}
    return qarena.sweep(
        "tank-classic", seeds=SEEDS, seed=1, vs=opponent, rounds=rounds, settings=changes, out=folder
    ).runs


def table(title, conditions):
    print(
        f"\n| {title} | Won, last tenth of training | Won, frozen | Won, untrained | Share, frozen | Share, untrained |"
    )
    print("|---|---|---|---|---|---|")
    for label, runs in conditions:
        cells = [percent((run.history()["outcome"][-run.checkpoint.rounds // 10 :] == 1).mean() for run in runs)]
        for key in ("win_share", "score_share"):
            cells += [
                percent(run.summary()[side]["players"][0][key] for run in runs) for side in ("evaluation", "control")
            ]
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


def convergence():
    stretches = ((0, 10), (90, 100), (490, 500), (4900, 5000))
    print("\n| Opponent | " + " | ".join(f"Rounds {start + 1:,} to {end:,}" for start, end in stretches) + " |")
    print("|---|---|---|---|---|")
    for opponent in ("Fire", "MyFirstRobot"):
        changes = [run.history()["change"] for run in runs_of(opponent, 5000)]
        means = (statistics.fmean(change[start:end].mean() for change in changes) for start, end in stretches)
        print(f"| {opponent} | " + " | ".join(f"{mean:.1f}" for mean in means) + " |")


if __name__ == "__main__":
    SCRATCH = tempfile.TemporaryDirectory()
    table("Rounds against Fire", ((rounds, runs_of("Fire", rounds)) for rounds in (100, 500)))
    table("Opponent", ((name, runs_of(name, 5000)) for name in game_named("tanks").scripts))
    table("Field", ((field, runs_of("Fire", 500, field=field)) for field in ("400x400", "800x600", "1200x1200")))
    table("Cooling rate", ((rate, runs_of("Fire", 500, cooling=rate)) for rate in (0.1, 0.3, 0.7)))
    convergence()
    SCRATCH.cleanup()
