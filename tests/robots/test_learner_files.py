"""A learner in a user's own file, named by `learner.source`."""

import json
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from command import qarena as command
from lab.stored_bytes import stored
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena import CodeError, InputError, Rng, any_action, best_action
from qarena.core.links import call
from qarena.engines.onboard import exported_player
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.engines.robocode.entrants import data_folder
from qarena.engines.robocode.saving import SAVED_FILE
from qarena.games import game_named
from qarena.lab.task.files import TaskFiles
from qarena.learn.own import learner as own
from qarena.learn.own.copies import Averaging

pytestmark = pytest.mark.usefixtures("here")

EXAMPLES = Path(__file__).parents[2] / "examples"
TABLE, NETWORK = ((EXAMPLES / f"own_{name}.py").read_text() for name in ("table", "network"))
UP, RIGHT, DOWN, LEFT = range(4)


def trained(source=TABLE, out=None, debug=False, rounds=300, **settings):
    """The grid world's own recipe has settings that these learners have, and others that they lack."""
    Path("mine.py").write_text(source)
    settings = {"learner.source": "mine.py", "evaluation_rounds": 0} | {f"learner.{k}": v for k, v in settings.items()}
    return qarena.train("gridworld", rounds=rounds, settings=settings, out=out, debug=debug)


def test_the_examples_are_short():
    assert len(TABLE.splitlines()) <= 60
    assert len(NETWORK.splitlines()) <= 120


def test_the_table_finds_the_textbook_values_and_never_tries_what_is_forbidden():
    run = trained(alpha=0.5)
    q = run.arrays["q"].reshape(2, 3, 4)
    assert [q[0, 1, RIGHT], q[0, 0, RIGHT], q[1, 0, UP], q[1, 0, LEFT]] == pytest.approx([100, 90, 81, 0], abs=1e-3)
    assert run.arrays["table_values"].tolist() == q.tolist()
    assert run.arrays["table_visits"].sum() == run.checkpoint.steps
    assert run.history()["loss"][-1] < 1e-3 < run.history()["loss"][0]
    assert (run.act([0, 1]), run.act([1, 2])) == (RIGHT, UP)
    assert (run.settings["learner.epsilon"], run.settings["learner.on_policy"]) == (1.0, False)
    assert "learner.decay_to" not in run.settings
    assert trained(alpha=0.5, debug=True).arrays["q"].tolist() == run.arrays["q"].tolist()


LOGGER = """
import numpy as np
from qarena import any_action

def arrays(sizes):
    return {"log": np.zeros((60, 11)), "count": [0], "row": np.arange(1.0, sizes.actions + 1)}

def values(row):
    return row

def choose(values, rng):
    return any_action(values, rng)

def learn(log, count, state, features, action, reward,
          next_state, next_action, next_values, terminated, truncated, rounds):
    told = state, features[0], features[1], action, reward, next_state, next_action, max(next_values)
    log[count[0]] = (*told, terminated, truncated, rounds)
    count[0] += 1
"""


def test_learn_is_told_each_transition_once():
    Path("mine.py").write_text(LOGGER)
    settings = {"learner.source": "mine.py", "evaluation_rounds": 0, "game.step_limit": 3}
    run = qarena.train("gridworld", rounds=20, settings=settings, debug=True)
    log = run.arrays["log"][: run.arrays["count"][0]]
    state, row, column, action, reward, next_state, next_action, best, terminated, truncated, rounds = log.T
    over = (terminated + truncated) > 0
    assert (len(log), over.sum(), "loss" in run.history()) == (run.checkpoint.steps, 20, False)
    assert 0 < terminated.sum() == (reward == 100).sum() == (best == 0).sum() < 20
    assert (state == 3 * row + column).all()
    assert (next_state - state == np.take([-3, 1, 3, -1], action.astype(int))).all()
    assert (state[1:] == next_state[:-1])[~over[:-1]].all()
    assert (action[1:] == next_action[:-1])[~over[:-1]].all()
    assert set(best[(next_state == 3) & (terminated == 0)]) == {RIGHT + 1}  # down and left are forbidden there
    assert rounds[over].tolist() == list(range(20))


