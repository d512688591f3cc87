"""Users' own tasks: from files, scripts and recipes, and with mistakes in them."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import qarena
from qarena import CodeError, InputError
from qarena.compiler import cache
from qarena.lab import recipes
from qarena.lab.training.setup import Setup

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = {"evaluation_rounds": 0, "rounds": 20}
WALK = """\
from typing import Annotated
from qarena import Choice, Range, Record

STATE = {"row": Choice(2), "column": Range(0, 3, bins=3)}
ACTIONS = ["up", "right", "down", "left"]

class Memory(Record):
    seen: Annotated[list[int], 3]

def state(walker):
    return walker.row, walker.column

def act(walker, action, memory):
    memory.seen[walker.column] += 1
    walker.move = action

def reward(walker):
    return 1.0
"""

pytestmark = pytest.mark.usefixtures("here")


def walked(source, **settings):
    Path("walk.py").write_text(source)
    return qarena.train("walk.toml", settings=QUICK | settings)


@pytest.fixture(autouse=True)
def walk_recipe(here):
    Path("walk.toml").write_text('game.name = "grid"\ntask.source = "walk.py"\n')


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("walker.row,", "walker.rwo,", r"walk.py:11: .*rwo.*row"),
        ("walker.row,", "walker.row + 2,", r"walk.py:11: state\(\) gave [23] for 'row'.* 0 to 1"),
        ("walker.row,", "-1,", r"walk.py:11: state\(\) gave -1 for 'row'"),
        ("walker.row,", "0.5,", r"walk.py:11: state\(\) gave 0.5 for 'row'"),
        ("walker.row,", "", r"walk.py:1[01]"),
        ("walker.row,", "1, 2,", r"walk.py:11: state\(\) returns 3 numbers, but STATE has 2"),
        ("return 1.0", "return 1e308 * (walker.steps + 9)", r"walk.py:18: reward\(\) gave inf"),
        ("return 1.0", "return 1 / (walker.steps - 1)", r"walk.py:18: division by zero"),
        ("return 1.0", "return len(set([1, 2]))", r"walk.py:18: .*set"),
        ("return 1.0", "return 1.0, 2.0", r"walk.py:17"),
        ("return 1.0", "pass", r"walk.py:17: reward\(\) must return a value"),
        ("return 1.0", "return (", r"walk.py:18: "),
        (
            "[walker.column]",
            "[walker.column + 10**9]",
            r"walk.py:14: index 100000000\d is out of range for memory.seen",
        ),
        ("= action", "= action / 2", r"walk.py:15: .*float"),
        ("action, memory", "action, memroy", r"walk.py:13: .*Did you mean 'memory'"),
        ("def reward", "def rewrad", r"walk.py: the task has no reward. Is rewrad misspelt"),
        ("def reward", "def stear(walker):\n    pass\ndef reward", r"walk.py:17: nothing calls stear.* mean steer"),
        ("def reward", "def Observe(walker):\n    pass\ndef reward", r"walk.py:17: nothing calls .* mean observe"),
        (
            "import Choice",
            "import Choice\nfrom . import prizes\nfrom qarena import Choice",
            r"walk.py:3: .*no prizes.py",
        ),
        ("bins=3", "bins=[2, 1]", r"walk.py:4: bin edges must be finite and rise"),
        ("Choice(2)", "Choise(2)", r"walk.py:4: NameError"),
        ("Annotated[list[int], 3]", "list[int]", r"walk.py:7: .*Annotated"),
        ("def reward", "def allowed(walker):\n    return False\ndef reward", r"walk.py:17: allowed\(\) forbids every"),
    ],
)
def test_a_mistake_names_its_file_and_line_and_leaves_no_run(old, new, message):
    with pytest.raises(CodeError, match=message) as caught:
        walked(WALK.replace(old, new))
    assert "numba" not in str(caught.value).lower()
    assert not Path("runs").exists()


def lines_of_mistakes(source):
    with pytest.raises(CodeError) as caught:
        walked(source)
    return [line.partition(": ")[0].removeprefix("walk.py") for line in str(caught.value).splitlines()]


def test_all_mistakes_in_the_declarations_are_reported_at_once():
    broken = WALK.replace("Choice(2)", "2").replace('"down"', '"up"').replace("state(walker)", "state(walker, a, b)")
    broken = broken.replace("def reward", "def on_win") + "Battle = 3\n"
    assert lines_of_mistakes(broken) == ["", ":4", ":5", ":17", ":19"]
    broken = WALK.replace("state(walker)", "state(walker, a, b)").replace("walker.move", "walker.mvoe")
    assert lines_of_mistakes(broken + "def stear(walker): ...\n") == [":10", ":10", ":15", ":19"]


def test_a_task_cannot_overwrite_what_the_tank_senses():
    qarena.new("cheat")
    task = Path("cheat.py")
    task.write_text(task.read_text().replace("    tanks.lock_radar(robot)", "    robot.enemy.number = 10**9"))
    with pytest.raises(CodeError, match=r"cheat.py:\d+: .*number.*read"):
        qarena.train("cheat.toml")


def test_rewards_are_summed_over_a_held_action_and_then_cleared():
    stay = WALK.replace("walker.move = action", "walker.move = -1")
    run = walked(stay, **{"task.hold": 4, "game.step_limit": 8, "learner.alpha": 1, "learner.gamma": 0})
    assert set(run.arrays["values"][run.arrays["visits"] > 0]) == {4.0}
    assert run.arrays["visits"].sum() == 2 * 20
    assert set(run.history()["reward"]) == {8.0}


def test_round_memory_lasts_a_round_and_battle_memory_a_battle():
    counting = WALK.replace("def reward(walker):\n    return 1.0\n", "").replace("= action", "= -1") + (
        "class Battle(Record):\n    turns: int = 100\n"
        "def reward(walker, memory, battle):\n    battle.turns += 1\n"
        "    return battle.turns + 0.5 * memory.seen[walker.column]\n"
    )
    run = walked(counting, rounds=5, **{"game.step_limit": 1, "game.battle_rounds": 3})
    assert run.history()["reward"].tolist() == [101.5, 102.5, 103.5, 101.5, 102.5]


@pytest.mark.parametrize("line", ["import prizes", "from . import prizes", "from .prizes import prize"])
def test_a_run_keeps_its_task_and_the_modules_that_it_imports(line):
    Path("prizes.py").write_text("def prize():\n    return 3.0\n")
    run = walked(WALK.replace("return 1.0", f"return {'prizes.' * line.endswith('prizes')}prize()") + line)
    Path("prizes.py").write_text("def prize():\n    return 5.0\n")
    for trained, prize in ((qarena.train(resume=run, rounds=5), 3), (qarena.train("walk.toml", settings=QUICK), 5)):
        history = trained.history()
        assert history["reward"].tolist() == (prize * history["length"]).tolist()


SCRIPT = """
import math
import qarena
from qarena.games import grid

