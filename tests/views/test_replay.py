import io
import math

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner
from views.reading import boxes, column, number, step_of, watched

import qarena
from qarena.cli.main import app
from qarena.games import MODULES, game_named
from qarena.pictures.painter import Painter
from qarena.pictures.shapes import Frame, Moment, Scene
from qarena.views.replay.animation import LINE_HEIGHT, gif
from qarena.views.replay.recording import Recording

BLUE = (0x56, 0xB4, 0xE9)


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


def test_the_controls_work_by_mouse_and_keyboard(visit, duel):
    page, last = watched(visit, duel), len(duel.recording.frames) - 1
    for button, step in [("Next decision", 8), ("Previous step", 7), ("Previous decision", 0), ("Next step", 1)]:
        page.get_by_label(button).click()
        assert step_of(page) == step
    keys = ["ArrowRight", "Shift+ArrowRight", "ArrowLeft", "Shift+ArrowLeft", "End", "ArrowRight", "Home"]
    for key, step in zip(keys, [2, 8, 7, 0, last, last, 0], strict=True):
        page.keyboard.press(key)
        assert step_of(page) == step
    page.click("#scrub")
    assert step_of(page) == pytest.approx(last / 2, abs=last / 50)
    page.keyboard.press("+")
    assert page.input_value("#speed") == "2"


def test_it_plays_at_the_chosen_speed_and_stops_at_the_end(visit, duel):
    page = watched(visit, duel)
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
    page.clock.run_for(math.ceil(len(duel.recording.frames) / 16 * 25) + 100)
    assert (page.inner_text("#call"), page.inner_text("#play")) == (duel.recording.outcome, "Play")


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


def test_the_page_and_the_gif_draw_the_tank_where_it_starts(visit, tmp_path):
    settings = {"game.starts": [[200, 150, 0], [600, 450, 0]], "game.inactivity": 0}
    replay = qarena.watch("SittingDuck", "TrackFire", settings=settings, out=tmp_path / "battle.gif")
    page = watched(visit, replay, 700)
    assert middle_of(BLUE, Image.open(io.BytesIO(page.locator("canvas").screenshot()))) == pytest.approx(
        (0.25, 0.75), abs=0.03
    )
    assert page.locator("aside").is_hidden()
    with Image.open(tmp_path / "battle.gif") as film:
        assert film.n_frames > 50
        field = np.array(film.convert("RGB"), int)[-360:]
    rows, columns = np.nonzero(abs(field - BLUE).sum(axis=2) < 40)
    assert (columns.mean() / 480, rows.mean() / 360) == pytest.approx((0.25, 0.75), abs=0.03)


@pytest.mark.parametrize(("members", "lines"), [(1, 1), (5, 2)])
def test_a_gif_gives_a_large_team_a_line_of_its_own(members, lines):
    frame = Frame([], ["energy " + " + ".join(["120.0"] * members)] * 2)
    recording = Recording(["MyFirstTeam"] * 2, "", Scene(0, 0, 800, 600, (), (), 0.0, 0.025), [frame] * 2, "")
    assert Image.open(io.BytesIO(gif(recording))).height == 360 + lines * LINE_HEIGHT


def test_each_hit_is_a_mark_that_leads_to_its_step(visit, duel):
    page, frames = watched(visit, duel), duel.recording.frames
    energies = [number(frame.standings[0].removeprefix("energy ").replace("destroyed", "0")) for frame in frames]
    hits = [step for step, frame in enumerate(frames) for each in frame.moments if "hits no. 1" in each.text]
    assert hits and all(energies[step] < energies[step - 1] for step in hits)
    marks = page.get_by_label("No. 2 hits no. 1")
    assert marks.count() == len(hits)
    marks.first.dispatch_event("click")
    assert (step_of(page), page.inner_text("#call")[:16]) == (hits[0], "No. 2 hits no. 1")
    page.keyboard.press("n")
    assert step_of(page) > hits[0]
    page.keyboard.press("p")
    assert step_of(page) == hits[0]


def test_a_goal_is_a_mark_that_leads_to_the_seconds_before_it(visit, goals_and_match):
    goals, match = goals_and_match
    page, frames = watched(visit, match), match.recording.frames
    marks = page.locator("#moments .major[aria-label^='Goal for']")
    assert marks.count() == sum(goals) > 0
    marks.first.click()
    scored = next(step for step, frame in enumerate(frames) if frame.standings != frames[0].standings)
    assert (step_of(page), page.inner_text("#call")[:16]) == (scored - 120, "In 3 s: Goal for")
    (field,), (call,) = boxes(page, "canvas"), boxes(page, "#call")
    assert field["top"] >= 0 and field["bottom"] <= call["top"]
    page.keyboard.press("End")
    assert list(map(number, page.locator(".standing").all_inner_texts())) == goals


