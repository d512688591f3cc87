import gc
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from command import json_of
from command import qarena as command
from systems.marks import not_on_windows

import qarena
import qarena.envs
from qarena.cli import curve
from qarena.cli.main import main
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.recipes import parse_value

INPUTS = Path(__file__).parents[1] / "data" / "inputs"

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def run_main(monkeypatch, capsys):
    def run(*args):
        monkeypatch.setattr(sys, "argv", ["qarena", *map(str, args)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    threshold = gc.get_threshold()
    yield run
    gc.set_threshold(*threshold)  # main() raises it for its process, which here goes on to other tests


def test_train_shows_a_curve_the_control_and_where_the_run_is():
    shown = command("train", "--rounds", 600).stdout
    assert "█" in shown
    trained, control = map(float, re.findall(r"trained +([\d.]+)% \([\d.]+ to [\d.]+\)", shown))
    summary = qarena.load(shown.split()[-1]).summary()
    assert [trained, control] == [summary[side]["players"][0]["wins"] / 10 for side in ("evaluation", "control")]


def test_the_curve_does_not_follow_whose_turn_it_was():
    *_, lowest, rounds = curve.draw(np.resize([1] * 35 + [0] * 35, 1000), 70, ".0%")
    assert (lowest.split()[0], rounds.split()[-1]) == ("50%", "980")


def test_json_has_the_promised_keys():
    trained = json_of("train", "--vs", "fire", "--rounds", 10, "--field", "600x500", "--cooling", 0.3, "--out", "[b]x")
    assert (trained["run"], trained["rounds"]) == ("[b]x", 10)
    assert trained["steps"] > 0 < trained["seconds"]
    assert [player["name"] for player in trained["evaluation"]["players"]] == ["[b]x", "Fire"]
    assert qarena.load("[b]x").settings.items() >= {"game.field": "600x500", "game.cooling": 0.3}.items()
    played = json_of("play", "sample.Walls", "[b]x", "--rounds", 7)
    assert played["rounds"] == 7
    assert played["players"][1].keys() >= {"name", "wins", "score", "score_share"}
    assert "[b]x" in command("play", "Walls", "[b]x", "--rounds", 1).stdout


def test_help_imports_nothing_heavy():
    imported = command("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in imported
    assert not re.search(r"numpy|numba|pydantic|llvmlite", imported)


def test_list_names_recipes_opponents_and_settings(run_main):
    assert all(word in run_main("list")[1] for word in ("gridworld", "SpinBot", "learner.alpha", "game.cooling"))
    assert all(word in run_main("list", "tank-table")[1] for word in ("wall_distance", "head-on", "for winning"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train tank-clasic", "Did you mean 'tank-classic'"),
        ("train missing.toml", "missing.toml: No such file"),
        ("train --vs Fier", "Did you mean 'Fire'"),
        ("train --vs scripted", "plays soccer"),
        ("train --set learner.alhpa=1", "Did you mean 'learner.alpha'"),
        ("train --set alpha=1", "Did you mean 'learner.alpha'"),
        ("train --set task.hlod=1", "Did you mean 'task.hold'"),
        ("train --set game.feild=1", "Did you mean 'game.field'"),
        ("train --set learner.alpha=nan", "learner.alpha = nan"),
        ("train --set learner.alpha=0,1", "learner.alpha = '0,1'"),
        ("train --set learner.rule=sarsaa", "'sarsa'"),
        ("sweep tank-classic --set learner.epsilon=0,0.1", "Set learner.exploration=epsilon-greedy too"),
        ("train tank-neural --set learner.alpha=0.5", "Set learner.network.rate"),
        ("train --set task.hit=much", "task.hit = 'much'"),
        ("train --set task.bins.distanse=3", "Did you mean 'distance'"),
        ("train --set learner.alpha", "KEY=VALUE"),
        ("sweep gridworld --set learner.alpha=0.1 --set learner.alpha=0.2", "given twice"),
        ("train --set learner.learning_rate=1", "Choose from: learner."),
        ("train --field 100x100", "400"),
        ("train --cooling 5", "game.cooling"),
        ("train --rounds -1", "rounds = -1"),
        ("train --resume nowhere", "no such run"),
        ("train gridworld --vs Fire", "plays tanks"),
        ("play Fire", "2 to 10 players"),
        ("play Fire Wals", "Did you mean 'Walls'"),
        ("play Fire scripted", "plays soccer"),
        ("play Fire Walls --rounds 0", "at least one round"),
        ("play Fire Walls --set game.name=soccer", "Fire plays tanks"),
        ("play Fire Walls --jobs 0", "jobs = 0"),
        ("verify missing.jsonl.gz", "missing.jsonl.gz"),
        ("import missing.dat --out run", "missing.dat"),
        ("import x.dat --shape 3,b --out run", "--shape"),
        ("new math", "would hide"),
        ("new bad'name", "will not do"),
    ],
)
def test_bad_input_gets_one_clear_message_and_writes_nothing(run_main, here, arguments, message):
    status, out, error = run_main(*arguments.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error
    assert not list(here.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [pytest.param("x" * 300, "too long", marks=not_on_windows), ("a\0b/c", r"\\0|no such run|no folder")],
)
def test_a_path_that_cannot_exist_is_explained_by_every_verb(name, cause):
    run, replay = qarena.train(rounds=0, settings={"evaluation_rounds": 0}), qarena.watch("Fire", "Walls")
    for attempt in (
        lambda: qarena.play(name, "Fire"),
        lambda: qarena.train(out=name),
        lambda: qarena.train(resume=name),
        lambda: qarena.sweep("gridworld", out=name),
        lambda: qarena.load(name),
        lambda: qarena.report(name),
        lambda: qarena.watch(f"{name}.battle"),
        lambda: replay.save(f"{name}.html"),
        lambda: qarena.export(run, f"{name}.csv"),
        lambda: qarena.import_table(INPUTS / "movement.dat", name),
        lambda: qarena.new(f"{name}/mine"),
        lambda: qarena.catalogue(f"{name}.toml"),
        lambda: qarena.verify(name),
        lambda: qarena.envs.parallel_env(task=f"{name}.py"),
    ):
        with pytest.raises(qarena.InputError, match=cause):
            attempt()


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("[distance, bearing]", ["distance", "bearing"]),
        ("[[100,1e2,?],[runs/my tank,'a,b'],none]", [[100, 100.0, "?"], ["runs/my tank", "a,b"], None]),
        ("[b]x", "[b]x"),
        (" None", None),
    ],
)
def test_a_list_needs_no_quotes_since_the_shell_takes_them_out(typed, value):
    assert parse_value(typed) == value


def test_a_list_in_place_of_separate_arguments_is_explained():
    for verb in (qarena.play, qarena.watch, qarena.report, qarena.verify):
        with pytest.raises(qarena.InputError, match=rf"{verb.__name__}\(\*a_list\)"):
            verb(["Fire", "Walls"])


def test_nothing_is_overwritten(run_main, here):
    run = qarena.train("gridworld", rounds=5, out="run")
    before = (run.folder / "values.npz").read_bytes()
    for arguments in (("train", "gridworld"), ("import", INPUTS / "movement.dat"), ("sweep", "gridworld")):
        assert run_main(*arguments, "--out", "run")[0] == run_main(*arguments, "--out", ".")[0] == 2
    assert run_main("train", "--resume", "run", "--seed", 3)[0] == 2
    assert (run.folder / "values.npz").read_bytes() == before


def test_play_keeps_the_field_of_a_run_but_not_its_short_battles():
    run = qarena.train(rounds=0, field="600x500", settings={"game.battle_rounds": 1, "evaluation_rounds": 0})
    settings = PlayRequest.of([run, "Corners"], {}).settings
    assert (settings.field, settings.battle_rounds) == ("600x500", 35)


def test_a_battle_file_is_played_as_it_says(run_main):
    status, out, warnings = run_main("play", INPUTS / "legacy-keys.battle", "--json")
    same = qarena.play("Corners", "Corners", "Crazy", rounds=10, field="800x800")
    assert (status, warnings.count("\n")) == (0, 2)
    assert f'"steps": {same["steps"]},' in out
    status, _, error = run_main("play", INPUTS / "hand-edited.battle")
    assert (status, "lab.Señal" in error) == (2, True)
    Path("lone.battle").write_text("robocode.battle.selectedRobots=sample.Fire")
    assert "lone.battle: the battle has only sample.Fire" in run_main("play", "lone.battle")[2]


@pytest.mark.parametrize("suffix", [".csv", ".dat"])
def test_an_exported_table_comes_back_and_plays_the_same(run_main, suffix):
    run = qarena.train(rounds=100, settings={"evaluation_rounds": 0})
    assert run_main("export", run.folder, "-o", f"table{suffix}")[0] == 0
    assert run_main("import", f"table{suffix}", "--out", "back")[0] == 0
    assert np.array_equal(qarena.load("back").arrays["values"], run.arrays["values"])
    assert qarena.play("back", "Fire", rounds=20)["steps"] == qarena.play(run, "Fire", rounds=20)["steps"]
    assert qarena.train(resume="back", rounds=5).checkpoint.rounds == 5


def test_a_table_of_unknown_meaning_can_be_stored_but_not_played(run_main):
    assert run_main("import", INPUTS / "lut-flat-header.txt", "--shape", "3,3,4,5", "--out", "bare")[0] == 0
    assert qarena.load("bare").arrays["values"].sum() == pytest.approx(34.66)
    assert "--recipe" in run_main("play", "bare", "Fire")[2]
    assert re.search("5,017.*7,680", run_main("import", INPUTS / "movement-cut.dat", "--out", "cut")[2])
