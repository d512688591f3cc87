import io
import math

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

import qarena
from qarena.cli.main import app
from qarena.games import MODULES, game_named
from qarena.pictures.painter import Painter

BLUE = (0x56, 0xB4, 0xE9)


def watched(visit, replay, width=1280):
    page = visit(replay.html, width)
    expect(page.locator("#clock")).to_have_text(f"0 / {len(replay.recording.frames) - 1}")
    return page


def step_of(page):
    return int(page.inner_text("#clock").split()[0])


def number(text):
    return float(text.split()[0].rstrip("°").replace("\N{MINUS SIGN}", "-"))


def column(page, table, place):
    return page.locator(f"#{table} tr > :nth-child({place})").all_inner_texts()


def middle_of(colour, image):
    """As shares of the width and the height."""
    rows, columns = np.nonzero((np.array(image.convert("RGB")) == colour).all(axis=2))
    return columns.mean() / image.width, rows.mean() / image.height


def test_a_replay_is_the_round_that_play_plays(tank):
    two, three = (qarena.play(tank, "Crazy", rounds=rounds, seed=5) for rounds in (2, 3))
    recording = qarena.watch(tank, "Crazy", round=3, seed=5).recording
    assert len(recording.frames) - 1 == three["steps"] - two["steps"]
    (winner,) = (b["name"] for a, b in zip(two["players"], three["players"], strict=True) if b["wins"] > a["wins"])
    assert recording.outcome == f"{winner} wins"


@pytest.mark.parametrize("name", MODULES)
def test_every_game_has_a_picture(name):
    game = game_named(name)
    picture = game.picture(game.new_world(game.settings(), game.players[0]))
    painter = Painter(picture.scene, 200)
    assert painter.paint(picture.frame()) != painter.paint(picture.frame()._replace(pieces=[]))
    assert len(picture.frame().standings) == game.players[0]


def test_the_controls_work_by_mouse_and_keyboard(visit, tank):
    replay = qarena.watch(tank, "Fire")
    page, last = watched(visit, replay), len(replay.recording.frames) - 1
    for button, step in [("#forward", 1), ("#forward", 2), ("#back", 1)]:
        page.click(button)
        assert step_of(page) == step
    keys = ["ArrowRight", "Shift+ArrowRight", "ArrowLeft", "Shift+ArrowLeft", "End", "ArrowRight", "Home"]
    for key, step in zip(keys, [2, 8, 7, 0, last, last, 0], strict=True):
        page.keyboard.press(key)
        assert step_of(page) == step
    page.click("#scrub")
    assert step_of(page) == pytest.approx(last / 2, abs=last / 50)
    page.keyboard.press("+")
    assert page.input_value("#speed") == "2"


def test_it_plays_at_the_chosen_speed_and_stops_at_the_end(visit, tank):
    replay = qarena.watch(tank, "Fire")
    page = watched(visit, replay)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.click("#play")
    page.clock.run_for(1000)
    assert step_of(page) == pytest.approx(40, abs=2)
    page.keyboard.press("Space")
    paused = step_of(page)
    page.clock.run_for(1000)
    assert step_of(page) == paused
    page.select_option("#speed", "16")
    page.click("#play")
    page.clock.run_for(math.ceil(len(replay.recording.frames) / 16 * 25) + 100)
    assert (page.inner_text("#call"), page.inner_text("#play")) == (replay.recording.outcome, "Play")


def test_printed_lines_appear_at_their_step_and_stay_text(visit, tmp_path):
    (tmp_path / "talker.py").write_text(
        "def steer(robot):\n    if robot.time % 10 == 5:\n        print('<b>', robot.time)"
    )
    page = watched(visit, qarena.watch(tmp_path / "talker.py", "Fire"))
    assert column(page, "printed", 3) == []
    page.fill("#scrub", "15")
    assert column(page, "printed", 3) == ["<b> 5", "<b> 15"]
    assert page.locator("#printed .chosen td").all_inner_texts() == ["15", "talker", "<b> 15"]
    page.fill("#scrub", "86")
    assert column(page, "printed", 1) == ["35", "45", "55", "65", "75", "85"]


