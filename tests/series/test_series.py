"""`qarena play --vs` in the simulator."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from command import qarena as command
from scipy import stats

import qarena
from qarena import engines
from qarena.errors import Interrupted
from qarena.lab.statistics import Figure, spread_of

SHORT = {"game.battle_rounds": 20}
RIVALS = ["Crazy", "SpinBot", "Walls"]

pytestmark = pytest.mark.usefixtures("here")


def series(*players, vs=RIVALS, **options):
    return qarena.play(*players, vs=vs, **{"battles": 6, "settings": SHORT} | options)


def figures(result):
    """All but what depends on the clock, or on what was played before."""
    if isinstance(result, dict):
        return {key: figures(each) for key, each in result.items() if key not in ("seconds", "series", "battles_kept")}
    return list(map(figures, result)) if isinstance(result, list) else result


def test_each_pairing_is_what_play_gives_and_the_mean_counts_each_alike():
    result = qarena.play("Corners", vs=RIVALS, rounds=190, seed=3)
    for rival, pairing in zip(RIVALS, result["pairings"], strict=True):
        alone = qarena.play("Corners", rival, rounds=190, seed=3)
        assert pairing.keys() == alone.keys()
        assert pairing["length_sd"] == pytest.approx(alone["length_sd"])
        for ours, theirs in zip(pairing["players"], alone["players"], strict=True):
            assert ours == {key: pytest.approx(value) for key, value in theirs.items()}
    shares = [pairing["players"][0]["score_share"] for pairing in result["pairings"]]
    low, high = result["score_share_interval"]
    assert low < result["score_share"] == pytest.approx(np.mean(shares)) and result["score_share"] < high


def test_the_result_does_not_depend_on_the_cores():
    assert figures(series("Fire", jobs=1, out="a")) == figures(series("Fire", jobs=3, out="b"))


class Impatient(qarena.Watcher):
    rounds = 0

    def advance(self, count):
        self.rounds += count
        if self.rounds >= 100:
            self.stop.set()


def test_a_stopped_series_goes_on_to_the_same_result_and_can_be_lengthened():
    with pytest.raises(Interrupted, match="repeat the command"):
        series("Fire", jobs=1, watcher=Impatient())
    resumed = series("Fire")
    assert resumed["battles_kept"] == 5
    assert figures(resumed) == figures(series("Fire", out="whole"))
    longer = series("Fire", vs=["Target", *RIVALS], battles=7)
    assert (longer["battles"], longer["battles_kept"]) == (28, 18)


@pytest.mark.parametrize("change", [{"seed": 1}, {"field": "900x600"}, {"settings": {"game.battle_rounds": 21}}])
def test_no_battle_is_taken_for_one_under_other_conditions(change):
    series("Fire", battles=1)
    assert series("Fire", battles=1, **change)["battles_kept"] == 0


def test_a_changed_robot_plays_again_and_two_of_one_name_are_told_apart(here):
    for folder in ("old", "new"):
        (here / folder).mkdir()
        shutil.copy(Path(__file__).parents[2] / "examples/wobbler.py", folder)
    series("old/wobbler.py", vs="Tracker")
    new = here / "new/wobbler.py"
    new.write_text(new.read_text().replace("power: float = 2", "power: float = 0.1"))
    result = series("old/wobbler.py", "new/wobbler.py", vs="Tracker")
    assert (result["battles"], result["battles_kept"]) == (12, 6)
    assert result["comparison"]["better"] == str(Path("old/wobbler.py"))


def test_a_damaged_line_costs_only_its_battle():
    whole = series("Fire", out="s")
    file = Path("s/battles.jsonl")
    first, *rest = file.read_bytes().splitlines(True)
    short_of_a_player = json.dumps(json.loads(first) | {"players": ["Fire"]}).encode() + b"\n"
    file.write_bytes(b"".join([short_of_a_player, *rest])[:-30])
    with pytest.warns(UserWarning, match=r"line 1: .* Such lines \(2\)"):
        again = series("Fire", out="s")
    assert (again["battles_kept"], figures(again)) == (16, figures(whole))
    with pytest.warns(UserWarning, match="damaged"):
        assert series("Fire", out="s")["battles_kept"] == 18


def test_two_versions_are_compared_on_the_same_battles():
    result = series("Fire", "Tracker")
    comparison = result["comparison"]
    assert figures(result["second"]["pairings"]) == figures(series("Tracker")["pairings"])
    assert comparison["difference"] == pytest.approx(result["second"]["score_share"] - result["score_share"])
    assert comparison["interval"][0] > 0
    assert (comparison["beyond_noise"], comparison["better"]) == (True, "Tracker")
    assert series("Tracker", "Fire")["comparison"]["better"] == "Tracker"


@pytest.mark.parametrize(("players", "battles"), [(("Fire", "Fire"), 6), (("Fire", "Tracker"), 4)])
def test_equal_robots_and_too_few_battles_get_no_winner(players, battles):
    comparison = series(*players, battles=battles)["comparison"]
    assert (comparison["beyond_noise"], comparison["better"], comparison["interval"]) == (False, None, None)


def test_two_samples_have_welchs_interval():
    first, second = np.array([1.0, 2, 3, 4, 5, 6]), np.array([-10.0, 0, 10])
    mean = Figure.mean([Figure.of_ratio(each, np.ones(len(each))) for each in (first, second)], linked=False)
    welch = stats.ttest_ind(first, -second, equal_var=False)
    reach = stats.t.ppf(0.975, int(welch.df)) * mean.value / welch.statistic
    assert spread_of(mean, -np.inf, np.inf).interval == pytest.approx([1.75 - reach, 1.75 + reach])


@pytest.mark.parametrize(("linked", "shared"), [(True, 3), (False, 0)])
def test_equals_are_called_different_once_in_twenty_times_at_most(linked, shared):
    dice, alarms, trials = np.random.default_rng(0), 0, 600
    for _ in range(trials):
        luck = dice.normal(size=(2, 4, 5)) * [[1], [1], [2], [3]] + shared * dice.normal(size=(2, 1, 5))
        old, new = (Figure.mean([Figure.of_ratio(row, np.ones(5)) for row in rows], linked) for rows in luck)
        low, high = spread_of(new.minus(old), -np.inf, np.inf).interval
        alarms += not low <= 0 <= high
    assert 0.015 < alarms / trials < 0.065


def test_a_melee_draws_the_same_fields_for_both_versions():
    result = series("Fire", "Walls", vs="samples", melee=4, battles=8, out="m")
    battles = [json.loads(line) for line in Path("m/battles.jsonl").read_text().splitlines()]
    fire, walls = ([each for each in battles if each["players"][0] == name] for name in ("Fire", "Walls"))
    fields = sorted(each["players"][1:] for each in fire)
    assert fields == sorted(each["players"][1:] for each in walls)
    assert {len(set(field)) for field in fields} == {3} and len(set(map(tuple, fields))) > 4
    scores = np.array([each["counts"]["score"] for each in fire])
    assert result["score_share"] == pytest.approx(scores[:, 0].sum() / scores.sum())
    assert sum(pairing["rounds"] for pairing in result["pairings"]) == 3 * 8 * 20


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (("Fire", "Walls", "Crazy"), {"vs": "Fire"}, "one player, or two versions"),
        (("Fire",), {"vs": "Fire", "battles": 2, "rounds": 70}, "not with both"),
        (("Fire",), {"vs": "Fire", "battles": 0}, "battles"),
        (("Fire",), {"vs": "Fire", "battles": 10**7}, "the limit is 200,000"),
        (("Fire",), {"vs": "self"}, "is for training"),
        (("Fire",), {"vs": "Wals"}, "Did you mean 'Walls'"),
        (("Fire",), {"vs": [3]}, "vs takes names"),
        (("Fire",), {"vs": "striker"}, "cannot join"),
        (("Fire",), {"vs": ["Fire", "fire"], "melee": 3}, "needs 2 different opponents"),
        (("Fire",), {"vs": "samples", "melee": 11}, "takes 3 to 10"),
        (("Fire",), {"vs": "Fire", "keep": "k"}, "starts afresh"),
        (("Fire",), {"vs": "A.jar", "engine": "sim"}, "cannot run Java"),
        (("Fire", "Walls"), {"battles": 3}, "Name its opponents with --vs"),
        (("Fire", "Walls"), {"keep": "k"}, "--engine robocode"),
    ],
)
def test_bad_requests_are_refused_and_leave_nothing(here, players, options, message):
    with pytest.raises(qarena.InputError, match=message):
        qarena.play(*players, **options)
    assert not list(here.iterdir())


def test_a_folder_that_holds_other_things_is_left_alone(here):
    (here / "notes.txt").touch()
    with pytest.raises(qarena.InputError, match="in use for something else"):
        series("Fire", out=".")


def test_the_command_prints_the_table_and_the_verdict():
    printed = command("play", "Fire", "Tracker", "--vs", "Crazy", "--vs", "SpinBot", "--battles", 5).stdout
    assert [line.split()[0] for line in printed.splitlines()[3:6]] == ["Crazy", "SpinBot", "mean"]
    assert "Tracker is better in score share, by more than the noise." in printed


def test_a_folder_of_bots_stands_for_them_all_and_a_built_in_name_never_does(here):
    for name in ("Fire", "Second"):
        (here / "bots" / name).mkdir(parents=True)
        (here / "bots" / name / f"{name}.json").write_text("{}")
    shutil.copytree("bots/Fire", "Fire")
    assert engines.engine_named("royale").robots_at(Path("bots")) == [Path("bots/Fire"), Path("bots/Second")]
    chosen = [engines.engine_for_robots([who]) for who in ("bots", "./Fire", "Fire", "A.jar", "real:Fire")]
    assert chosen == ["royale", "royale", "sim", "robocode", "robocode"]
