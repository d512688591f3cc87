"""A run stores the robot itself: its code, with the value that every constant had in training."""

import importlib
import json
import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from command import json_of
from hypothesis import given
from hypothesis import strategies as st

import qarena
import qarena.tanks
from qarena import CodeError, InputError
from qarena.lab.recipes import built_in
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.freezing import frozen_source
from qarena.lab.task.self_contained import is_self_contained
from qarena.lab.training.setup import Setup

WALK = """
from qarena import Choice, Range

STATE = {"row": Choice(2), "column": Range(0, 3, bins=[1, 2])}
ACTIONS = ["up", "right", "down", "left"]

def state(walker):
    return walker.row, walker.column

def act(walker, action):
    walker.move = action
"""
FROM_FILE = 'float(open("prize.txt").read())'
PAYING = "def reward(walker):\n    return {}\n"
# Each task is paid 3 a step while prize.txt and the variable PRIZE both hold 3.
OUTSIDE = {
    "a file": f"PRIZE = {FROM_FILE}\n" + PAYING.format("PRIZE"),
    "a file beside it": "from pathlib import Path\nPRIZE = float(Path(__file__).with_name('prize.txt').read_text())\n"
    + PAYING.format("PRIZE"),
    "numpy": "import numpy as np\nPRIZES = np.loadtxt('prize.txt', ndmin=1).tolist()\n" + PAYING.format("PRIZES[0]"),
    "the environment": "import os\n" + PAYING.format("3.0 if os.environ['PRIZE'] == '3' else 0.0"),
    "a function": f"def read():\n    return {FROM_FILE}\nPRIZE = read()\n" + PAYING.format("PRIZE"),
    "a default": f"def prize(amount={FROM_FILE}):\n    return amount\n" + PAYING.format("prize()"),
    "a closure": "def paying(amount):\n    def pay(walker):\n        return amount\n    return pay\n"
    f"amount = 9.0\nreward = paying({FROM_FILE})\n",
    "a class": f"class Prizes:\n    STEP = {FROM_FILE}\n" + PAYING.format("Prizes.STEP"),
    "an object": f"import argparse\nargs = argparse.Namespace(prize={FROM_FILE}, secret='hush')\n"
    + PAYING.format("args.prize"),
    "an enum": f"import enum\nclass Prize(enum.IntEnum):\n    STEP = int({FROM_FILE})\n" + PAYING.format("Prize.STEP"),
    "a record": f"import qarena\nclass Memory(qarena.Record):\n    prize: float = {FROM_FILE}\n"
    "def reward(walker, memory):\n    return memory.prize\n",
    "a module's member": f"import helper\nhelper.PRIZE = {FROM_FILE}\nPRIZE = 0.0\n"
    + PAYING.format("helper.state() + PRIZE"),
    "a package": "from kit.prizes import prize\n" + PAYING.format("prize()"),
    "a converted field": "import dataclasses\n@dataclasses.dataclass\nclass Config:\n    prize: float\n"
    f"    def __post_init__(self):\n        self.prize *= 2\nconfig = Config({FROM_FILE} / 2)\n"
    + PAYING.format("config.prize"),
    "a list of objects": "class Gun:\n    def __init__(self, half):\n        self.prize = 2 * half\n"
    f"    def pay(self):\n        return self.prize\nGUNS = [Gun({FROM_FILE} / 2)] * 2\n"
    + PAYING.format("GUNS[walker.row].pay()"),
    "an enum with members": "import enum\nclass Gun(enum.Enum):\n"
    f"    A, B = ({FROM_FILE}, 1), (3.0, 2)\n    def __init__(self, prize, _):\n        self.prize = prize\n"
    + PAYING.format("(Gun.A if walker.row else Gun.B).prize"),
    "a property": f"class Config:\n    @property\n    def prize(self):\n        return {FROM_FILE}\nconfig = Config()\n"
    + PAYING.format("config.prize"),
    "a function's member": f"def prize():\n    return prize.amount\nprize.amount = {FROM_FILE}\n"
    + PAYING.format("prize()"),
    "a dictionary with more in it": f"config = {{'prize': {FROM_FILE}, 'password': 'hush', 'log': lambda: 0}}\n"
    + PAYING.format("config['prize']"),
    "a counter": f"import collections\nprizes = collections.Counter(step={FROM_FILE})\n"
    + PAYING.format("prizes['step'] + prizes['wall']"),
    "a table of pandas": "import pandas as pd\ntable = pd.read_csv('prize.txt', names=['prize'])\n"
    + PAYING.format("table['prize'][ACTIONS.index('up')] * len(table)"),
    "a pattern": f"class Prize:\n    LOW, HIGH = 0, int({FROM_FILE})\n"
    "def reward(walker):\n    Prize_HIGH = 3\n    match Prize_HIGH:\n        case Prize.LOW:\n            return 0\n"
    "        case Prize.HIGH:\n            return Prize.HIGH\n    return 1\n",
    "a private module": "from qarena.games.tanks import events\n" + PAYING.format("events.BULLET_HIT_BULLET"),
}