ADVISED = """
import numpy as np
from qarena import best_action

def arrays():
    return {"most_steps": [0]}

def values(task_memory):
    return task_memory.advice

def choose(values, rng):
    return best_action(values, rng)

def learn(most_steps, task_memory):
    task_memory.steps += 1
    most_steps[0] = max(most_steps[0], task_memory.steps)
"""
ADVICE = """
class Memory(Record):
    advice: list[float] = [2.0, 1.0, 0.0, 0.0]  # up and to the right, where the goal is
    steps: int
"""


@pytest.mark.parametrize("debug", [False, True])
def test_a_learner_shares_the_memory_of_each_robots_task(debug):
    Path("mine.py").write_text(ADVISED)
    Path("walk.py").write_text(TaskFiles.find("gridworld", Path()).texts["gridworld.py"] + ADVICE)
    settings = {"learner.source": "mine.py", "task.source": "walk.py", "worlds": 3, "evaluation_rounds": 20}
    run = qarena.train("gridworld", rounds=30, settings=settings, debug=debug)
    assert run.arrays["most_steps"][0] == run.history()["length"].max() == 3
    assert "table_values" not in run.arrays
    with pytest.raises(InputError, match="decides only in a game"):
        run.act([0, 0])


def test_a_run_keeps_the_learner_with_its_constants_and_resumes_exactly():
    source = NETWORK.replace("@dataclass", "LOW = float(open('low').read())\n@dataclass").replace("-0.5", "LOW")
    Path("low").write_text("-0.4")
    whole, half = trained(source, rounds=40), trained(source, rounds=25)
    Path("low").unlink()
    Path("mine.py").unlink()
    resumed = qarena.train(resume=shutil.move(half, "moved"), rounds=15)
    assert {name: array.tolist() for name, array in resumed.arrays.items()} == {
        name: array.tolist() for name, array in whole.arrays.items()
    }
    assert qarena.play(resumed, rounds=20)["rounds"] == 20
    assert resumed.arrays["hidden"].tolist() == whole.arrays["hidden"].tolist()  # playing wrote to a copy

    copy = Path("moved/learner/mine.py")
    copy.write_text(copy.read_text().replace("LOW = -0.4", "LOW = -0.3"))
    with pytest.raises(InputError, match="LOW has changed"):
        qarena.play("moved")


def test_shards_average_the_named_arrays_and_resume_to_the_same_bytes_on_any_cores():
    whole = trained(NETWORK, rounds=60, averaged=["w1", "w2"])
    parts = trained(NETWORK, rounds=25, averaged=["w1", "w2"])
    assert stored(qarena.train(resume=parts, rounds=35, jobs=1)) == stored(whole)
    assert (whole.recipe.shards, whole.arrays["table_visits"].sum()) == (2, whole.checkpoint.steps)
    assert 0.3 < whole.arrays["count"][0] / whole.checkpoint.steps < 0.7  # each shard has a replay memory of its own
    with pytest.raises(InputError, match=r"learner\.averaged: Unknown array of floats 'count'"):
        trained(NETWORK, averaged="count")


def test_a_merge_gives_every_shard_the_mean():
    copies = [np.array([1.0, 5.0]), np.array([2.0, 5.0]), np.array([6.0, -1.0])]
    call(Averaging(1, None, [copies]).merge(None).link())
    assert [copy.tolist() for copy in copies] == [[3, 3]] * 3


def test_it_starts_from_the_arrays_of_another_run_if_that_has_any_of_them():
    first = trained()
    settings = {"learner.source": "mine.py", "evaluation_rounds": 0}
    second = qarena.train("gridworld", from_run=first, rounds=0, settings=settings)
    assert stored(second)[0].items() <= stored(first)[0].items()
    Path("mine.py").write_text(NETWORK)
    with pytest.raises(InputError, match="none of this learner's arrays"):
        qarena.train("gridworld", from_run=first, settings=settings)


def test_the_first_arrays_follow_the_seed_and_leave_numpy_as_it_was():
    Path("mine.py").write_text(NETWORK)
    settings, before = {"learner.source": "mine.py", "evaluation_rounds": 0}, np.random.get_state()[1].tolist()
    first, again, other = (qarena.train("gridworld", rounds=0, seed=seed, settings=settings) for seed in (1, 1, 2))
    assert first.arrays["w1"].tolist() == again.arrays["w1"].tolist() != other.arrays["w1"].tolist()
    assert np.random.get_state()[1].tolist() == before


