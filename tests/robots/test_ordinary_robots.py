"""Robots that wait for their moves, and that use enums, dataclasses, texts, `random` and `print`."""

import runpy
from pathlib import Path

import pytest
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena import CodeError, InputError
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.lab.task.files import TaskFiles

pytestmark = pytest.mark.usefixtures("here")

ROBOTS = Path(__file__).parents[2] / "benchmarks" / "robots"
RECIPE = ROBOTS / "waiting.toml"


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    return qarena.train(RECIPE, rounds=30, out=tmp_path_factory.mktemp("runs") / "student")


def learned(run):
    return run.arrays["values"].round(9).tolist(), run.checkpoint.steps


def test_it_learns_exactly_as_its_state_machine_does(student):
    assert student.space.actions == ("AHEAD", "BACK", "LEFT", "RIGHT", "FIRE")
    assert learned(student) == learned(qarena.train(RECIPE, task=ROBOTS / "waiting_lowered.py", rounds=30, debug=True))


def test_it_learns_the_same_as_ordinary_python_and_prints_there(student, capsys):
    assert learned(qarena.train(RECIPE, rounds=30, debug=True)) == learned(student)
    assert "hit with power 3.0 in round 2\n" in capsys.readouterr().out


def test_from_a_script_it_is_stored_whole_and_resumes_in_the_middle_of_a_move(student):
    names, settings = runpy.run_path(str(ROBOTS / "waiting.py")), {"worlds": 3}
    half = qarena.train(RECIPE, task=names, rounds=10, settings=settings)
    assert learned(qarena.train(resume=half, rounds=10)) == learned(qarena.train(RECIPE, rounds=20, settings=settings))


def test_a_text_is_a_setting(student):
    run = qarena.train(RECIPE, rounds=30, settings={"task.rewards": "final"})
    assert (run.settings["task.rewards"], student.settings["task.rewards"]) == ("final", "all")
    assert set(run.history()["reward"]) <= {0, 50} < set(student.history()["reward"]) | {0, 50}
    with pytest.raises(InputError, match=r"task\.rewards = .* up to 32 bytes"):
        qarena.train(RECIPE, settings={"task.rewards": "x" * 33})


def energy_in(frame):
    return float(frame.standings[0].removeprefix("energy ").replace("destroyed", "0").replace("disabled", "0"))


def test_what_it_prints_is_in_the_replay_at_its_turn_and_nowhere_else(student, capfd):
    recording = qarena.watch(student, "Tracker", round=2).recording
    frames = recording.frames
    assert recording.printed
    for step, robot, text in recording.printed:
        assert (robot, text) == ("student", "hit with power 3.0 in round 1")
        assert energy_in(frames[step]) < energy_in(frames[step - 1])
    assert capfd.readouterr().out == ""


@needs_robocode
def test_it_plays_the_same_in_the_real_game_and_prints_to_its_console(student):
    player = student.player()
    compared = replay(player, log_battle([player], ["sample.Tracker"], 3, seed=1)[0])
    assert compared.decisions > 20
    assert compared.first_difference is None
    jar = qarena.export(student, "student.jar")
    battle = play_battle([jar, "sample.Tracker"], 2, seed=1, turn_limit=GENEROUS_TURN_LIMIT, keep_console=True)
    assert "hit with power 3.0 in round 1" in battle.robots[0].console


PATROL = """\
import math
from qarena import tanks

def steer(robot):
    print("leg")
    yield from tanks.turn_gun(robot, math.radians(-50))
    yield from tanks.turn_radar(robot, math.radians(100))
    yield from tanks.turn(robot, math.radians(25))
    yield from tanks.back(robot, 3)
    print("end")

def on_hit_by_bullet(robot, event):
    print("hit", event.bullet.power)
    for _ in range(3):
        yield
    print("over", event.bullet.power)

def on_scanned_robot(robot):
    print("seen")
    yield from tanks.fire(robot, 0.1)
    yield from tanks.fire(robot, 0.1)
    print("fired")
"""


def printed_by(source, opponent):
    Path("patrol.py").write_text(source)
    settings = {"game.starts": [[400, 300, 0], [100, 100, 0]]}
    return [(step, text) for step, _, text in qarena.watch("patrol.py", opponent, settings=settings).recording.printed]


def test_moves_take_robocodes_turns_and_steer_begins_again_at_once():
    printed = printed_by(PATROL.partition("def on_hit")[0], "SittingDuck")
    turns = 3 + 3 + 3 + 2  # at 20, 45 and 10 degrees a turn, and then one pixel and two
    assert printed[:4] == [(0, "leg"), (turns, "end"), (turns, "leg"), (2 * turns, "end")]


def test_a_handler_that_waits_holds_up_all_that_has_a_lower_priority():
    printed = printed_by(PATROL, "TrackFire")[:-1]
    hits = [number for number, (_, text) in enumerate(printed[:-1]) if text == "hit 3.0"]
    assert len(hits) > 2
    assert all(printed[number + 1] == (printed[number][0] + 3, "over 3.0") for number in hits)
    others = [text for _, text in printed if "3.0" not in text]
    assert all(others[number + 1] == "fired" for number, text in enumerate(others[:-1]) if text == "seen")
    assert {"seen", "end"} <= set(others)


