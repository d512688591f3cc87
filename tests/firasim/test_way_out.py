"""A team outside the simulator gives the simulator's wheel speeds, turn for turn."""

import json
import math
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from firasim.stand_in import FOUL_OF

import qarena
from qarena.games.soccer.field import TOP_SPEED, WHEEL_RADIUS
from qarena.games.soccer.robot import CALLS
from qarena.lab.arena import loop
from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.request import PlayRequest

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT, UNJUDGED = {"game.half_seconds": 8}, {"evaluation_rounds": 0}
STILL = [(0.0, 0.0)] * 3
PLACER = """
from qarena import Record, soccer

class Memory(Record):
    turns: int

def steer(robot, memory):
    memory.turns += 1
    soccer.place_at(robot, -0.3 - 0.15 * robot.number, {y}, 0.5)
    robot.left, robot.right = robot.y + robot.refusal / 10, memory.turns / 1000 + robot.goals_against / 10
"""


def frame_of(match):
    """It also says who is touching something, which no camera can."""
    seen, size = match.camera, len(match.robots) // 2

    def robot(index):
        mover = seen.robots[index]
        told = {"robot_id": index % size, "x": mover.x, "y": mover.y, "orientation": math.atan2(mover.sin, mover.cos)}
        told |= {"vx": mover.vx, "vy": mover.vy, "vorientation": mover.omega}
        return told | {"touching": match.robots[index].touching}

    return {
        "ball": {"x": seen.ball.x, "y": seen.ball.y, "vx": seen.ball.vx, "vy": seen.ball.vy},
        "robots_blue": [robot(index) for index in range(size)],
        "robots_yellow": [robot(index) for index in range(size, 2 * size)],
    }


def call_of(match):
    """The restart that has just been called."""
    half, steps = divmod(match.steps, match.half_steps)
    foul = FOUL_OF[CALLS[match.referee.call]]
    timestamp = steps * match.reality.step_seconds
    return {"foul": foul, "teamcolor": match.referee.taker, "gameHalf": half + 1, "timestamp": timestamp}


def agree(team, lineup, settings=None, own=0, debug=False):
    """Play a match in the simulator, and hand each frame and call to `team`. Return the match."""
    request = PlayRequest.of(lineup, {"game.name": "soccer", "game.half_seconds": 8, **(settings or {})}, debug)
    arena = Arena(request.game, request.settings, [request.lineup], seed=0)
    world, match, robots = arena.stages[0].world, arena.stages[0].state, arena.stages[0].bodies[own]
    loop.begin_round(world, 0)
    while world.running:
        if match.is_placing:
            assert team.step(frame_of(match), call_of(match)) == [(0, 0)] * len(robots)
            if any(robot.spot.given for robot in robots):
                places = team.placement()
                loop.tick(world)
                if not robots[0].refusal:
                    assert [place[1] for place in places] == [match.pitch.bodies[n].y for n in range(3)]
            wheels = team.step(frame_of(match), "GAME_ON")
        else:
            wheels = team.step(None if match.camera.age else frame_of(match))
        expected = [max(-1, min(1, speed)) for robot in robots for speed in (robot.left, robot.right)]
        shares = [speed * WHEEL_RADIUS / TOP_SPEED for pair in wheels for speed in pair]
        assert shares == pytest.approx(expected, abs=1e-7), f"step {match.steps}"
        loop.tick(world)
    assert match.steps == 640
    return match


def team_of(who, colour="blue", **settings):
    return qarena.team(who, colour, settings={"game.half_seconds": 8, **settings})


@pytest.mark.parametrize("colour", ["blue", "yellow"])
def test_a_line_up_of_scripts_plays_at_either_end(colour):
    lineup, own = ["keep_goal+intercept+shoot", "shoot"], ["blue", "yellow"].index(colour)
    match = agree(team_of(lineup[own], colour), lineup, own=own)
    assert match.sheet.teams[0].fouls + match.sheet.teams[1].fouls > 0


def test_a_script_that_draws_lots_draws_the_same():
    agree(team_of("random"), ["random", "scripted"])


LEARNERS = {
    "a network with cases": ("soccer-team", SHORT),
    "cases that are followed": ("soccer-classic", SHORT),
    "a table": ("soccer-avoid", {"learner.values": "table"}),
    "a user's learner": ("soccer-avoid", {"learner.source": str(EXAMPLES / "own_table.py")}),
}


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_run_keeps_its_memory_and_its_holds(learner, tmp_path):
    recipe, settings = LEARNERS[learner]
    run = qarena.train(recipe, rounds=16, settings=UNJUDGED | settings, out=tmp_path / "run", jobs=1)
    agree(team_of(run), [run, "scripted"])


def test_an_imported_policy_sets_the_same_wheels(tmp_path):
    model = Path(__file__).parents[1] / "data/onnx/squashed-actor.script.onnx"
    run = qarena.import_policy(model, tmp_path / "run", recipe="qarena/VSS-v0", settings=UNJUDGED)
    agree(team_of(run), [run, "scripted"])