def test_a_foul_can_be_clicked_among_goals_shots_and_other_fouls(visit):
    replay = qarena.watch("scripted", "random", game="soccer", settings={"game.half_seconds": 1})
    calm = replay.recording.frames[0]._replace(moments=())
    frames, penalty = [calm] * 6000, Moment("Penalty for blue", 0, is_call=True)
    frames[3000] = calm._replace(moments=[Moment("Saved by yellow", 1), penalty])
    frames[3002] = calm._replace(moments=[Moment("Shot by blue", 0)])
    frames[3010] = calm._replace(moments=[Moment("Goal for blue", 0, is_major=True)])
    frames[3035] = calm._replace(moments=[Moment("Free ball", is_call=True)])
    assert all(each.is_call for each in replay.recording.frames[0].moments)
    replay.recording = replay.recording._replace(frames=frames)
    page = watched(visit, replay)
    for name, step in (("Penalty for blue", 3000), ("Goal for blue", 3010), ("Free ball", 3035)):
        (box,) = boxes(page, f"#moments [aria-label^='{name}']")
        page.mouse.click(box["left"] + box["width"] / 2, box["top"] + box["height"] / 2)
        assert step_of(page) == step - 120 and name in page.inner_text("#call")


def test_soccer_has_match_time_and_half_time(visit, match):
    page = watched(visit, match)
    assert (page.inner_text("#clock")[:16], page.inner_text("#call")[:12]) == ("0:00, first half", "Kick-off for")
    page.fill("#scrub", "1600")
    assert page.inner_text("#clock").startswith("0:40, second half")
    assert "Half time" in page.inner_text("#call")


@pytest.mark.parametrize("control", ["#speed", "#robot", "#moments .major"])
def test_space_plays_whichever_control_has_the_focus(visit, match, control):
    page = watched(visit, match)
    page.locator(control).first.focus()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play" and step_of(page) < 100


def test_two_players_of_one_name_have_a_number_and_a_colour_each(visit, tank):
    replay = qarena.watch(tank, tank)
    page = watched(visit, replay)
    assert replay.recording.outcome in ("pupil (no. 1) wins", "pupil (no. 2) wins")
    assert page.locator("#robot option").all_inner_texts() == ["pupil (no. 1)", "pupil (no. 2)"]
    page.select_option("#robot", index=1)
    expect(page.locator("#robot")).to_have_css("border-left-color", "rgb(230, 159, 0)")


def test_a_tank_at_the_bottom_wall_and_a_wreck_keep_their_labels():
    recording = qarena.watch("SittingDuck", "TrackFire", settings={"game.starts": [[200, 18, 0]]}).recording
    assert min(piece.y for piece in recording.frames[0].pieces) == 18
    labels = [[piece.label for piece in frame.pieces if piece.label] for frame in recording.frames]
    assert (labels[0][0], labels[-1][0]) == ("100", "no. 1")


def test_tanks_can_be_seen_on_the_largest_field():
    game = game_named("tanks")
    picture = game.picture(world := game.world_for(game.settings(field="5000x5000"), [1, 1]))
    world.tanks[0].x, world.tanks[0].y, world.tanks[0].alive = 2500, 2500, True
    image = np.array(Painter(picture.scene, 600).paint(picture.frame()), int)
    assert (abs(image - BLUE).sum(axis=2) < 90).sum() > 30


def test_users_names_stay_text(visit, hostile):
    page = watched(visit, qarena.watch(hostile))
    assert page.inner_text("#players b") == hostile.name
    assert column(page, "values", 1) == list(hostile.space.actions)
    assert page.locator("#glossary dd").all_text_contents() == [hostile.space.actions[1]] * 2


def test_a_notebook_shows_the_replay(visit, sweep):
    page = visit(f"<link rel=icon href='data:,'>{qarena.watch(sweep.runs[0])._repr_html_()}")
    expect(page.frame_locator("iframe").locator("#choice")).not_to_be_empty()


@pytest.mark.parametrize(("command", "name"), [("watch", "replay"), ("report", "report")])
def test_a_command_prints_its_file_and_keeps_earlier_ones(sweep, here, command, name):
    printed = [CliRunner().invoke(app, [command, str(sweep.runs[0].folder)]).stdout for _ in range(2)]
    assert printed == [f"{name}.html\n", f"{name}-2.html\n"]
    assert (here / f"{name}.html").read_bytes() == (here / f"{name}-2.html").read_bytes()
