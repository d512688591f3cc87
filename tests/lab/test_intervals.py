"""benchmarks/interval_coverage.py is the full study, of which this is a quick part."""

import numpy as np
import pytest
from scipy import stats

import qarena
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.statistics import (
    OTHER_SAMPLES,
    RARE_COUNTS,
    bounded_interval,
    mean_and_reach,
    reach_over_seeds,
    share_interval,
    spread_beside,
    student_t,
)

DRAWN = {"game.starts": [["?"] * 3] * 2}
GIVEN = {"game.starts": [[100, 100, 0], [600, 400, 90]]}
INTERVALS = ("win_share_interval", "score_share_interval")


def test_the_formulas_match_the_tables():
    assert mean_and_reach([1.0, 2.0, 3.0]) == pytest.approx((2, 4.302653 / 3**0.5))
    assert share_interval(81, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert share_interval(100, 100)[1] == 1
    for freedom in (*range(1, 40), 1000):
        assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)
    for count, mean in RARE_COUNTS.items():
        assert stats.poisson.sf(count - 1, mean) == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("values", [[0.783], [0.783] * 3, [0.0, 0.0], [0.1 + 0.2, 0.3]])
def test_equal_seeds_have_no_interval(values):
    assert mean_and_reach(values)[1] is None