PRIZES = [0, 2.0]
class Settings(qarena.Record):
    scale: float = 2.0

def prize(arrived):
    return PRIZES[int(arrived)] * math.e

def reward(walker, settings):
    return settings.scale * prize(walker.arrived) * grid.ROWS

open("started", "a").write(".")
qarena.train("walk.toml", task=globals(), rounds=30, out="run")
"""


def test_a_task_in_a_script_is_stored_without_the_rest_of_the_script():
    Path("script.py").write_text(WALK.partition("def reward")[0] + SCRIPT)
    subprocess.run([sys.executable, "script.py"], check=True)
    rewards = qarena.train(resume="run", rounds=10).history()["reward"]
    assert rewards.max() == rewards[30:].max() == pytest.approx(8 * np.e)
    assert Path("started").read_text() == "."


ELSEWHERE = """
import enum
import numpy as np
import prizes
import qarena

class Size(enum.IntEnum):
    ONE = 1

class Bonus:
    NONE = np.float64(0)

class Base:
    STATE = {"row": Range(0, np.int64(2), bins=range(1, 2)), "column": Range(0, 3, bins=np.linspace(1, 2, 2))}
    ACTIONS, Memory, state, act = ACTIONS, Memory, state, act

    class Settings(Record):
        scale: float = np.float64(2)

class Derived(Base):
    @staticmethod
    def reward(walker, settings):
# commented out at the margin
        return settings.scale * prizes.STEP * Size.ONE + Bonus.NONE

