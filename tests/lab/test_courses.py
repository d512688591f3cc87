"""The course of a training: where it starts, its stages, its past selves, its checks, and who hears of it."""

import csv
import struct
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from lab.stored_bytes import stored
from tensorboardX.proto.event_pb2 import Event

import qarena
from qarena import InputError
from qarena.games import game_named
from qarena.lab.runs.store import Check, PastSelf
from qarena.lab.training.checks import is_among_the_best, next_check
from qarena.lab.training.pool import Pool
from qarena.lab.training.setup import Setup

QUICK = {"evaluation_rounds": 0}
COURSE = QUICK | {
    "worlds": 3,
    "opponents": ["Fire", "past"],
    "game.battle_rounds": 2,
    "stages": [{"until": 10, "opponents": ["Walls"], "learner": {"alpha": 0.5}}, {"until": 25, "task": {"hold": 4}}],
    "pool": {"size": 2, "every": 10},
    "checks": {"every": 10, "rounds": 4},
}

pytestmark = pytest.mark.usefixtures("here")


def opponents_of(run):
    with (run.folder / "rounds.csv").open() as file:
        return [row["opponent"] for row in csv.DictReader(file)]


class StopAt(qarena.Watcher):
    def __init__(self, stints):
        super().__init__()
        self.left = stints

    def advance(self, count):
        self.left -= 1
        if self.left == 0:
            self.stop.set()


def test_a_run_with_stages_past_selves_and_checks_has_the_same_bytes_wherever_it_is_stopped():
    whole = qarena.train(rounds=43, settings=COURSE, jobs=1)
    request, stops = {"rounds": 43, "settings": COURSE, "out": "parts"}, []
    while max(stops, default=0) < 40:
        with pytest.raises(KeyboardInterrupt):
            qarena.train(**request, jobs=1 + len(stops) % 3, watcher=StopAt(2))
        request, stops = {"resume": "parts"}, [*stops, qarena.load("parts").checkpoint.rounds]
    assert len(stops) > 3
    assert stored(qarena.train(resume="parts")) == stored(whole)
    assert [check.round for check in whole.checks] == [10, 20, 30, 40, 43]
    assert len(whole.checkpoint.pool) == 2
    assert whole.checkpoint.pool[-1].round == 40
    names = opponents_of(whole)
    assert (set(names[:10]), set(names[10:])) == ({"Walls"}, {"Fire", "past"})


def test_a_stage_holds_until_its_round_and_hands_on_what_it_has_learned():
    frozen = [{"until": 50, "learner": {"alpha": 0.0}}]
    run = qarena.train("gridworld", rounds=50, settings=QUICK | {"stages": frozen})
    visits = run.arrays["visits"].sum()
    assert visits > 0 == np.count_nonzero(run.arrays["values"])
    qarena.train(resume=run, rounds=1)
    assert run.arrays["values"].max() == 10
    assert run.arrays["visits"].sum() == run.checkpoint.steps > visits


def test_a_stage_pays_its_own_rewards_and_its_opponents_are_kept_with_the_run():
    Path("recipes").mkdir()
    earlier = qarena.train(rounds=1, settings=QUICK, out="recipes/earlier")
    Path("recipes/mine.toml").write_text(
        "opponents = ['Fire']\ntask.source = 'tank_classic'\n[[stages]]\nuntil = 4\nopponents = ['earlier']\n"
        "task = { hit = 0.0, damage = 0.0, collision = 0.0, wall = 0.0 }"
    )
    run = qarena.train("recipes/mine.toml", rounds=2, settings=QUICK)
    earlier.folder.rename("gone")
    rewards = qarena.train(resume=run, rounds=4).history()["reward"]
    assert opponents_of(run) == ["earlier"] * 4 + ["Fire"] * 2
    assert (rewards != 0).tolist() == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stages": [{"until": 5}, {"until": 5}]}, "must end after the one before"),
        ({"stages": [{"opponents": ["Fire"]}]}, r"stages\.until"),
        ({"stages": [{"until": 5, "opponents": ["Fir"]}]}, "In stage 1: Unknown opponent 'Fir'"),
        ({"stages": [{"until": 5, "learner": {"alfa": 1}}]}, r"In stage 1.*Did you mean 'learner\.alpha'"),
        ({"stages": [{"until": 5, "learner": {"epsilon": 1}}]}, r"In stage 1: learner\.epsilon does nothing"),
        ({"stages": [{"until": 5, "learner": {"rule": "double-q"}}]}, "In stage 1.*'gaps' would change"),
        ({"stages": [{"until": 5, "task": {"state": ["distance"]}}]}, "In stage 1.*features in STATE"),
        ({"stages": [{"until": 5, "game": {"name": "royale"}}]}, r"cannot change game\.name"),
        ({"stages": [{"until": 5, "learner": {"initial_value": 9}}]}, r"cannot change learner\.initial_value"),
        ({"stages": [{"until": 5, "learner": {"initial_spread": 9}}]}, r"cannot change learner\.initial_spread"),
        ({"pool.size": 3}, 'unless "past" is among'),
        ({"opponents": ["self", "past"], "checks.every": 5}, "an opponent that stays the same"),
    ],
)
def test_a_course_that_cannot_work_is_refused_before_a_run_is_made(settings, message):
    with pytest.raises(InputError, match=message):
        qarena.train(settings=settings, out="run")
    assert not Path("run").exists()


