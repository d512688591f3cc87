"""A task with nothing to learn plays as it is, and its event handlers are called."""

import shutil
from pathlib import Path

import pytest
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena import CodeError, InputError
from qarena.engines.robocode.entrants import robot_in
from qarena.games import game_named
from qarena.lab.opponents.lookup import find

pytestmark = pytest.mark.usefixtures("here")

# Each handler counts. The robot stops with an error if they ever disagree with its senses.
HUNTER = """\
from qarena import Record, tanks
from powers import POWER

class Memory(Record):
    way: int = 1
    hit: float
    hit_by: float
    missed: float
    scans: int
    ended: int

class Battle(Record):
    rounds: int

def on_scanned_robot(robot, event, memory):
    memory.scans += 1
    tanks.shoot(robot, robot.heading + event.bearing, POWER, 0.1)

def on_hit_wall(robot, memory):
    memory.way = -memory.way

def on_bullet_hit(robot, memory, event):
    memory.hit += event.bullet.power

def on_hit_by_bullet(robot, event, memory):
    memory.hit_by += event.bullet.power

def on_bullet_missed(robot, event, memory):
    memory.missed += event.bullet.power

def on_win(robot, memory):
    memory.ended += 1

def on_death(robot, memory):
    memory.ended += 1

def on_round_ended(robot, memory, battle):
    assert memory.ended == 1
    assert robot.round == battle.rounds
    battle.rounds += 1

def observe(robot, memory):
    assert (memory.scans > 0) == robot.enemy.seen
    assert memory.hit == robot.hit and memory.hit_by == robot.hit_by and memory.missed == robot.missed
    memory.scans, memory.hit, memory.hit_by, memory.missed = 0, 0.0, 0.0, 0.0

def act(robot, memory):
    tanks.lock_radar(robot)
    tanks.set_ahead(robot, memory.way * (50 + robot.round))
"""
DUMMY_PARTS = """
from qarena import Flag
STATE = {"none": Flag}
ACTIONS = ["only"]
def state(robot): return False
def reward(robot): return 0
"""
QUICK = {"rounds": 3, "evaluation_rounds": 20}


@pytest.fixture(autouse=True)
def hunter(here):
    Path("hunter.py").write_text(HUNTER)
    Path("powers.py").write_text("POWER = 2.0")


def scores(*players, **options):
    return [player["score"] for player in qarena.play(*players, rounds=80, jobs=1, **options)["players"]]


def test_it_plays_with_its_handlers_called_for_each_event():
    played = qarena.play("hunter.py", "SittingDuck", rounds=80)["players"][0]
    assert (played["name"], played["wins"]) == ("hunter", 80)
    assert scores("Fire", Path("hunter.py")) == scores("Fire", "hunter.py", debug=True)


def test_dummy_parts_change_nothing():
    plain = scores("hunter.py", "Fire")
    Path("hunter.py").write_text(HUNTER + DUMMY_PARTS)
    assert scores("hunter.py", "Fire", debug=True) == plain


def test_it_can_be_watched():
    qarena.watch("hunter.py", "Fire", out="round.html")
    assert "hunter" in Path("round.html").read_text("utf-8")


def test_a_run_keeps_the_robot_that_it_trains_against():
    Path("powers.py").write_text("from pathlib import Path\nPOWER = float(Path('power').read_text())")
    Path("power").write_text("2")
    whole = qarena.train(vs="hunter.py", rounds=6, settings={"evaluation_rounds": 20}, out="whole")
    half = qarena.train(vs="hunter.py", settings=QUICK, out="half")
    for name in ("hunter.py", "powers.py", "power"):
        Path(name).unlink()
    resumed = qarena.train(resume=shutil.move(half, "moved"), rounds=3)
    assert resumed.arrays["values"].tolist() == whole.arrays["values"].tolist()
    assert resumed.evaluations[0]["opponent"] == "hunter"
    assert qarena.report(whole, resumed).figures

    copy = Path("moved/opponents/0/hunter/hunter.py")
    copy.write_text(copy.read_text().replace("POWER = 2.0", "POWER = 3.0"))
    with pytest.raises(InputError, match="POWER has changed"):
        qarena.train(resume="moved", rounds=1)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: qarena.play("hnter.py", "Fire"), "hnter.py"),
        (lambda: qarena.train(task="hunter.py"), "nothing to learn. It plays as it is: .*qarena play hunter.py"),
        (lambda: qarena.export("hunter.py", "h.jar", learn=True), "hunter.py has nothing to learn"),
        (lambda: qarena.export("hunter.py", "h.csv"), "hunter.py has no table"),
        (lambda: qarena.play(qarena.new("pupil")[0], "Fire"), "pupil.py has ACTIONS to choose from"),
        (lambda: qarena.play("powers.py", "Fire"), r"powers.py: the task has no steer\(\) or act\(\)"),
    ],
)
def test_what_it_cannot_do_is_refused(use, message):
    with pytest.raises(InputError, match=message):
        use()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def on_hit_wall", "def onHitWall", r"hunter.py:19: nothing calls onHitWall\(\). Did you mean on_hit_wall"),
        ("def on_scanned_robot", "def on_scanned_bot", r":15: nothing calls .* mean on_scanned_robot"),
        ("def on_hit_wall", "def hit_wall", r":19: nothing calls .* mean on_hit_wall"),
        ("def on_hit_wall", "def on_paint", r":19: nothing calls on_paint\(\). The handlers of this game are: on_win"),
        ("def on_hit_wall", "def run", r":19: nothing calls run\(\). Call it steer"),
        ("def on_hit_wall", "def update", r":19: nothing calls update\(\).* learner.source"),
        ("on_hit_wall(robot, memory)", "on_hit_wall(event, memory)", r":19: .* first parameter, for the robot"),
        ("def observe(robot,", "def observe(robot, event,", r":42: Unknown parameter 'event'"),
        ("memory.way = -memory.way", "return -1.0", r":20: nothing uses what on_hit_wall\(\) returns"),
    ],
)
def test_a_handler_that_would_not_work_is_refused(old, new, message):
    Path("hunter.py").write_text(HUNTER.replace(old, new))
    with pytest.raises(CodeError, match=message):
        qarena.play("hunter.py", "Fire")


def test_a_function_that_the_task_calls_itself_is_no_handler():
    own = "def on_death(robot, turns):\n    assert turns == 7\ndef steer(robot):\n    on_death(robot, 7)\n"
    Path("own.py").write_text(own)
    assert qarena.play("own.py", "Fire", rounds=1, debug=True)["players"][1]["wins"] == 1


@needs_robocode
def test_it_plays_the_same_in_the_real_game():
    assert robot_in(qarena.export("hunter.py", "hunter.jar")) == "qarena.Hunter"
    player = find("hunter.py").player(game_named("tanks"))
    compared = replay(player, log_battle([player], ["sample.Fire"], 2, seed=1)[0])
    assert compared.turns > 200
    assert compared.first_difference is None
    assert qarena.play("hunter.py", "SittingDuck", rounds=1, engine="robocode")["players"][0]["wins"] == 1
