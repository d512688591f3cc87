"""Tables that users bring, as runs: imported, resumed and fitted."""

import numpy as np
import pytest

import qarena
from qarena import InputError

VALUES = np.array([1.5, -2.25, 0.5, 3.0, -1.0, 0.25, 0, 0, 4.5, -0.75, 2.0, 1.25]).reshape(3, 2, 2)
RECIPE = """
opponents = ["Fire"]
evaluation_rounds = 0
[task]
source = "tank"
state = {}
bins = {{ distance = 3, energy = 2 }}
actions = {{ move = {}, aim = ["head-on"], power = ["1"] }}
"""
FIT = {"learner.values": "network", "learner.network": {"from_table": "table", "rate": 0.01, "epochs": 300}}


@pytest.fixture
def small(here):
    (here / "small.toml").write_text(RECIPE.format(["distance", "energy"], ["ahead", "back"]))
    lines = (f"{a + 1}{b + 1}{c + 1}    {value}\n" for (a, b, c), value in np.ndenumerate(VALUES))
    (here / "no-visits.txt").write_text("".join(lines))
    return "small.toml"


def fitted_values(run):
    return np.array([[option["value"] for option in run.explain(state)["options"]] for state in range(6)])


@pytest.mark.parametrize(("imported_with", "fitted_with"), [("small.toml", None), (None, None), (None, "fit.toml")])
def test_a_table_without_visits_is_fitted_by_its_cells_that_are_not_0(small, here, imported_with, fitted_with):
    (here / "fit.toml").write_text("seed = 3")
    qarena.import_table("no-visits.txt", "table", recipe=imported_with)
    with pytest.warns(UserWarning, match="no visit counts.*10 cells that are not 0"):
        run = qarena.train(fitted_with, settings=FIT, rounds=0)
    known = VALUES.reshape(6, 2) != 0
    assert fitted_values(qarena.load(run.folder))[known] == pytest.approx(VALUES[VALUES != 0], abs=0.1)
    assert "fit_error" in qarena.report(run, out="fit.html").figures
    with pytest.raises(InputError, match="can only be fitted"):
        qarena.train(fitted_with, settings=FIT, rounds=5)


@pytest.mark.parametrize("has_task", [True, False])
def test_a_recipe_of_the_tables_shape_can_play_what_it_has_fitted(here, has_task):
    np.save("q.npy", np.arange(24.0).reshape(2, 3, 4))
    qarena.import_table("q.npy", "table", recipe="gridworld" if has_task else None)
    with pytest.warns(UserWarning, match="23 cells"):
        run = qarena.train("gridworld", settings=FIT | {"evaluation_rounds": 2}, rounds=0)
    assert run.act([1, 2]) == 3
    assert run.evaluations


@pytest.mark.parametrize("cases", ["", "cases.rules = [{ when = { row = 0 }, forbid = 'up' }]"])
def test_averaging_keeps_what_a_table_without_visits_has_learned(here, cases):
    (here / "mean.toml").write_text(
        f"evaluation_rounds = 0\ngame.name = 'grid'\ntask.source = 'gridworld'\n"
        f"[learner]\naveraging = true\nalpha = 1e-6\nepsilon = 1\n{cases}"
    )
    values = np.full((2, 3, 4), 500.0)
    values[1] = 0
    np.save("q.npy", values)
    run = qarena.import_table("q.npy", "table", recipe="mean.toml")
    for _ in range(2):  # the second time, its cells have visits
        run = qarena.train(resume=run.folder, rounds=20)
    assert run.arrays["visits"][0].sum() > 10
    assert run.arrays["values"][0] == pytest.approx(values[0], abs=0.1)
    assert run.arrays["values"][1].max() > 50  # cells that were empty are still averaged


def test_an_untrained_table_is_not_taken_for_an_imported_one(here):
    run = qarena.train("gridworld", rounds=0, settings={"learner.initial_spread": 1, "evaluation_rounds": 0})
    assert set(run.arrays) == {"values", "visits"}


@pytest.mark.filterwarnings("error")
def test_a_runs_own_archive_is_imported_whole(here):
    (here / "twice.toml").write_text("game.name = 'grid'\ntask.source = 'gridworld'\nlearner.rule = 'double-q'")
    run = qarena.train("twice.toml", rounds=20, settings={"evaluation_rounds": 0})
    again = qarena.import_table(run.folder / "values.npz", "again", recipe="twice.toml")
    assert run.arrays["gaps"].any()
    np.testing.assert_equal(again.arrays, run.arrays)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("task.actions = ['down', 'right', 'up', 'left']", r"ACTIONS were \['up'"),
        ("task.state = ['column', 'row']", r"features in STATE were \['row'"),
    ],
)
def test_a_runs_own_archive_is_refused_by_a_recipe_that_gives_its_cells_another_meaning(change, message, here):
    (here / "other.toml").write_text(f"game.name = 'grid'\ntask.source = 'gridworld'\n{change}")
    run = qarena.train("gridworld", rounds=1, settings={"evaluation_rounds": 0})
    with pytest.raises(InputError, match=message):
        qarena.import_table(run.folder / "values.npz", "again", recipe="other.toml")


def test_named_counts_are_imported(small):
    np.savez("named.npz", Q=VALUES, update_counts=4 * (VALUES != 0), epsilon=0.2)
    with pytest.warns(UserWarning, match="left out: 'epsilon'"):
        run = qarena.import_table("named.npz", "table", recipe=small)
    assert (run.arrays["visits"].sum(), run.arrays["values"].sum()) == (40, 9.0)


def test_an_exported_table_is_refused_by_a_recipe_with_other_features(small, here):
    qarena.export(qarena.import_table("no-visits.txt", "table", recipe=small), "table.csv")
    (here / "turned.toml").write_text(RECIPE.format(["energy", "distance"], ["ahead", "back"]))
    turned = qarena.import_table("table.csv", "turned", recipe="turned.toml")
    np.testing.assert_array_equal(turned.arrays["values"], VALUES.swapaxes(0, 1))

    (here / "table.csv").write_text((here / "table.csv").read_text().replace("energy", "bearing"))
    with pytest.raises(InputError, match="are 'distance', 'bearing', and the recipe's are 'distance', 'energy'"):
        qarena.import_table("table.csv", "other", recipe=small)


def test_a_table_with_the_default_shape_and_other_features_gets_no_task(here):
    np.save("q.npy", np.ones((4, 20, 4, 2, 2, 6)))
    qarena.export(qarena.import_table("q.npy", "classic"), "table.csv")
    assert qarena.import_table("table.csv", "again").recipe.task.source
    (here / "table.csv").write_text((here / "table.csv").read_text().replace("heading", "energy"))
    assert not qarena.import_table("table.csv", "other").recipe.task.source


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"path": VALUES}, "numpy.save"),
        ({"out": None}, "out"),
        ({"recipe": 5}, "recipe"),
        ({"shape": 12}, "shape"),
        ({"shape": (3, 2.5, 2)}, "shape"),
    ],
)
def test_arguments_of_the_wrong_type_get_a_message(small, arguments, message):
    with pytest.raises(InputError, match=message):
        qarena.import_table(**{"path": "no-visits.txt", "out": "table"} | arguments)