@pytest.mark.parametrize(
    ("players", "settings", "battles", "rounds", "unit", "figures"),
    [
        (["Tracker", "RamFire"], {}, 200, 105, "rounds", ["win_share", "score_share"]),
        (["Tracker", "RamFire"], DRAWN, 500, 1015, "battles", ["score_share"]),
        (["Tracker", "RamFire"], DRAWN, 500, 2800, "battles", ["win_share"]),
        (["Corners", "Fire"], {}, 150, 350, "battles", ["win_share", "score_share"]),
    ],
)
def test_intervals_hold_the_truth_95_times_in_100(players, settings, battles, rounds, unit, figures):
    request, random = PlayRequest.of(players, settings), np.random.default_rng(0)
    pool = np.concatenate(list(Arena(request.game, request.settings, [request.lineup], 0).stints(35 * battles)))
    columns = [each.reshape(battles, 35, -1) for each in (pool["winner"], pool["length"], pool["results"]["score"])]

    def played(picked):
        winners, lengths, scores = (np.concatenate(column[picked]) for column in columns)
        totals = Totals(request.game, request.settings, len(winners), any(p.remembers for p in request.lineup))
        totals.add(0, winners[:, 0], lengths[:, 0], scores[:, :2])
        return totals.summary(players, 0.0)

    whole = played(np.arange(battles))
    assert whole["independent"]["unit"] == unit
    trials = [played(random.integers(battles, size=rounds // 35))["players"][0] for _ in range(1500)]
    for figure in figures:
        intervals, truth = [trial[f"{figure}_interval"] for trial in trials], whole["players"][0][figure]
        assert 0.93 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.97


@pytest.mark.parametrize(
    ("players", "options", "given"),
    [
        (["Tracker", "RamFire"], {"rounds": 1}, []),
        (["Tracker", "RamFire"], {"rounds": 10}, []),
        (["Tracker", "RamFire"], {"rounds": 35}, ["win_share_interval"]),
        (["Crazy", "SpinBot"], {"rounds": 100, "settings": GIVEN}, []),  # every round is the same
        (["Tracker", "RamFire"], {"rounds": 200, "settings": DRAWN}, []),
        (["Tracker", "RamFire"], {"rounds": 100, "settings": DRAWN | {"game.battle_rounds": 1}}, INTERVALS),
        (["Corners", "Fire"], {"rounds": 100}, []),
    ],
)
def test_too_few_units_or_equal_ones_give_no_interval(players, options, given):
    player = qarena.play(*players, **options)["players"][0]
    assert [key for key in INTERVALS if player[key] is not None] == list(given)
    assert (player["score_share_se"] is None) == (player["score_share_interval"] is None)


def test_a_battle_file_with_drawn_starts_is_a_single_sample(here):
    (here / "one.battle").write_text(
        "robocode.battle.numRounds=200\nrobocode.battle.selectedRobots=sample.Tracker,sample.RamFire\n"
        "robocode.battle.initialPositions=(?,?,?),(?,?,?)\n"
    )
    result = qarena.play("one.battle")
    player = result["players"][0]
    assert (result["independent"]["count"], result["rounds"], player["win_share_interval"]) == (1, 200, None)
    assert player == qarena.play("one.battle", jobs=1)["players"][0]
    players = [qarena.play("one.battle", rounds=100, seed=seed)["players"][0] for seed in range(30)]
    truth = np.mean([player["score_share"] for player in players])
    assert sum(low <= truth <= high for low, high in (player["score_share_interval"] for player in players)) >= 26


def test_a_single_sample_is_covered_however_skewed_its_kind_is():
    samples = np.random.default_rng(0).beta(6, 0.7, (3000, 1 + OTHER_SAMPLES))
    intervals = [spread_beside(row[0], row[1:], 0, 1).interval for row in samples]
    assert 0.93 <= np.mean([low <= 6 / 6.7 <= high for low, high in intervals]) <= 0.97


@pytest.mark.parametrize("seeds", [5, 10])
@pytest.mark.parametrize(("wins", "losses"), [(60, 1), (25, 1), (8, 3), (1, 25)])
def test_intervals_over_seeds_hold_the_truth_near_the_limits_too(wins, losses, seeds):
    shares = np.random.default_rng(0).beta(wins, losses, (seeds, 5000))
    missed_by = np.abs(shares.mean(axis=0) - wins / (wins + losses))
    assert 0.93 <= np.mean(missed_by <= reach_over_seeds(shares, 0, 1)) <= 0.97


def test_a_task_remembers_if_it_has_a_battle_record():
    players = ["Guesser", "Corners", "Fire"]
    assert [player.remembers for player in PlayRequest.of(players, {}).lineup] == [True, True, False]


def test_grouping_many_rounds_changes_no_total_and_hardly_any_interval():
    request, random = PlayRequest.of(["Fire", "Walls"], {}), np.random.default_rng(0)
    scores, rounds = random.exponential(size=(5000, 2)), 5000
    totals = Totals(request.game, request.settings, rounds, False)
    for first in range(0, rounds, 777):
        block = scores[first : first + 777]
        totals.add(first, block.argmax(axis=1), np.ones(len(block)), block)
    player = totals.summary("ab", 0.0)["players"][0]
    assert (player["wins"], player["score"]) == pytest.approx(((scores[:, 0] > scores[:, 1]).sum(), scores[:, 0].sum()))
    assert player["score_share_se"] == pytest.approx(np.std(scores[:, 0] - scores[:, 1]) / 4 / rounds**0.5, rel=0.1)


def test_the_interval_for_the_points_of_twenty_matches_holds_the_truth():
    results = [(wins, draws, 20 - wins - draws) for wins in range(21) for draws in range(21 - wins)]
    low, high = np.array([bounded_interval(3 * wins + draws, 20, 0, 3) for wins, draws, _ in results]).T
    coverages = []
    for win, draw, _ in (result for result in results if min(result) > 0):
        chances, truth = stats.multinomial.pmf(results, 20, np.array([win, draw, 20 - win - draw]) / 20), 3 * win + draw
        coverages.append(chances[(low <= truth / 20) & (truth / 20 <= high)].sum())
    assert min(coverages) > 0.95
    assert high[0] == pytest.approx(0.48, abs=0.01)  # after twenty defeats


def test_twenty_matches_of_soccer_have_an_interval_for_their_points():
    player = qarena.play("scripted", "scripted", rounds=20, settings={"game.half_seconds": 10})["players"][0]
    assert player["points_mean_interval"] == bounded_interval(player["points"], 20, 0, 3)
