"""The pages for teams and for imported policies."""

from pathlib import Path

import pytest
from views.reading import column, number, watched

import qarena

UNJUDGED = {"evaluation_rounds": 0, "checks.every": 0}

pytestmark = pytest.mark.usefixtures("here")


def test_a_team_has_maps_for_each_learner_and_its_messages_are_shown(visit):
    run = qarena.train("tank-team", rounds=6, settings=UNJUDGED | {"share_learner": False})
    figures = qarena.report(run, features=["droid", "distance"]).figures
    for learner, is_droid in ((1, "no"), (2, "yes")):
        rows = figures[f"visits_droid_distance_of_learner_{learner}"].rows
        assert {row["droid bin"] for row in rows if row["visits"]} == {is_droid}

    replay = qarena.watch(run, "Walls+SpinBot", settings={"game.starts": [[100, 200, 0]]})
    assert [piece.label for piece in replay.recording.frames[0].pieces if piece.label][1:3] == ["no. 1.2", "no. 2.1"]
    page = watched(visit, replay)
    page.select_option("#robot", f"{run.name}, robot 2")
    page.fill("#scrub", "1")
    assert column(page, "messages", 2) == ["robot 1"]
    assert column(page, "messages", 3)[0].startswith("x 100, y 200,")


def test_a_continuous_policy_shows_its_controls(visit):
    path = Path(__file__).parents[1] / "data/onnx/sb3-ppo-normalised.dynamo.onnx"
    run = qarena.import_policy(path, "run", recipe="qarena/TankContinuous-v0", settings={"evaluation_rounds": 0})
    report = qarena.report(run, features=["distance", "bearing"])
    first_cell = {name: axis.centres[1] for name, axis in run.space.axes.items()} | {"distance": 100.0, "bearing": 0.0}
    controls = run.explain(list(first_cell.values()))["controls"]
    assert list(report.figures) == [f"control_{name}_distance_bearing" for name in controls]
    assert report.figures["control_speed_distance_bearing"].rows[0]["speed"] == pytest.approx(controls["speed"])
    assert "trained elsewhere" in report.html

    replay = qarena.watch(run, "SittingDuck")
    page, expected = watched(visit, replay), run.explain(replay.recording.logs[0].decisions[0].observation)
    assert number(page.inner_text("#choice").removeprefix("speed")) == pytest.approx(
        expected["controls"]["speed"], abs=0.01
    )
    assert page.inner_text("#cause") == "The imported policy sets these controls."
    assert page.locator("#values").is_hidden()