def test_lost_frames_and_a_delay_are_known_to_the_predictor():
    reality = {"game.delay": 0.1, "game.lost_frames": 0.1}
    agree(team_of("keep_goal+intercept+striker", **reality), ["keep_goal+intercept+striker", "scripted"], reality)


@pytest.mark.parametrize(("y", "refusals"), [(0.3, 0), (0.64, 1)])
def test_robots_ask_for_places_and_are_told_of_a_refusal(y, refusals, here):
    Path("placer.py").write_text(PLACER.format(y=y))
    match = agree(team_of("placer.py"), ["placer.py", "scripted"], debug=True)
    assert min(match.sheet.teams[0].refusals, 1) == refusals
    assert match.sheet.teams[1].goals > 0


def frame(x=0.0, **more):
    robots = [{"x": -0.3, "y": 0.2 * number - 0.1, "orientation": 0.0} for number in range(3)]
    return {"ball": {"x": x, "y": 0.0}, "robots_blue": robots, "robots_yellow": []} | more


@pytest.mark.parametrize(("colour", "x"), [("blue", -0.1), ("yellow", 0.1)])
def test_robots_that_ask_for_nothing_keep_the_leagues_own_places(colour, x, here):
    Path("keeper.py").write_text(
        PLACER.format(y=0.0).replace("    soccer.", "    if robot.number == 0:\n        soccer.")
    )
    team = qarena.team("keeper.py", colour)
    team.step(frame(), {"foul": "PENALTY_KICK", "teamcolor": colour})
    assert team.placement()[2][:2] == pytest.approx((x, 0.4), abs=0.005)  # the other team has a robot at (x, -0.4)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return qarena.export("shoot", tmp_path_factory.mktemp("export") / "team.py")


@pytest.fixture
def team(exported):
    return runpy.run_path(exported)["Team"]()


def test_the_exported_file_needs_only_the_standard_library(exported):
    code = f"import json, team; print(json.dumps(team.Team().step({frame()}, 'GAME_ON')))"
    done = subprocess.run([sys.executable, "-S", "-E", "-c", code], cwd=exported.parent, capture_output=True)
    wheels = qarena.team("shoot").step(frame(), "GAME_ON")
    assert list(map(tuple, json.loads(done.stdout))) == wheels != STILL


def test_an_export_replaces_only_an_earlier_one(exported, here):
    Path("mine.py").write_text("ACTIONS = []\n")
    with pytest.raises(qarena.InputError, match=r"mine\.py exists, and is not a team that qarena exported"):
        qarena.export("shoot", "mine.py")
    assert Path("mine.py").read_text() == "ACTIONS = []\n"
    assert qarena.export("shoot", exported) == exported
    with pytest.raises(qarena.InputError, match="champion plays tanks"):
        qarena.export("champion", "team.py")


def test_five_a_side_is_a_setting():
    assert len(qarena.team("scripted", settings={"game.team_size": 5}).step(frame(), "GAME_ON")) == 5


def test_robots_move_only_while_the_game_is_on_and_they_are_seen(team):
    assert team.step(frame()) == STILL
    moving = team.step(frame(), "GAME_ON")
    assert (0, 0) not in moving
    assert [team.step(None) == STILL for _ in range(12)].index(True) in (9, 10)  # a quarter of a second
    assert team.step(frame(robots_blue=frame()["robots_blue"][:2])) == [*moving[:2], (0, 0)]
    assert team.step(frame(), "HALT") == team.step(frame()) == STILL


def test_frames_at_another_rate_give_turns_at_the_rate_of_training(team):
    team.step(frame(), "GAME_ON", 0.0)
    speeds = [tuple(team.step(frame(number / 200), None, 0.016 * number)) for number in range(1, 101)]
    assert len(set(speeds)) == pytest.approx(1.6 / 0.025, abs=1)


def test_speeds_that_a_frame_lacks_come_from_the_last_one(exported):
    given, worked_out = (runpy.run_path(exported)["Team"]() for _ in range(2))
    for team, speed in ((given, {"vx": 0.4, "vy": -0.8}), (worked_out, {})):
        team.step(frame(), "GAME_ON")
        team.step(frame(ball={"x": 0.01, "y": -0.02, **speed}))
    assert sum(worked_out.wheels(), ()) == pytest.approx(sum(given.wheels(), ()))


def test_a_body_that_cannot_be_counts_as_unseen(team):
    moving = team.step(frame(), "GAME_ON")
    assert team.step(frame(math.nan)) == team.step(frame(1e300)) == moving


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"blue": []},), "A frame needs a ball, robots_blue and robots_yellow"),
        ((frame(robots_blue=[{"x": 0, "y": 0}]),), "a robot for its orientation"),
        ((frame(), "GO"), "Expected one of FREE_KICK, .* but got 'GO'"),
        ((frame(), "PENALTY_KICK"), "Say whose call it is"),
    ],
)
def test_a_mistake_in_a_frame_or_a_call_is_named(arguments, message, team):
    with pytest.raises(ValueError, match=message):
        team.step(*arguments)
