"""An exported robot plays in the real game as its Python does here."""

import dataclasses
import re
import shutil
import zipfile
from pathlib import Path

import javaproperties
import numpy as np
import pytest
from command import json_of
from command import qarena as command
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena.engines.robocode import trust
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.engines.robocode.entrants import data_folder, robot_in
from qarena.engines.robocode.export import checked_name, hand_written
from qarena.engines.robocode.install import engine_jdk, find_robocode
from qarena.engines.robocode.playing import play_in_engine
from qarena.engines.robocode.saving import SAVED_FILE
from qarena.errors import InputError
from qarena.games.tanks import events
from qarena.games.tanks.classic.versions import nearest_known
from qarena.lab.watcher import Watcher
from qarena.learn.learner import Mode

EXAMPLES = Path(__file__).parents[2] / "examples"
RECIPES = [
    "tank-classic",
    "tank-samples",
    *(EXAMPLES / f"{name}.toml" for name in ("circler", "descendant", "duellist")),
]
ODD_NAME = '2 robots "é" it\'s'
AUTHOR = "Zoë \\ O'Neil\nrobot.version=9"

# It has one action, so nothing is left to chance. Every sense and command bears on where it goes.
CLOCKWORK = '''
"""Text that stays text: */ \\\\u000a "é" """
from qarena import Flag, Record
from qarena import tanks as do
from qarena.tanks import linear_aim, shoot

STATE = {"hit_wall": Flag}
ACTIONS = ["go on"]

class Memory(Record):
    way: float = 1.0

class Battle(Record):
    turns: int

def state(robot):
    return robot.hit_wall

def reward(robot):
    return robot.hit

def steer(robot, memory, battle):
    battle.turns += 1
    for index in range(robot.event_count):
        event = robot.events[index]
        memory.way *= -1 if robot.hit_wall or event.my_fault or robot.hit_by else 1
        felt = event.kind + event.other + event.bearing + event.heading + event.velocity + event.energy / 50
        felt += (event.bullet.x + event.bullet.y + event.other_bullet.x) / 300 + event.bullet.heading
        do.set_turn(robot, robot.turn_remaining / 2 + felt % 1 / 4)
    do.set_adjust_gun_for_body(robot, True)
    do.set_adjust_radar_for_gun(robot, battle.turns % 7 > 0)
    do.set_max_velocity(robot, 5 + battle.turns // 40 % 4)
    do.set_max_turn_rate(robot, robot.cooling_rate + robot.gun_heat / 50)
    if robot.distance_remaining == 0:
        do.set_ahead(robot, memory.way * (robot.field_width - robot.field_height + 100 * robot.others))
    if robot.enemy.seen and 100 < robot.time < 300:
        shoot(robot, linear_aim(robot, 2.0), 2.0, 0.1)
    if robot.radar_turn_remaining < 0.5:
        do.set_radar_turn(robot, 2.0)
    if battle.turns % 5 == 0:
        do.scan(robot)
'''


def trained(recipe, folder, rounds=30, **options):
    settings = {"evaluation_rounds": 0} | options.pop("settings", {})
    return qarena.train(recipe, vs="SpinBot", rounds=rounds, settings=settings, out=folder, **options)


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    return trained("tank-classic", tmp_path_factory.mktemp("runs") / ODD_NAME, rounds=0)


@pytest.fixture(scope="module")
def jar(classic):
    return qarena.export(classic, classic.folder.with_name(f"{ODD_NAME}.jar"))


@pytest.fixture(scope="module")
def learning_jar(classic):
    return qarena.export(
        classic, classic.folder.with_name("learner.jar"), name="me.Learner", learn=True, version="2.1b", author=AUTHOR
    )


def play(entrants, rounds=1, **options):
    return play_battle(
        entrants, rounds, turn_limit=GENEROUS_TURN_LIMIT, keep_console=True, trust=True, **options
    ).robots


def with_data(jar, path, change):
    """A copy of `jar` whose data file has been changed, or left out if `change` gives None."""
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            if (content := change(source.read(name)) if ".data/" in name else source.read(name)) is not None:
                target.writestr(name, content)
    return path


@needs_robocode
def test_a_jar_holds_java_8_classes_with_their_source(jar):
    assert robot_in(jar) == "qarena._2RobotsEItS"
    with zipfile.ZipFile(jar) as archive:
        classes = [name for name in archive.namelist() if name.endswith(".class")]
        assert {archive.read(name)[6:8] for name in classes} == {bytes([0, 52])}
        assert {re.sub(r"(\$.*)?\.class", ".java", name) for name in classes} <= set(archive.namelist())
        assert "static double reward(Robot robot" in archive.read("qarena/exported/TankClassic.java").decode()


@needs_robocode
def test_every_class_is_listed_to_be_prepared_before_the_first_turn(jar):
    with zipfile.ZipFile(jar) as archive:
        classes = {path.stem for path in map(Path, archive.namelist()) if path.match("exported/*.java")}
        listed = re.findall(r"(\w+)\.class,", archive.read("qarena/exported/Classes.java").decode())
    assert {*listed, "Classes"} == classes > {"Shell", "Program"}


