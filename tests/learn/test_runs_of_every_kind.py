"""Networks and cases in the one loop: trained, stored, resumed, explained, and fitted to tables."""

import numpy as np
import pytest

import qarena
from qarena import InputError
from qarena.compiler.checker import check
from qarena.core.seat import Seat
from qarena.learn.learner import Mode

NETWORK = {"learner.values": "network", "learner.network": {"hidden": 32, "value_scale": 100, "replay": 2000}}
ONLINE = {"replay": 1, "target_every": 0, "optimiser": "sgd", "momentum": 0, "rate": 0.05, "activation": "tanh"}
KINDS = {
    "stable": NETWORK | {"learner.rule": "double-q", "worlds": 3, "learner.network.target_every": 50},
    "online": NETWORK | {"learner.network.inputs": "bins"} | {f"learner.network.{k}": v for k, v in ONLINE.items()},
    "action-in": NETWORK | {"learner.network.layout": "action-in", "learner.network.rate": 0.003},
    "separate": NETWORK | {"learner.network.layout": "separate"},
    "cases": {"learner.values": "cases", "learner.cases": {"match": "exact", "steps": 1}},
    "both": NETWORK | {"learner.cases": {"learn": True, "steps": 1, "rules": [{"when": {"row": 0}, "forbid": "left"}]}},
}


def values_of(run, observation):
    return [option.get("blended", option["value"]) for option in run.explain(observation)["options"]]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return qarena.train("gridworld", out=tmp_path_factory.mktemp("table"))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "both"])
def test_it_finds_the_grid_worlds_true_values(kind, table, tmp_path):
    run = qarena.train("gridworld", settings=KINDS[kind], rounds=3000, out=tmp_path)
    visited = np.argwhere(table.arrays["visits"] > 0)
    learned = [values_of(run, [row, column])[action] for row, column, action in visited]
    assert learned == pytest.approx([table.arrays["values"][tuple(cell)] for cell in visited], abs=2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_resumed_run_is_the_same_bit_for_bit(kind, tmp_path):
    sections = [section for section in ("network", "cases") if f"learner.{section}" in KINDS[kind]]
    settings = KINDS[kind] | {"worlds": 3} | {f"learner.{section}.steps": 3 for section in sections}
    whole = qarena.train("gridworld", settings=settings, rounds=300, out=tmp_path / "whole")
    parts = qarena.train(
        resume=qarena.train("gridworld", settings=settings, rounds=130, out=tmp_path / "p"), rounds=170
    )
    assert all(array.tobytes() == parts.arrays[name].tobytes() for name, array in whole.arrays.items())
    assert (whole.folder / "rounds.csv").read_bytes() == (parts.folder / "rounds.csv").read_bytes()


def test_a_frozen_network_with_cases_is_in_the_subset_that_exports(tmp_path):
    run = qarena.train("gridworld", settings=KINDS["both"], rounds=50, out=tmp_path)
    decision = run.learner.decision(Seat(), Mode.GREEDY)
    for procedure in (decision, decision.inner):
        assert check(procedure.function, list(map(type, procedure.records))).python is procedure.function


def test_a_run_lists_its_cases_and_explains_a_choice(table, tmp_path):
    run = qarena.train("gridworld", settings=KINDS["both"], rounds=200, out=tmp_path)
    assert [case["kind"] for case in run.cases()] == ["rule"] + ["learned"] * 5
    assert run.history()["cases"][-1] == 5
    why = run.explain([0, 1])
    assert (why["action"], why["rules"]) == ("right", [{"name": "rule 1", "forbid": ["left"]}])
    assert why["cases"][0]["situation"] == {"row": 0, "column": 1}
    assert table.cases() == []
    assert values_of(table, [0, 1]) == table.arrays["values"][0, 1].tolist()


def test_a_run_that_diverges_stops_names_the_setting_and_keeps_its_checkpoint(tmp_path):
    reckless = {"learner.network.optimiser": "sgd", "learner.network.rate": 10, "learner.network.warm_up": 1000}
    run = qarena.train("gridworld", settings=NETWORK | reckless, rounds=20, out=tmp_path)  # before its first update
    saved = run.arrays["parameters"].copy()
    with pytest.raises(InputError, match=r"(?s)diverged.*learner\.network\.rate.*saved as of round 20\."):
        qarena.train(resume=tmp_path, rounds=1000)
    assert np.array_equal(qarena.load(tmp_path).arrays["parameters"], saved)


@pytest.mark.parametrize("layout", ["shared", "action-in", "separate"])
def test_a_network_is_fitted_to_the_visited_cells_of_a_table_and_goes_on_learning(layout, table, tmp_path):
    network = {"from_table": str(table.folder), "epochs": 1500, "hidden": 16, "rate": 0.01, "layout": layout}
    run = qarena.train(
        "gridworld", settings={"learner": {"values": "network", "network": network}}, rounds=0, out=tmp_path
    )
    visited = np.argwhere(table.arrays["visits"] > 0)
    misses = [values_of(run, cell[:2])[cell[2]] - table.arrays["values"][tuple(cell)] for cell in visited]
    errors = run.arrays["fit_errors"]
    assert errors[-1] == pytest.approx(np.sqrt(np.mean(np.square(misses))), abs=1e-3)
    assert errors[-1] < 2 < errors[0]
    assert run.mode is Mode.GREEDY
    assert qarena.train(resume=run, rounds=5).history()["loss"].max() < 25


def test_a_fit_that_cannot_work_is_refused_before_a_run_is_made(table, here):
    def fit(source, **more):
        settings = {"learner.values": "network", "learner.network.from_table": str(source)}
        qarena.train("gridworld", settings=settings | more, rounds=0, out="net")

    with pytest.raises(InputError, match=r"from_table.*no such run"):
        fit("missing")
    with pytest.raises(InputError, match="other features or actions"):
        fit(table.folder, **{"task.state": ["row"]})
    with pytest.raises(InputError, match="0 visited cells"):
        fit(qarena.train("gridworld", rounds=0, out="empty").folder)
    with pytest.raises(InputError, match=r"diverged in epoch \d+\. Lower learner\.network\.rate"):
        fit(table.folder, **{"learner.network.optimiser": "sgd", "learner.network.rate": 10})
    assert not (here / "net").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner.values": "network", "learner.trace_decay": 0.5}, r"learner\.network\.steps"),
        ({"learner.values": "cases", "learner.rule": "double-q"}, "one estimate"),
        ({"learner.network.from_table": "x"}, "Set learner.values=network too"),
        ({"learner.network.hiden": 3}, r"Did you mean 'learner\.network\.hidden'"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(settings, message, here):
    with pytest.raises(InputError, match=message):
        qarena.train("gridworld", settings=settings)
