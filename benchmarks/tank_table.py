"""`tank-samples` against each sample alone and against all twelve, on three seeds. About three minutes."""

import statistics
import tempfile

import qarena
from qarena.games import game_named

UNARMED = ("SittingDuck", "Target")


def trained(opponent):
    """For each opponent met, the run's and the control's results on each seed, and the most steps that a run took."""
    with tempfile.TemporaryDirectory() as folder:
        runs = qarena.sweep("tank-samples", seeds=3, seed=1, vs=opponent, out=folder).runs
        results = {}
        for evaluation in (evaluation for run in runs for evaluation in run.evaluations):
            players = [evaluation[side]["players"][0] for side in ("trained", "control")]
            results.setdefault(evaluation["opponent"], []).append(players)
        return results, max(run.checkpoint.steps for run in runs)


def mean(results, side, key):
    return statistics.fmean(players[side][key] for players in results)


def cells(results):
    wins = [players[0]["win_share"] for players in results]
    return f"{min(wins):.1%} to {max(wins):.1%} | {mean(results, 0, 'score_share'):.1%}"


def main():
    pool, steps = trained("samples")
    print("| Opponent | Steps | Won | Share | Pool: won | Pool: share | Untrained: won | Untrained: share |")
    print("|---|---|---|---|---|---|---|---|")
    armed_alone, armed_pool = [], []
    for name in game_named("tanks").scripts:
        alone, longest = trained(name)
        control = f"{mean(alone[name], 1, 'win_share'):.1%} | {mean(alone[name], 1, 'score_share'):.1%}"
        print(f"| {name} | {longest / 1e6:.0f}M | {cells(alone[name])} | {cells(pool[name])} | {control} |", flush=True)
        if name not in UNARMED:
            armed_alone += alone[name]
            armed_pool += pool[name]
    print(f"\nThe pool trains in {steps / 1e6:.0f}M steps. Mean score share over the armed samples:")
    for label, results, side in (("alone", armed_alone, 0), ("pool", armed_pool, 0), ("untrained", armed_alone, 1)):
        print(f"  {label}: {mean(results, side, 'score_share'):.1%}")


if __name__ == "__main__":
    main()