def test_a_pool_that_a_run_could_not_read_back_is_refused(monkeypatch):
    size = sum(array.nbytes for array in Setup.of("tank-classic", {}).new_learner().arrays.values())
    monkeypatch.setattr("qarena.lab.training.trial.MAX_BYTES", 20 * size)
    with pytest.raises(InputError, match=r"lower pool\.size"):
        qarena.train(vs="past", rounds=5, settings=QUICK | {"pool.size": 64})


def test_harder_past_selves_are_met_more_often_and_the_easiest_makes_room():
    setup = Setup.of("gridworld", {})
    pool, learner = Pool(3, setup.new_learner), setup.new_learner()
    for rounds in range(3):
        pool.add(learner, rounds)
    pool.records = [PastSelf(round=rounds, met=98, lost_to=lost) for rounds, lost in enumerate((79, 9, 39))]
    pool.add(learner, 3)
    assert [(record.round, record.hardness) for record in pool.records] == [(0, 0.8), (2, 0.4), (3, 0.5)]
    met = Counter(member for seed in range(100) for each in pool.rota([[], [1]], seed) for _, member in each.members)
    assert [met[member] / met.total() for member in range(3)] == pytest.approx([0.61, 0.15, 0.24], abs=0.03)


def test_the_pool_counts_the_rounds_that_the_learner_lost():
    run = qarena.train(vs="past", rounds=30, settings={"pool.every": 100, "evaluation_rounds": 2})
    [record], outcomes = run.checkpoint.pool, run.history()["outcome"]
    assert (record.met, record.lost_to) == (30, (1 - outcomes).sum() / 2)
    assert len(run.evaluations) == 1


def test_a_run_that_gets_worse_plays_its_best_values_and_trains_on_from_its_latest():
    spoilt = {"task.hit": -3.0, "task.damage": 1.0, "learner.alpha": 0.5}
    good = qarena.train(rounds=600, settings=QUICK)

    def run(rounds, keep_best):
        checks = {"checks": {"every": 300, "rounds": 30, "keep_best": keep_best}}
        return qarena.train(from_run=good, rounds=rounds, settings=spoilt | QUICK | checks)

    best, latest = run(300, True), run(300, False)
    assert [check.round for check in best.checks] == [0, 300]
    assert best.checks == latest.checks
    assert (best.checkpoint.kept, latest.checkpoint.kept) == (0, None)
    assert best.arrays["values"].tobytes() == good.arrays["values"].tobytes() != latest.arrays["values"].tobytes()
    for each in (best, latest):
        qarena.train(resume=each, rounds=20)
    assert opponents_of(best) == opponents_of(latest)
    assert stored(best)[0]["latest/values.npy"] == stored(latest)[0]["values.npy"]


def test_a_team_that_only_meets_itself_has_no_checks():
    assert Setup.of("tank-team", {"opponents": ["self+self"]}).recipe.checks.every == 0


def test_a_later_check_is_kept_unless_it_is_worse_by_more_than_chance():
    checks = [
        Check(round=n, steps=n, means={"wins": m}, errors={"wins": 0.02}) for n, m in enumerate((0.9, 0.85, 0.84))
    ]
    assert [is_among_the_best(check, checks, game_named("grid")) for check in checks] == [True, True, False]


def test_checks_cost_a_twentieth_of_a_run_and_change_nothing_in_it():
    checked, plain = (qarena.train("gridworld", settings=more) for more in ({}, {"checks.every": 0}))
    assert (len(checked.checks), checked.recipe.checks.rounds, plain.checks) == (10, 25, [])
    assert checked.checkpoint.kept is None
    assert stored(checked)[::2] == stored(plain)[::2]
    assert Setup.of("gridworld", {"rounds": 799}).recipe.checks.every == 0
    assert Setup.of("gridworld", {"worlds": 2}).recipe.checks.keep_best
    assert [next_check(checked.recipe, rounds) for rounds in (0, 63_999, 64_000)] == [500, 64_000, 65_000]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return qarena.train("gridworld", settings=QUICK, out=tmp_path_factory.mktemp("table"))