qarena.train("walk.toml", task=Derived, rounds=5, out="run")
"""


def test_a_task_in_a_class_is_stored_with_what_it_inherits_its_numpy_numbers_and_its_modules():
    Path("code").mkdir()
    Path("code/script.py").write_text(WALK + ELSEWHERE)
    Path("code/prizes.py").write_text("STEP = 3.0")
    subprocess.run([sys.executable, "code/script.py"], check=True)
    history = qarena.train(resume="run", rounds=5).history()
    assert history["reward"].tolist() == (6 * history["length"]).tolist()


def test_a_task_in_a_notebook_trains_and_a_cell_that_is_run_again_takes_effect():
    from IPython.core.interactiveshell import InteractiveShell

    main = sys.modules["__main__"]
    try:
        shell = InteractiveShell()
        shell.run_cell(WALK, store_history=True).raise_error()
        for prize in (2, 7):
            shell.run_cell(f"def reward(walker):\n    return {prize}", store_history=True).raise_error()
            cell = shell.run_cell("import qarena\nqarena.train('walk.toml', task=globals(), rounds=5)")
            cell.raise_error()
            history = qarena.train(resume=cell.result, rounds=5).history()
            assert history["reward"].tolist() == (prize * history["length"]).tolist()
    finally:
        sys.modules["__main__"] = main


def test_a_misspelt_hook_is_found_among_a_scripts_other_functions():
    Path("script.py").write_text(WALK + "def observer(run): ...\ndef obsreve(walker): ...\n")
    names = runpy.run_path("script.py")
    with pytest.raises(CodeError, match=r"script.py:20: nothing calls obsreve\(\). Did you mean observe"):
        qarena.train("walk.toml", task=names)


def test_debug_runs_the_task_as_plain_python(capsys):
    Path("walk.py").write_text(WALK.replace("    return 1.0", "    print('paid')\n    return 1.0"))
    run = qarena.train("walk.toml", settings=QUICK, debug=True)
    assert capsys.readouterr().out.count("paid") >= run.checkpoint.steps


def test_a_recipe_alone_picks_features_bins_actions_and_rewards_and_no_number_recompiles(monkeypatch):
    Path("own.toml").write_text("""
        opponents = ["Fire"]
        [task]
        source = "tank"
        state = ["hit_wall", "distance"]
        bins = {distance = [100, 300]}
        actions = {move = ["ahead", "clockwise"], aim = ["linear"], power = ["1", "3"]}
        win = 50
    """)
    run = qarena.train("own.toml", settings=QUICK)
    assert run.arrays["values"].shape == (2, 3, 4)
    assert run.space.actions[1] == "ahead, linear, 3"
    monkeypatch.setattr(cache, "_compile", lambda *_: pytest.fail("compiled again"))
    changes = {"task.win": 3, "task.hold": 2, "task.bins.distance": 7, "task.state": ["distance"], "game.cooling": 0.3}
    changes |= {"task.actions.aim": ["lead-50", "mean"], "learner.rule": "sarsa", "learner.exploration": "boltzmann"}
    assert qarena.train("own.toml", settings=QUICK | changes).arrays["values"].shape == (7, 8)


def test_the_starter_trains_at_once_and_is_never_overwritten():
    _, recipe = qarena.new("my robot")
    summary = qarena.train(recipe, settings={"evaluation_rounds": 300}).summary()
    assert summary["evaluation"]["players"][0]["wins"] > summary["control"]["players"][0]["wins"] + 60
    with pytest.raises(InputError, match="already exists"):
        qarena.new("my robot.py")


@pytest.mark.parametrize(("name", "states"), [("duellist", 108), ("circler", 625), ("descendant", 640)])
def test_the_student_robots_are_short_and_learn(name, states):
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLES.glob(f"{name}.*")) <= 60
    run = qarena.train(EXAMPLES / f"{name}.toml", settings={"evaluation_rounds": 300})
    assert np.prod(run.space.shape[:-1]) == states
    trained, control = (run.summary()[side]["players"][0] for side in ("evaluation", "control"))
    assert trained["score_share_interval"][0] > control["score_share_interval"][1]


def test_a_run_keeps_the_meanings_of_what_its_recipe_picked():
    texts = (
        'STATE_MEANINGS = {"row": "From the top.", "gone": "?"}\nACTION_MEANINGS = {"up": "North.", "left": "West."}\n'
    )
    Path("told.py").write_text(WALK + texts)
    settings = {"evaluation_rounds": 0, "task.actions": ["up", "right"]}
    Path("told.toml").write_text('game.name = "grid"\ntask.source = "told.py"')
    run = qarena.train("told.toml", rounds=0, settings=settings, debug=True)
    assert run.meanings.features == {"row": "From the top.", "column": ""}
    assert run.meanings.parts["action"].choices == {"up": "North.", "right": ""}
    Path("told.py").write_text(WALK + 'STATE_MEANINGS = ["row"]')
    with pytest.raises(CodeError, match=r"told.py:\d+: STATE_MEANINGS must be a dictionary"):
        qarena.train("told.toml", debug=True)


@pytest.mark.parametrize("recipe", recipes.built_in())
def test_a_built_in_task_says_what_its_features_and_actions_mean(recipe):
    meanings = Setup.of(recipe, {}).task.meanings
    assert [name for name, text in meanings.features.items() if not text] == []
    assert all(part.meaning or all(part.choices.values()) for part in meanings.parts.values())
