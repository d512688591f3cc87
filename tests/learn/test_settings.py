"""Each kind of learner has its own settings, and one that would do nothing is refused."""

import pickle
from pathlib import Path

import pydantic
import pytest

import qarena
from qarena import InputError
from qarena.lab.recipes import built_in, flattened, locate, read_recipe, sweep_settings
from qarena.learn import LearnerSettings

CAREFUL = Path(__file__).parents[2] / "examples" / "careful.toml"
NETWORK, ALONE, LEARNED = {"values": "network"}, {"values": "cases"}, {"cases.learn": True}


def dotted(settings):
    return {f"learner.{key}": value for key, value in settings.items()}


def learner_of(recipe, settings):
    return flattened(read_recipe(locate(recipe), dotted(settings)).model_dump()["learner"])


def test_each_kind_holds_only_its_own_settings():
    table, network = learner_of("gridworld", {}), learner_of("gridworld", NETWORK)
    assert (table["alpha"], network["network.rate"]) == (0.1, 0.001)
    assert table["decay_rounds"] == network["decay_rounds"] == 4000
    assert "alpha" not in network
    assert "network.rate" not in table


def test_settings_are_made_in_python_for_the_kind_that_they_name():
    assert LearnerSettings(alpha=0.5).alpha == 0.5
    network = LearnerSettings(values="network", network={"hidden": 8})
    assert pickle.loads(pickle.dumps(network)).network.hidden == [8]
    with pytest.raises(pydantic.ValidationError, match="alpha"):
        LearnerSettings(values="network", alpha=0.5)
    with pytest.raises(InputError, match="Did you mean 'network'"):
        LearnerSettings(values="netwrok")


@pytest.mark.parametrize("values", ["table", "network", "cases"])
def test_a_recipe_can_be_switched_to_any_kind(values):
    one_estimate = {"rule": "sarsa", "cases.bootstrap": True} if values == "cases" else {}
    for path in (path for name, path in built_in().items() if name != "tank-deep"):  # which has a learner of its own
        assert learner_of(path, {"values": values} | one_estimate)["values"] == values


def test_a_recipe_may_keep_settings_ready_for_another_kind():
    assert learner_of(CAREFUL, NETWORK)["network.update_every"] == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("network.hiden = 3", r"Did you mean 'learner\.network\.hidden'"),
        ("network.rate = -1", r"learner\.network\.rate = -1"),
        ("network.from_table = 'x'", r"Set learner\.values=network"),
        ("values = 'network'\ntrace_decay = 0.5", r"Set learner\.network\.trace_decay"),
        ("values = 'tabel'", "Did you mean 'table'"),
    ],
)
def test_a_mistake_in_another_kinds_settings_is_still_found(text, message, tmp_path):
    (path := tmp_path / "mine.toml").write_text(f"[learner]\n{text}")
    with pytest.raises(InputError, match=rf"mine\.toml: .*{message}"):
        read_recipe(path, {})


@pytest.mark.parametrize(
    ("key", "value", "others"),
    [
        ("alpha", 0.1, NETWORK),
        ("alpha", 0, ALONE),
        ("averaging", True, NETWORK),
        ("initial_spread", 1, ALONE),
        ("network.rate", 0.1, {"values": "table"}),
        ("network.epochs", 5, NETWORK),
        ("network.decay_to", 0.5, NETWORK),
        ("epsilon", 0, {"exploration": "boltzmann"}),
        ("temperature", 2, {"exploration": "epsilon-greedy"}),
        ("schedule", "exponential", {"decay_rounds": 0}),
        ("decay_to", 0.5, {"decay_rounds": 0}),
        ("cases.capacity", 5, {}),
        ("cases.weights.row", 2, {}),
        ("cases.use_rules", False, LEARNED),
        ("cases.radius", 2, LEARNED | {"cases.match": "exact"}),
        ("cases.trust", 1, LEARNED | {"cases.reuse": "follow"}),
        ("cases.decay_to", 0.5, LEARNED),
        ("cases.trust", 1, ALONE),
        ("rule", "sarsa", ALONE | {"cases.bootstrap": False}),
    ],
)
def test_a_setting_that_does_nothing_is_refused(key, value, others):
    learner_of("gridworld", others)
    with pytest.raises(InputError, match=f"learner.{key} does nothing while"):
        learner_of("gridworld", others | {key: value})


def test_what_is_off_may_be_turned_off_and_a_network_takes_an_initial_value():
    assert learner_of("tank-samples", NETWORK | {"trace_decay": 0, "initial_value": 2})["initial_value"] == 2


@pytest.mark.parametrize(
    ("grid", "fixed"),
    [
        ({"alpha": [0.1, 0.2]}, NETWORK),
        ({"alpha": [0.1, 0.2], "values": ["table", "network"]}, {}),
        ({"cases.learn": [True, False]}, ALONE),
        ({"gamma": [0.5, 0.9]}, NETWORK | {"alpha": 0.2}),
    ],
)
def test_a_sweep_whose_rows_would_be_the_same_is_refused(grid, fixed, here):
    with pytest.raises(InputError, match="does nothing while"):
        qarena.sweep("gridworld", dotted(grid), settings=dotted(fixed), rounds=1)
    assert not list(here.iterdir())


def test_a_sweep_over_kinds_gives_each_the_fixed_settings_that_it_has():
    swept = [dotted({"values": values}) for values in ("table", "network")]
    joined = sweep_settings(locate("gridworld"), dotted({"alpha": 0.2, "network": {"rate": 0.01}}), swept)
    assert joined == [swept[0] | {"learner.alpha": 0.2}, swept[1] | {"learner.network.rate": 0.01}]


def test_the_catalogue_takes_each_comment_from_the_tasks_own_settings(here):
    task = locate("gridworld").with_suffix(".py").read_text()
    records = "class Settings(qarena.Record):\n    pace: float = 1.0  # é, the #1 pace\n    bare: int = 0\n"
    records += "class Memory(qarena.Record):\n    pace: float  # not a setting\n    bare: int  # nor this\n"
    (here / "mine.py").write_text(f"import qarena\n{task}\n{records}", "utf-8")
    (here / "mine.toml").write_text("game.name = 'grid'\ntask.source = 'mine.py'")
    summaries = {setting["name"]: setting["summary"] for setting in qarena.catalogue("mine.toml")["settings"]}
    assert (summaries["task.pace"], summaries["task.bare"]) == ("é, the #1 pace", "")
    assert "learner.alpha" in summaries