@pytest.mark.parametrize("more", [{}, {"learner.rule": "double-q"}, {"learner.cases.learn": True}])
def test_a_run_starts_from_the_values_of_another(table, more):
    run = qarena.train("gridworld", from_run=table, rounds=0, settings=QUICK | more)
    assert all(np.array_equal(run.arrays[name], array) for name, array in table.arrays.items())
    assert (run.checkpoint.rounds, run.checkpoint.trained) == (0, True)


def test_a_run_starts_from_a_table_that_came_without_a_task(table):
    np.save("q.npy", table.arrays["values"])
    run = qarena.train("gridworld", from_run=qarena.import_table("q.npy", "bare"), rounds=0, settings=QUICK)
    assert run.space.actions[run.act([0, 0])] == "right"


def test_a_network_is_fitted_to_a_table_and_copies_a_network(table):
    network = QUICK | {"learner.values": "network", "learner.network.hidden": 8, "learner.network.replay": 100}
    fitted = qarena.train("gridworld", from_run=table, rounds=0, settings=network)
    assert fitted.arrays["fit_errors"][-1] < fitted.arrays["fit_errors"][0]
    copied = qarena.train("gridworld", from_run=fitted, rounds=0, settings=network | {"seed": 1})
    assert np.array_equal(copied.arrays["parameters"], fitted.arrays["parameters"])
    with pytest.raises(InputError, match=r"learner\.values was network, and is now table"):
        qarena.train("gridworld", from_run=fitted)


def test_a_run_whose_values_do_not_fit_is_refused(table):
    with pytest.raises(InputError, match=r"from_run.*do not fit this task: the features in STATE were"):
        qarena.train("gridworld", from_run=table, settings={"task.state": ["row"]})
    with pytest.raises(InputError, match="do not fit this task: ACTIONS were"):
        qarena.train("tank-classic", from_run=table)
    with pytest.raises(InputError, match="has not learned anything"):
        qarena.train("gridworld", from_run=qarena.train("gridworld", rounds=0, settings=QUICK))
    with pytest.raises(InputError, match="no such run"):
        qarena.train("gridworld", from_run="nowhere/missing")
    with pytest.raises(InputError, match="keeps its recipe"):
        qarena.train(resume=table, from_run=table)


def events_in(path):
    """Each record has its length, a checksum, the event, and another checksum."""
    data = path.read_bytes()
    while data:
        [length] = struct.unpack_from("<Q", data)
        yield Event.FromString(data[12 : 12 + length])
        data = data[16 + length :]


def test_a_callback_and_tensorboard_hear_of_every_round_and_every_check():
    heard, settings = [], QUICK | {"checks.every": 100}
    run = qarena.train("gridworld", rounds=300, settings=settings, callback=heard.append, tensorboard="logs", out="a")
    stints = [figures for figures in heard if "training/reward" in figures]
    rounds = np.diff([0, *(figures["rounds"] for figures in stints)])
    assert rounds @ [figures["training/length"] for figures in stints] == pytest.approx(run.checkpoint.steps)
    frozen = [(figures["rounds"], figures["frozen/length"]) for figures in heard if "frozen/length" in figures]
    assert frozen == [(check.round, check.means["length"]) for check in run.checks]
    [file] = Path("logs/a").iterdir()
    written = [(e.step, v.simple_value) for e in events_in(file) for v in e.summary.value if v.tag == "frozen/length"]
    np.testing.assert_allclose(written, frozen, rtol=1e-6)


def test_a_callback_that_cannot_connect_is_heard_in_its_own_words():
    def upload(figures):
        raise ConnectionError("the tracker is down")

    with pytest.raises(qarena.QarenaError, match="the tracker is down"):
        qarena.train("gridworld", rounds=50, settings=QUICK, callback=upload)


def test_a_callback_can_end_the_training_and_its_mistake_loses_nothing():
    settings = {"checks.every": 100, "evaluation_rounds": 5}
    run = qarena.train("gridworld", settings=settings, callback=lambda figures: "frozen/wins" in figures or 1)
    assert (run.checkpoint.rounds, len(run.evaluations)) == (100, 1)
    with pytest.raises(KeyError):
        qarena.train(resume=run, rounds=50, callback=lambda figures: figures["misspelt"])
    assert run.checkpoint.rounds > 100