def test_the_networks_backpropagation_follows_the_gradient():
    network, rng = runpy.run_path(str(EXAMPLES / "own_network.py")), np.random.default_rng(0)
    settings = network["Settings"](hidden=3, momentum=0.0, rate=1.0, scale=1.0)
    stored, inputs = SimpleNamespace(**network["arrays"](qarena.Sizes(1, 2, 2, 2), settings)), rng.normal(size=2)

    def loss():
        return (5.0 - network["values"](stored, inputs, settings)[1]) ** 2 / 2

    expected = []
    for weights in (stored.w1, stored.w2):
        for place in np.ndindex(weights.shape):
            base = loss()
            weights[place] += 1e-7
            expected.append((base - loss()) / 1e-7)
            weights[place] -= 1e-7
    network["fit"](stored, inputs, 1, 5.0, settings)
    assert [*stored.dw1.ravel(), *stored.dw2.ravel()] == pytest.approx(expected, abs=1e-4)


def test_networks_are_fitted_to_its_table_and_a_report_runs_no_code(monkeypatch):
    table = trained(alpha=0.5, out="table")
    fitted = trained(NETWORK, rounds=0, from_table="table", epochs=1000, rate=0.05)
    errors, visited = fitted.arrays["fit_errors"], table.arrays["table_visits"] > 0
    gaps = (fitted.arrays["table_values"] - table.arrays["table_values"])[visited]
    assert errors[0] > 10 * errors[-1] == pytest.approx(10 * np.sqrt(np.mean(gaps**2)))
    assert Path(qarena.export(table, "table.csv")).read_text().count("\n") == 1 + 24

    monkeypatch.setattr(TaskFiles, "run", lambda _: pytest.fail("code was run"))
    assert {"policy_column_row", "loss"} <= qarena.report("table").figures.keys()
    assert "fit_error" in qarena.report(fitted.folder).figures
    assert qarena.load("table").arrays["q"].max() == pytest.approx(100)
    monkeypatch.setattr(own, "MAX_TABLE_CELLS", 23)
    assert "policy_column_row" not in qarena.report("table").figures


def test_its_own_settings_are_listed_and_swept():
    Path("mine.py").write_text(TABLE.replace("    gamma", "    unread: int = 0\n    gamma", 1))
    Path("own.toml").write_text('game.name = "grid"\ntask.source = "gridworld"\nlearner.source = "mine.py"')
    listed = {each["name"]: each for each in qarena.catalogue("own.toml")["settings"]}
    assert (listed["learner.alpha"]["value"], listed["learner.alpha"]["summary"]) == (0.1, "The learning rate.")

    def swept(key, values):
        return qarena.sweep("own.toml", {key: values}, seeds=1, rounds=300, settings={"evaluation_rounds": 5}, out="s")

    sweep = swept("learner.alpha", [0, 1, 1e30])
    assert sorted(run.arrays["q"].max() for run in sweep.runs if run.checkpoint.rounds) == [0, 100]
    assert sum(row["diverged"] for row in sweep.ranking()) == 1
    with pytest.raises(InputError, match=r"learner\.unread does nothing, since mine\.py never reads it"):
        swept("learner.unread", [1, 2])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alhpa": 1}, "Did you mean 'learner.alpha'"),
        ({"rule": "sarsa"}, "Unknown setting 'learner.rule'"),
        ({"alpha": "much"}, "learner.alpha = 'much'"),
        ({"values": "table"}, "not both"),
        ({"epochs": 3}, "learner.epochs does nothing"),
        ({"from_table": "champion"}, r"no fit\(\)"),
    ],
)
def test_a_setting_that_it_lacks_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        trained(**settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sizes.states", "sizes.rows", r"mine.py:21: AttributeError"),
        ('{"q": np.zeros((sizes.states, sizes.actions))}', "[0]", r"mine.py:19: arrays\(\) must return a dictionary"),
        ("np.zeros((sizes.states, sizes.actions))", "0.0", r"mine.py:19: 'q' must be an array"),
        ('"q"', '"reward"', r"mine.py:19: the array 'reward' needs another name"),
        ("sizes.states,", "10**7,", r"mine.py:19: .* limit is 25,000,000"),
        ("def learn", "def lern", r"no learn\(\). Is lern misspelt\?\nmine.py:39: nothing calls lern"),
        ("values(q, state)", "values(Q, stat)", r"mine.py:24: Unknown parameter 'Q'.*\nmine.py:24: .* mean 'state'"),
        ("settings.gamma", "settings.gama", r"mine.py:42: .*Did you mean 'gamma'"),
        ("sizes.actions))", "5))", r"mine.py:26: values\(\) gave 5 numbers, but there are 4 actions"),
        ("return any_action(values, rng)", "return 4", r"mine.py:29: choose\(\) gave 4, which is not"),
        ("return any_action(values, rng)", "return 0", r"mine.py:29: choose\(\) gave action 0, which allowed"),
        ("q[state][action] +=", "q[state + 6][action] +=", r"mine.py:43: index \d+ is out of range for q"),
    ],
)
def test_a_mistake_names_its_line_and_leaves_no_run(old, new, message):
    with pytest.raises(CodeError, match=message):
        trained(TABLE.replace(old, new), debug="gave" in message)
    assert not Path("runs").exists()