def test_the_panel_shows_the_runs_own_values(visit, tank):
    replay = qarena.watch(tank, "Fire")
    page, decisions = watched(visit, replay), replay.recording.logs[0].decisions
    paid = next(decision for decision in decisions if decision.reward)
    page.fill("#scrub", str(paid.step))
    values, words = column(page, "state", 2), column(page, "state", 3)
    state = [axis.labels.index(b or a) for axis, a, b in zip(tank.space.axes.values(), values, words, strict=True)]
    expected = tank.arrays["values"][tuple(state)]
    assert list(map(number, column(page, "values", 3))) == pytest.approx(expected, abs=0.01)
    assert page.inner_text("#choice") == page.inner_text(".chosen th") == tank.space.actions[paid.action]
    assert number(values[1]) == pytest.approx(paid.observation[1], abs=1)
    assert number(page.inner_text("#reward")) == pytest.approx(paid.reward, abs=0.01)
    assert page.locator(".standing").all_inner_texts() == replay.recording.frames[paid.step].standings


def test_the_page_and_the_gif_draw_the_tank_where_it_starts(visit, tmp_path):
    settings = {"game.starts": [[200, 150, 0], [600, 450, 0]], "game.inactivity": 0}
    replay = qarena.watch("SittingDuck", "TrackFire", settings=settings, out=tmp_path / "battle.gif")
    page = watched(visit, replay, width=700)
    assert middle_of(BLUE, Image.open(io.BytesIO(page.locator("canvas").screenshot()))) == pytest.approx(
        (0.25, 0.75), abs=0.03
    )
    assert page.locator("aside").is_hidden()
    with Image.open(tmp_path / "battle.gif") as gif:
        assert gif.n_frames > 50
        field = np.array(gif.convert("RGB"), int)[-360:]
    rows, columns = np.nonzero(abs(field - BLUE).sum(axis=2) < 40)
    assert (columns.mean() / 480, rows.mean() / 360) == pytest.approx((0.25, 0.75), abs=0.03)


def test_soccer_shows_the_score_the_calls_and_the_rules(visit, here):
    settings = {"game.half_seconds": 90}
    team = qarena.train("soccer-team", rounds=0, settings=settings | {"evaluation_rounds": 0})
    replay = qarena.watch(team, "scripted", seed=1)
    page, goals = (
        watched(visit, replay, 360),
        [p["goals"] for p in qarena.play(team, "scripted", rounds=1, seed=1)["players"]],
    )
    assert page.inner_text("#call").startswith("Kick-off for")
    assert page.locator("#robot option").count() == 3
    page.select_option("#robot", index=2)
    assert page.locator("#reasons li").all_inner_texts() == list(replay.recording.logs[2].decisions[0].reasons)
    assert page.inner_text("#reasons").startswith("Rule")
    assert "keep goal" in {piece.label for piece in replay.recording.frames[1].pieces}

    page.click("#calls summary")
    assert page.locator("#calls button", has_text="Goal for").count() == sum(goals) > 0
    page.locator("#calls button", has_text="Goal for").first.click()
    assert page.inner_text("#call").startswith("Goal for")
    page.keyboard.press("End")
    assert list(map(number, page.locator(".standing").all_inner_texts())) == goals
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_cases_behind_a_choice_are_shown(visit, here):
    run = qarena.train("gridworld", rounds=50, settings={"learner.values": "cases", "evaluation_rounds": 0})
    replay = qarena.watch(run)
    nearest = run.explain(replay.recording.logs[0].decisions[0].observation)["cases"][0]
    assert watched(visit, replay).inner_text("#reasons").startswith(f"Case {nearest['number']} recalls")


def test_users_names_stay_text(visit, hostile):
    page = watched(visit, qarena.watch(hostile))
    assert page.inner_text("#players b") == hostile.name
    assert column(page, "values", 1) == list(hostile.space.actions)
    assert "forbidden" in column(page, "values", 3)


def test_a_notebook_shows_the_replay(visit, sweep):
    page = visit(f"<link rel=icon href='data:,'>{qarena.watch(sweep.runs[0])._repr_html_()}")
    expect(page.frame_locator("iframe").locator("#choice")).not_to_be_empty()


@pytest.mark.parametrize(("command", "name"), [("watch", "replay"), ("report", "report")])
def test_a_command_prints_its_file_and_keeps_earlier_ones(sweep, here, command, name):
    printed = [CliRunner().invoke(app, [command, str(sweep.runs[0].folder)]).stdout for _ in range(2)]
    assert printed == [f"{name}.html\n", f"{name}-2.html\n"]
    assert (here / f"{name}.html").read_bytes() == (here / f"{name}-2.html").read_bytes()