@needs_robocode
def test_a_jar_has_the_version_and_the_author_that_were_given(learning_jar):
    properties = javaproperties.loads(zipfile.Path(learning_jar, "me/Learner.properties").read_bytes())
    assert (properties["robot.version"], properties["robot.author.name"]) == ("2.1b", AUTHOR)
    assert properties["robot.include.source"] == "true"


@pytest.mark.parametrize("version", ["", "1 0", "1.", "1.0-beta", "12345678901", "1é", 1.1])
def test_a_version_that_robocode_cannot_take_is_refused(classic, tmp_path, version):
    with pytest.raises(InputError, match=re.escape(f"cannot have the version {version!r}")):
        qarena.export(classic, tmp_path / "a.jar", version=version)


@needs_robocode
def test_only_the_first_part_of_a_package_is_limited(classic, tmp_path):
    name = f"{'a' * 32}.{'b' * 40}.Long"
    robot, _ = play([qarena.export(classic, tmp_path / "a.jar", name=name), "sample.Fire"])
    assert (robot.name, robot.errors) == (f"{name} 1.0", 0)
    with pytest.raises(InputError, match="32 characters for the package's first part"):
        checked_name(f"a{name}")


@needs_robocode
def test_without_a_security_manager_only_the_users_own_exports_play_unasked(jar, tmp_path, monkeypatch):
    monkeypatch.setattr(trust, "engine_jdk", lambda: dataclasses.replace(engine_jdk(), version=25))
    copy, lookalike = shutil.copy(jar, tmp_path / "copy.jar"), with_data(jar, tmp_path / "other.jar", bytes)
    with pytest.raises(InputError, match=r"did not export \S*other\.jar .* Java 25 has no security manager.*--trust"):
        qarena.play(lookalike, "Fire", engine="robocode", rounds=1)
    assert qarena.play(lookalike, "Fire", engine="robocode", rounds=1, trust_robots=True)["rounds"] == 1
    assert qarena.play(copy, "Rammer", engine="robocode", rounds=1)["rounds"] == 1

    monkeypatch.setenv("QARENA_CACHE", str(tmp_path / "another user's cache"))
    with pytest.raises(InputError, match="did not export"):
        qarena.play(copy, "Fire", engine="robocode", rounds=1)


@needs_robocode
def test_the_engine_plays_by_its_own_version_and_says_so_if_another_was_set():
    own = find_robocode().version
    other = "1.11.1" if own == "1.9.3.9" else "1.9.3.9"
    with pytest.warns(UserWarning, match=f"game.version is {other}, but .* {own}"):
        result = qarena.play("Walls", "Fire", engine="robocode", rounds=1, settings={"game.version": other})
    assert result["engine_version"] == own


def test_the_shell_numbers_the_events_as_the_simulator_does():
    in_java = {name: int(number) for name, number in re.findall(r"int (\w+) = (\d+);", hand_written("Shell"))}
    kinds = {name for name in vars(events) if name.isupper()} - {"MAX_EVENTS", "HANDLERS"}
    del in_java["ADDRESS"]  # the length of a message's header
    assert in_java == {name: getattr(events, name) for name in kinds}


@needs_robocode
def test_a_robot_without_chance_gets_the_same_score_in_both_engines(tmp_path):
    (tmp_path / "1 é.py").write_text(CLOCKWORK, encoding="utf-8")
    (tmp_path / "recipe.toml").write_text('[task]\nsource = "1 é.py"', encoding="utf-8")
    run = trained(tmp_path / "recipe.toml", tmp_path / "run", rounds=1)
    settings = {"rounds": 3, "game.battle_rounds": 2, "game.starts": [[101, 130, 20], [610, 420, 200]]}
    settings["game.version"] = nearest_known(find_robocode().version)
    # From these starts no two bullets meet, which would leave the outcome to the order that the engine draws.
    simulated = qarena.play(run, "TrackFire", settings=settings)
    real = play_in_engine([run, "TrackFire"], settings, Watcher(), turn_limit=GENEROUS_TURN_LIMIT)
    assert real["steps"] == simulated["steps"]
    for ours, theirs in zip(simulated["players"], real["players"], strict=True):
        assert (theirs["name"], theirs["wins"], theirs["errors"]) == (ours["name"], ours["wins"], 0)
        assert theirs["score"] == pytest.approx(ours["score"])


@needs_robocode
def test_logged_turns_replay_the_same_here(tmp_path):
    players = [trained(recipe, tmp_path / str(number)).player() for number, recipe in enumerate(RECIPES)]
    logs = log_battle(players, ["sample.RamFire"], rounds=3, seed=1)
    for player, log in zip(players, logs, strict=True):
        comparison = replay(player, log)
        assert comparison.first_difference is None
        assert comparison.turns > 300 and comparison.decisions > 20

    players[0].learner.arrays["values"] *= -1
    changed = replay(players[0], logs[0])
    assert changed.differing_turns > changed.differing_moves