@pytest.fixture(autouse=True)
def work(here, monkeypatch):
    Path("work/kit").mkdir(parents=True)
    monkeypatch.chdir("work")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("PRIZE", "3")
    Path("prize.txt").write_text("3")
    Path("helper.py").write_text("PRIZE = 1.0\ndef state():\n    return PRIZE\n")
    Path("kit/prizes.py").write_text(f"PRIZE = {FROM_FILE}\ndef prize():\n    return PRIZE\n")
    Path("walk.toml").write_text('rounds = 3\nevaluation_rounds = 0\ngame.name = "grid"\ntask.source = "walk.py"\n')
    yield
    for name in ("helper", "kit", "kit.prizes"):
        sys.modules.pop(name, None)


def prizes(run):
    history = run.history()
    return set((history["reward"] / history["length"]).tolist())


def stored_text(run):
    return "".join(path.read_text() for path in run.folder.glob("task/*.py"))


@pytest.mark.parametrize("is_script", [False, True], ids=["a file", "a script"])
@pytest.mark.parametrize("source", OUTSIDE)
def test_a_run_keeps_what_its_task_read_from_outside(source, is_script, here, monkeypatch):
    Path("walk.py").write_text(WALK + OUTSIDE[source])
    debug = is_script or source not in ("a closure", "a module's member", "an object")  # compiling takes seconds
    task = runpy.run_path("walk.py") if is_script else None
    run = qarena.train("walk.toml", task=task, out=here / "run", debug=True)
    monkeypatch.chdir(here)
    monkeypatch.delenv("PRIZE")
    shutil.rmtree("work")
    for name in ("helper", "kit", "kit.prizes"):
        sys.modules.pop(name, None)
    assert prizes(qarena.train(resume=run, rounds=3, debug=debug)) == {3.0}
    assert not re.search(r"hush|qarena\.(core|games|lab)", stored_text(run))


def test_a_sweep_tells_runs_apart_by_what_their_task_read():
    Path("walk.py").write_text(WALK + OUTSIDE["a file"])
    first = qarena.sweep("walk.toml", seeds=1, out="study").runs
    Path("prize.txt").write_text("0.5")
    with pytest.warns(UserWarning, match="other settings or code"):
        second = qarena.sweep("walk.toml", seeds=1, out="study").runs
    assert [prizes(run) for run in first + second] == [{3.0}, {0.5}]


def test_actions_from_a_set_keep_their_order_under_another_hash_seed():
    source = WALK.replace(
        '["up", "right", "down", "left"]', 'list({"up", "right", "down", "left"})\nUP = ACTIONS.index("up")'
    )
    Path("walk.py").write_text(source.replace("= action", "= (action - UP) % 4") + PAYING.format("-1.0"))
    seeds = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    json_of("train", "walk.toml", "--rounds", 100, "--out", "run", "--debug", env=seeds[0])
    first, second = (json_of("play", "run", "--rounds", 50, "--debug", env=env)["steps"] for env in seeds)
    assert first == second < 150


def test_a_script_stores_only_public_names():
    Path("script.py").write_text(
        WALK + "from qarena import Record, clamp\nfrom qarena.neighbours import situations\n"
        "from qarena.tanks import Wave, bullet_damage\n"
        "class Battle(Record):\n    wave: Wave\n    kept: situations(20, 2)\n"
        + PAYING.format("clamp(bullet_damage(1), 0, 3)")
    )
    run = qarena.train("walk.toml", task=runpy.run_path("script.py"), debug=True)
    assert set(re.findall(r"from (qarena\S*)", stored_text(run))) == {"qarena", "qarena.tanks", "qarena.neighbours"}
    assert prizes(qarena.train(resume=run, rounds=3, debug=True)) == {3.0}


def test_a_notebook_stores_what_its_cells_have_set(monkeypatch):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(Path.cwd()))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    monkeypatch.setattr(qarena.tanks, "MAX_POWER", qarena.tanks.MAX_POWER)
    shell = InteractiveShell()
    first = "from qarena import tanks\ndef prize():\n    return tanks.MAX_POWER\nearlier = prize"
    for cell in (WALK, first, "%time tanks.MAX_POWER = 1.0", "def prize():\n    return 2.0"):
        shell.run_cell(cell).raise_error()
    shell.run_cell(PAYING.format("earlier() + prize()")).raise_error()
    run = qarena.train("walk.toml", task=shell.user_ns, debug=True)
    qarena.tanks.MAX_POWER = 3.0
    assert prizes(qarena.train(resume=run, rounds=3, debug=True)) == {3.0}