def test_an_outline_past_the_limit_is_refused_before_any_array_is_made():
    path = trained(rounds=0).folder / "run.json"
    description = json.loads(path.read_text())
    description["learner"]["outline"]["arrays"]["q"]["shape"] = [10**6, 10**6]
    path.write_text(json.dumps(description))
    with pytest.raises(InputError, match=r"run\.json: .*limit is 25,000,000"):
        qarena.load(path.parent)


def test_ties_and_explorations_are_drawn_evenly_among_the_allowed():
    values, rng = [1.0, -np.inf, 3.0, 3.0], Rng()
    counts = [np.bincount([draw(values, rng) for _ in range(1200)], minlength=4) for draw in (best_action, any_action)]
    assert np.array(counts) == pytest.approx(np.array([[0, 0, 600, 600], [400, 0, 400, 400]]), rel=0.12)


def test_the_starter_has_a_learner_that_learns():
    assert "mine.py, mine_learner.py and mine.toml" in command("new", "--learner").stdout
    run = qarena.train("mine.toml", rounds=2000, settings={"evaluation_rounds": 300})
    won, control = (run.summary()[side]["players"][0]["wins"] for side in ("evaluation", "control"))
    assert won > control + 60
    qarena.watch(run, "SpinBot", out="round.html")
    pupil = qarena.train("mine.toml", vs=run, rounds=2, settings={"evaluation_rounds": 2})
    assert (pupil.folder / "opponents/0" / run.name / "learner/mine_learner.py").exists()


@needs_robocode
def test_the_network_learns_in_the_real_game_as_it_does_here(here):
    recipe = shutil.copytree(EXAMPLES, "examples") + "/own_network.toml"
    Path(recipe).write_text(Path(recipe).read_text() + "replay = 50\n")
    run = qarena.train(recipe, rounds=5, settings={"evaluation_rounds": 0})
    player, _ = exported_player(qarena.load(run.folder), game_named("tanks"), learn=True)
    compared = replay(player, log_battle([player], ["sample.Walls"], 2, seed=1, home=here / "home")[0])
    assert compared.decisions > 30
    assert compared.differing_turns == compared.differing_moves
    saved = qarena.import_table(data_folder(here / "home", "qarena.Logging0") / SAVED_FILE, "back", recipe=recipe)
    assert saved.arrays["count"][0] == player.learner.arrays["count"][0] > run.arrays["count"][0]
    np.testing.assert_allclose(saved.arrays["w1"], player.learner.arrays["w1"], atol=1e-7)

    jars = [qarena.export(run, f"{name}.jar", name=f"me.{name}", learn=name == "A") for name in "AB"]
    for _ in range(2):
        battle = play_battle(jars, 1, home=here / "home", turn_limit=GENEROUS_TURN_LIMIT, keep_console=True, trust=True)
    assert [robot.errors for robot in battle.robots] == [0, 0]
    assert "Learning goes on after 6 rounds." in battle.robots[0].console