@needs_robocode
def test_a_robot_learns_in_the_real_game_exactly_what_it_would_here(classic, tmp_path):
    player = dataclasses.replace(qarena.load(classic.folder).player(), mode=Mode.LEARN)
    (log,) = log_battle([player], ["sample.SpinBot"], rounds=6, seed=2, home=tmp_path)
    comparison = replay(player, log)
    assert comparison.first_difference is None
    saved = qarena.import_table(data_folder(tmp_path, "qarena.Logging0") / SAVED_FILE, tmp_path / "back")
    np.testing.assert_allclose(saved.arrays["values"], player.learner.arrays["values"], atol=1e-9)
    np.testing.assert_array_equal(saved.arrays["visits"], player.learner.arrays["visits"])
    assert saved.arrays["visits"].sum() == comparison.decisions > 100  # one update for each action, the last ones too


@needs_robocode
def test_learning_goes_on_in_the_next_battle_and_a_damaged_file_stops_it(learning_jar, jar, tmp_path):
    file = data_folder(tmp_path, "me.Learner") / SAVED_FILE
    first, _ = play([learning_jar, "sample.SpinBot"], 3, home=tmp_path)
    earlier = dict(np.load(file))
    second, _ = play([learning_jar, "sample.SpinBot"], 1, home=tmp_path)
    later = dict(np.load(file))
    assert (first.name, first.errors, second.errors) == ("me.Learner 2.1b", 0, 0)
    assert "Learning goes on after 3 rounds." in second.console
    assert (earlier["progress"][1], later["progress"][1]) == (3, 4)
    assert (later["visits"] >= earlier["visits"]).all() and later["visits"].sum() > earlier["visits"].sum()

    cut = file.read_bytes()[:30_000]
    file.write_bytes(cut)
    learner, frozen = play([learning_jar, with_data(jar, tmp_path / "cut.jar", lambda data: data[:-9])], home=tmp_path)
    assert "learned.npz is damaged or cut short" in learner.messages[0]
    assert "program.gz is missing, damaged or cut short" in frozen.messages[0]
    assert file.read_bytes() == cut


@needs_robocode
def test_values_of_another_export_or_none_at_all_stop_a_robot(learning_jar, jar, tmp_path):
    folder = data_folder(tmp_path, "me.Learner")
    folder.mkdir(parents=True)
    np.savez(folder / SAVED_FILE, progress=np.array([1, 5], ">i8"))
    learner, frozen = play([learning_jar, with_data(jar, tmp_path / "bare.jar", lambda data: None)], home=tmp_path)
    assert "learned by another export" in learner.messages[0]
    assert "program.gz is missing" in frozen.messages[0]


@needs_robocode
def test_the_command_plays_jars_and_league_robots_in_the_real_engine(jar):
    result = json_of("play", jar, "fire", "Rammer", "--engine", "robocode", "--rounds", 2)
    assert [player["name"] for player in result["players"]] == [jar.name, "Fire", "Rammer"]
    assert result["rounds"] == 2 and sum(player["score_share"] for player in result["players"]) == pytest.approx(1)
    assert all(player["errors"] == 0 and "skipped_turns" in player for player in result["players"])


@needs_robocode
def test_verify_without_a_file_records_fresh_rounds():
    done = command("verify", "--rounds", 3, "--seed", 1)
    assert done.returncode == 0, done.stderr
    assert re.search(r"3 of 3 match\. Last-bit ties: \d+\.", done.stdout)


@pytest.mark.parametrize(
    "name",
    ["Robot", "my robot.A", 'a.B"', "a.Robé", "a..B", "a.1B", "a.class", "sample.Mine", "robocode.A", f"a.{'B' * 33}"],
)
def test_a_name_that_java_or_robocode_cannot_take_is_refused(name):
    with pytest.raises(InputError, match=re.escape(f"A robot cannot be called {name!r}")):
        checked_name(name)


def test_a_learner_that_might_outgrow_the_quota_is_refused(tmp_path):
    run = trained("tank-classic", tmp_path / "run", rounds=0, settings={"task.bins.distance": 40})
    with pytest.raises(InputError, match=r"15,360 cells, and Robocode lets a robot keep 200,000"):
        qarena.export(run, tmp_path / "big.jar", learn=True)
    assert not (tmp_path / "big.jar").exists()


@needs_robocode
def test_what_cannot_be_a_robot_or_cannot_play_is_refused(classic, tmp_path):
    grid = qarena.train("gridworld", rounds=0, out=tmp_path / "grid")
    for attempt, cause in [
        (lambda: qarena.export(grid, tmp_path / "a.jar"), "Only a tank"),
        (lambda: qarena.export(classic, tmp_path / "a.csv", learn=True), "a table takes no --learn"),
        (lambda: qarena.play(grid, "Fire", engine="robocode"), "Robocode is for tanks"),
        (lambda: qarena.play("a.jar", "Fire"), "--engine robocode"),
        (lambda: qarena.play(tmp_path / "a.jar", "Fire", engine="robocode"), "a.jar: No such file"),
        (lambda: qarena.play("Walls", "Fire", engine="robocod"), "Did you mean 'robocode'"),
    ]:
        with pytest.raises(InputError, match=cause):
            attempt()
