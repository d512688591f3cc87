import csv
import io
import json
import shutil

import numpy as np
import pandas
import pytest
from PIL import Image
from views.reading import texts

import qarena
from qarena.errors import InputError


def table(figure):
    return pandas.DataFrame(figure.rows)


def download(page, figure, kind):
    with page.expect_download() as started:
        page.click(f"[data-name='{figure}'] [data-save={kind}]")
    assert started.value.suggested_filename == f"{figure}.{kind}"
    return started.value.path().read_bytes()


def test_a_curve_holds_the_means_of_the_runs_rounds_over_whole_tours_of_its_opponents(tank):
    figures, rounds = qarena.report(tank).figures, pandas.read_csv(tank.folder / "rounds.csv")
    blocks = rounds[:280].groupby(rounds.index[:280] // 70)
    assert blocks["opponent"].value_counts().tolist() == [35] * 8
    assert table(figures["wins"])["round"].tolist() == [70, 140, 210, 280]
    assert table(figures["wins"])["wins"].tolist() == pytest.approx(blocks["outcome"].agg(lambda o: (o == 1).mean()))
    assert table(figures["change"])["change"].tolist() == pytest.approx(blocks["change"].mean())
    shares = blocks["score"].sum() / (blocks["score"].sum() + blocks["opponent_score"].sum())
    assert table(figures["score_share"])["score_share"].tolist() == pytest.approx(shares)
    controls = [evaluation["control"]["players"][0]["win_share"] for evaluation in tank.evaluations]
    assert figures["wins"].rows[0]["untrained"] == pytest.approx(np.mean(controls))


def test_a_band_is_the_interval_over_seeds(sweep):
    rows = table(qarena.report(sweep).figures["length"])
    assert rows["run"].unique().tolist() == [f"alpha = {row['learner.alpha']}" for row in sweep.ranking()]
    seeds = [run.history()["length"][-10:].mean() for run in sweep.runs[:3]]
    last = rows.query("run == 'alpha = 0.1'").iloc[-1]
    assert (last["length"], last["high"] - last["length"]) == pytest.approx(
        (np.mean(seeds), 4.302653 * np.std(seeds, ddof=1) / 3**0.5)
    )


def test_the_map_of_the_grid_points_to_the_goal(sweep):
    rows = table(qarena.report(sweep.runs[0], features=["column", "row"]).figures["policy_column_row"])
    policy = rows.set_index(["row bin", "column bin"])["action"]
    assert [policy["0", "0"], policy["0", "1"], policy["0", "2"], policy["1", "2"]] == ["right", "right", "", "up"]
    assert rows["visits"].tolist() == sweep.runs[0].arrays["visits"].sum(axis=-1).T.ravel().tolist()


def test_a_map_sums_over_the_other_features_and_names_its_units(tank):
    figure = qarena.report(tank, features=["bearing", "distance"]).figures["visits_bearing_distance"]
    visits = tank.arrays["visits"].sum(axis=(0, 3, 4, 5)).T
    assert visits[:, 0].sum() == 300  # each round's opening choice, made before the enemy is seen
    visits[:, 0] = 0
    assert table(figure)["visits"].tolist() == visits.ravel().tolist()
    assert set(table(figure).query("`distance bin` == 'under 30'")["action"]) == {""}
    assert {"bearing (degrees)", "distance (px)"} <= set(texts(figure))


def test_a_network_with_cases_gets_its_loss_its_cases_and_a_map(here):
    settings = {"learner.values": "network", "learner.cases.learn": True, "evaluation_rounds": 0}
    run = qarena.train("gridworld", rounds=25, settings=settings)
    report = qarena.report(run)
    assert table(report.figures["loss"])["loss"].tolist() == run.history()["loss"].tolist()
    assert table(report.figures["cases"])["cases"].iloc[-1] == 5
    assert table(report.figures["policy_column_row"])["action"][2] == run.space.actions[run.act([0, 1])]
    assert "has not been evaluated" in report.finding


def test_a_soccer_report_counts_points_and_gives_their_interval(team):
    figures, player = qarena.report(team).figures, team.evaluations[0]["trained"]["players"][0]
    assert table(figures["points"])["points"].tolist() == team.history()["points"].tolist()
    (row,) = figures["evaluation_points"].rows
    assert row["low"] < row["points"] == player["points"] / 20 < row["high"]


def test_an_untrained_run_has_only_its_evaluation(here):
    report = qarena.report(qarena.train("gridworld", rounds=0))
    assert list(report.figures) == ["evaluation_wins", "evaluation_length"]
    assert "<h2>Learning" not in report.html


def test_the_page_shows_the_evaluation_and_saves_each_figure(visit, tank, tank_report):
    report = tank_report
    page = visit(report.html)
    rows = [row.locator("th, b").all_inner_texts() for row in page.locator("#opponents tbody tr").all()]
    players = [(each["opponent"], each["trained"]["players"][0]) for each in tank.evaluations]
    assert rows == [
        [f"pupil against {name}", f"{player['score_share']:.1%}", f"{player['win_share']:.1%}"]
        for name, player in players
    ]
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")

    assert b">Rounds won<" in download(page, "wins", "svg")
    picture = Image.open(io.BytesIO(download(page, "wins", "png"))).convert("RGB")
    assert (0x00, 0x72, 0xB2) in {colour for _, colour in picture.getcolors(10**6)}
    saved = pandas.read_csv(io.BytesIO(download(page, "wins", "csv")))
    assert saved["wins"].tolist() == pytest.approx(table(report.figures["wins"])["wins"])

    page.select_option("#pair", "bearing and hit_wall")
    shown = page.locator(".pair figure:visible").evaluate_all("(all) => all.map((figure) => figure.dataset.name)")
    assert shown == ["policy_bearing_hit_wall", "visits_bearing_hit_wall"]
    assert "Whether it has hit a wall" in page.inner_text(".pair:visible")


def test_settings_that_differ_are_marked_and_a_phone_needs_no_scrolling_sideways(visit, sweep):
    page = visit(qarena.report(sweep.folder).html, width=360)
    assert page.locator(".differs").all_inner_texts() == ["learner.alpha", "0.1", "0.5"]
    assert page.locator("dl div", has_text="learner.gamma").locator("dd").inner_text() == "0.9"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_users_names_stay_text(visit, hostile):
    report, name = qarena.report(hostile), hostile.space.actions[1]
    page = visit(report.html)
    assert page.inner_text("h1") == hostile.recipe.name
    assert page.locator("#space tbody th").first.inner_text() == name
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    policy = report.figures[f"policy_column_{name}"]
    assert any("$\\frac$" in text for text in texts(policy))
    for figure in (policy, report.figures["wins"]):
        cells = [cell for line in csv.reader(io.StringIO(figure.csv().decode())) for cell in line]
        assert any(cell.startswith("'=") for cell in cells)
        assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_a_notebook_shows_the_report(visit, sweep):
    page = visit(f"<link rel=icon href='data:,'>{qarena.report(sweep.runs[0])._repr_html_()}")
    assert page.frame_locator("iframe").locator("h1").inner_text() == "gridworld"


@pytest.fixture
def copy(sweep, here):
    return shutil.copytree(sweep.runs[0].folder, here / "copy")


def test_a_report_runs_no_code_of_the_run(copy, here):
    (copy / "task" / "gridworld.py").write_text("open('ran', 'w')")
    qarena.report(copy, out="page.html")
    assert sorted(path.name for path in here.iterdir()) == ["copy", "page.html"]


def test_runs_of_different_code_are_not_taken_for_seeds(copy, sweep):
    (copy / "task" / "gridworld.py").write_text("# changed")
    assert table(qarena.report(copy, sweep.runs[1]).figures["wins"])["run"].nunique() == 2


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("run.json", "{}"),
        ("values.npz", "PK"),
        ("rounds.csv", "round\n1\n"),
        ("rounds.csv", "round,other\n" + "1,2\n" * 250),
        ("evaluation.json", json.dumps({"rounds": 250, "evaluations": [{"trained": 1}]})),
        ("evaluation.json", json.dumps({"rounds": 250, "evaluations": 7})),
    ],
    ids=lambda value: value[:15],
)
def test_a_damaged_file_is_named(copy, file, content):
    if file == "rounds.csv":  # it is read only if the history itself is gone
        (copy / "rounds.bin").unlink()
    (copy / file).write_text(content)
    with pytest.raises(InputError, match=file):
        qarena.report(copy)


def test_what_cannot_be_reported_is_refused(tank, sweep, here):
    for arguments, options, message in [
        ([here], {}, "is not a run"),
        ([tank, sweep], {}, "plays tanks and .* plays grid"),
        ([tank], {"features": ["distanse", "bearing"]}, "Did you mean 'distance'"),
        ([tank], {"features": ["bearing"]}, "from 2 to 8 different"),
        ([tank], {"out": tank.folder / "run.json"}, "should end in .html"),
        ([tank], {"out": "absent/page.html"}, "no folder absent"),
    ]:
        with pytest.raises(InputError, match=message):
            qarena.report(*arguments, **options)


def test_a_figure_saves_in_the_format_that_its_name_asks_for(sweep, here):
    figure = qarena.report(sweep).figures["change"]
    starts = [figure.save(f"figure.{kind}").read_bytes()[:4] for kind in ("svg", "png", "pdf", "csv")]
    assert starts == [b"<?xm", b"\x89PNG", b"%PDF", b"run,"]