WALK = """\
import dataclasses, enum, typing
from qarena import Choice

STATE = {"row": Choice(2), "column": Choice(3)}
ACTIONS = ["up", "right", "down", "left"]
PRICES = {"up": 1, "right": 2, "down": 3, "left": 4}

@dataclasses.dataclass
class Settings:
    pay: typing.Literal["names", "numbers"] = "names"

def state(walker):
    return [walker.row, walker.column]

def act(walker, action):
    walker.move = -1
    if action == "left":
        yield
        yield

def reward(walker, action, settings):
    return PRICES[action] if settings.pay == "names" else action
"""


def walked(source, debug=True, **settings):
    Path("walk.py").write_text(source)
    Path("walk.toml").write_text('game = {name = "grid", step_limit = 40}\ntask.source = "walk.py"')
    learning = {"learner": {"alpha": 1, "gamma": 0, "epsilon": 1}, "evaluation_rounds": 0}
    return qarena.train("walk.toml", rounds=20, settings=learning | settings, debug=debug)


def pay_for_each_action(run):
    return run.arrays["values"].max(axis=(0, 1)).tolist()


@pytest.mark.parametrize("debug", [False, True])
def test_an_action_is_its_name_and_its_number_and_lasts_until_act_ends(debug):
    assert pay_for_each_action(walked(WALK, debug, **{"task.hold": 5})) == [1, 2, 3, 2 * 4]
    assert pay_for_each_action(walked(WALK, debug, **{"task.pay": "numbers"})) == [0, 1, 2, 2 * 3]


def test_due_cuts_a_move_short():
    assert pay_for_each_action(walked(WALK + "def due(walker): return True\n")) == [1, 2, 3, 4]


def test_a_misspelt_text_is_refused_where_the_choices_are_declared():
    with pytest.raises(InputError, match=r"task\.pay = 'nmaes': it should be 'names' or 'numbers'"):
        walked(WALK, **{"task.pay": "nmaes"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('== "left"', '== "lfet"', r"walk.py:17: .*lfet.*left"),
        ("[walker.row, walker.column]", "[walker.row]", r"walk.py:1[23].*STATE has 2"),
        ("[walker.row, walker.column]", "{'row': 0, 'colum': 0}", r"walk.py:1[23].*colum"),
        ("    return PRICES", "    yield\n    return PRICES", r"walk.py:21: reward\(\) cannot yield"),
        ('["up", "right", "down", "left"]', "[1, 2]", r"walk.py:5: ACTIONS must be a list of names, an enum"),
        ('= "names"\n', '= "names"\n    more: tuple = (1, 2)\n', r"walk.py:9: Settings.more must be"),
        ("def state", "class Memory:\n    seen: dict\ndef state", r"walk.py:12: .*seen"),
    ],
)
def test_a_mistake_says_what_to_write(old, new, message):
    with pytest.raises(CodeError, match=message):
        walked(WALK.replace(old, new), debug=False)


def test_a_move_that_is_not_waited_for_is_refused_and_degrees_are_pointed_out():
    Path("port.py").write_text("from qarena import tanks\ndef steer(robot):\n    tanks.turn(robot, 90)\n")
    with (
        pytest.warns(UserWarning, match=r"port.py:3: turn\(\) takes radians.* math.radians\(90\)"),
        pytest.raises(CodeError, match=r"port.py:3: .*yield from"),
    ):
        qarena.play("port.py", "Fire")


def test_a_star_import_leaves_the_words_of_a_first_version_task_alone():
    texts = {"old.py": "fire = 3\nfrom qarena.tanks import *\n"}
    assert TaskFiles(Path(), "old.py", texts, interface=1).run()["fire"] == 3
    assert TaskFiles(Path(), "old.py", texts).run()["fire"] is qarena.tanks.fire


NUMPY_LEARNER = """\
import random
import numpy as np

def arrays(sizes):
    return {"w": np.random.normal(0, 0.1, (sizes.actions, sizes.states))}

def values(w, state):
    return w @ np.array([1.0 * (place == state) for place in range(6)])

def choose(values):
    return random.choice([a for a, value in enumerate(values) if value > -np.inf])

def learn(w, state, action, reward, next_values):
    w[action, state] += 0.5 * (reward + 0.9 * np.max(next_values) - w[action, state])
"""


def test_a_learner_may_use_numpy_and_random():
    Path("mine.py").write_text(NUMPY_LEARNER)
    settings = {"learner.source": "mine.py", "evaluation_rounds": 0}
    compiled, plain = (qarena.train("gridworld", rounds=100, settings=settings, debug=d) for d in (False, True))
    assert compiled.arrays["w"] == pytest.approx(plain.arrays["w"], abs=1e-9)
    assert compiled.arrays["w"][1, :2] == pytest.approx([90, 100], abs=0.01)