def test_a_task_does_not_follow_a_run_that_it_read_a_constant_from():
    other = qarena.train("gridworld", rounds=3, out="other", settings={"evaluation_rounds": 0})
    Path("walk.py").write_text(WALK + "import qarena\nN = qarena.Run('other').checkpoint.rounds\n" + PAYING.format("N"))
    run = qarena.train("walk.toml", debug=True)
    qarena.train(resume=other, rounds=1)
    assert prizes(qarena.train(resume=run, rounds=3, debug=True)) == {3.0}


def test_a_file_keeps_its_declared_encoding():
    source = "# coding: latin-1" + WALK.replace('"up"', '"montée"') + PAYING.format("3.0")
    Path("walk.py").write_bytes(source.encode("latin-1"))
    assert qarena.train("walk.toml", debug=True).task().space.actions[0] == "montée"


def test_what_cannot_be_stored_is_refused_before_training():
    Path("walk.py").write_text(WALK + "from qarena.core.geometry import length\n" + PAYING.format("length(3.0, 4.0)"))
    with pytest.raises(CodeError, match=r"walk.py:13: reward reads length, .* private to qarena"):
        qarena.train("walk.toml", debug=True)
    assert not Path("runs").exists()


@pytest.mark.parametrize("recipe", built_in())
def test_a_task_that_reads_nothing_outside_is_stored_as_it_was_written(recipe):
    task = Setup.of(recipe, {}).task
    assert task.stored_files is task.files


@pytest.mark.parametrize(
    ("old", "new", "changed", "in_format_1"),
    [
        ('"up", "right"', '"right", "up"', "ACTIONS has", r"ACTIONS were \['up', 'right'"),
        ("bins=[1, 2]", "bins=[1, 1.5]", "STATE has", r"column in STATE was .*\(1, 2\)"),
        ('"row":', '"line":', "STATE has", r"the features in STATE were \['row'"),
        ("return 3.0", "return 4.0", "reward has", None),
        ("def state", "ACTIONS.sort()\ndef state", "a statement outside", "ACTIONS were"),
    ],
)
def test_a_run_whose_code_was_changed_is_refused_with_what_differs(old, new, changed, in_format_1):
    Path("walk.py").write_text(WALK + PAYING.format("3.0"))
    run = qarena.train("walk.toml", debug=True)
    stored = run.folder / "task/walk.py"
    stored.write_bytes(f"# a note\n{stored.read_text()}".replace("\n", "\r\n").encode())
    assert qarena.play(run, rounds=1, debug=True)["rounds"] == 1
    stored.write_text(stored.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"walk.py is no longer the code that was trained: {changed}"):
        qarena.play(run)
    if in_format_1:
        (run.folder / "run.json").write_text(json.dumps(run.description | {"format": 1}))
        with pytest.raises(InputError, match=f"no longer fits the values: {in_format_1}"):
            qarena.play(run)


def test_a_run_from_other_rules_opens_but_does_not_play():
    run = qarena.train("gridworld", rounds=1)
    (run.folder / "run.json").write_text(json.dumps(run.description | {"rules": 2}))
    assert run.arrays["visits"].any()
    with pytest.raises(InputError, match="other rules"):
        qarena.play(run)


CONSTANTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=8,
)


def thawed(source):
    return TaskFiles(Path(), "task.py", {"task.py": source}).run()


@given(CONSTANTS)
def test_any_plain_constant_is_stored_exactly(value):
    assert repr(thawed(frozen_source({"VALUE": value}, ()))["VALUE"]) == repr(value)


CLASSES = """
import collections, dataclasses, enum, typing
import numpy as np

class Move(enum.Enum):
    AHEAD = "ahead"
    BACK = "back"
    def sign(self):
        return 1 if self is Move.AHEAD else -1

class Gun(typing.NamedTuple):
    power: float
    move: Move = Move.BACK

@dataclasses.dataclass
class Notes:
    seen: list[float] = dataclasses.field(default_factory=list)
    gain: float = 2.0
    @property
    def double(self):
        return 2 * self.gain

def max(a, b):  # not the built-in one
    return a - b

def total(*, scale=np.float64(0.5)):
    return [rule(Notes().double, GUNS[0].move.sign()) * scale * WEIGHTS[1] for rule in RULES], LATEST.maxlen

GUNS, WEIGHTS, RULES, LATEST = [Gun(3)], np.arange(3.0), (max, min), collections.deque(maxlen=4)
"""


def test_classes_arrays_and_tables_of_functions_are_stored():
    Path("classes.py").write_text(CLASSES)
    total = importlib.import_module("classes").total
    assert thawed(frozen_source({"total": total}, ()))["total"]() == total() == ([2.5, -0.5], 4)


@pytest.mark.parametrize("verb", ["load", "tune", "record", "run_over", "team"])
def test_a_task_that_calls_a_verb_as_it_loads_is_not_stored_as_it_was_written(verb):
    def is_kept(name):
        return is_self_contained(TaskFiles(Path(), "a.py", {"a.py": f"import qarena\nFOUND = qarena.{name}('x')\n"}))

    assert is_kept("Choice")
    assert not is_kept(verb)
