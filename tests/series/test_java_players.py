"""Users' own Java robots: as sources, class folders and jars, in battle files and in series. Entries for RoboRumble."""

import codecs
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from robocode.real_game import needs_robocode

import qarena
from qarena.engines.java import find_jdk
from qarena.engines.robocode import export, packing
from qarena.engines.robocode.battle_request import players_and_settings
from qarena.engines.robocode.class_file import ClassFile, subclass
from qarena.engines.robocode.playing import RobocodeVenue, play_in_engine
from qarena.lab.engine_pool import keeping_engines_warm

pytestmark = needs_robocode

PUPIL = """// by José
package demo;
import java.io.*;
import robocode.*;
public final class Pupil extends AdvancedRobot {
    public void run() {
        try {
            int power = new FileInputStream(getDataFile("power")).read() - '0';
            try (OutputStream diary = new RobocodeFileOutputStream(getDataFile("diary").getPath(), true)) {
                diary.write('0' + power);
            }
            while (true) { setFire(power); turnGunRight(util.Steps.small()); }
        } catch (IOException error) { throw new RuntimeException(error); }
    }
}
"""
STEPS = "package util; public class Steps { static long big = 1L << 40; public static int small() { return 10; } }"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A project in src/, and two versions of it that differ only in their data: a jar, and a class folder."""
    folder = tmp_path_factory.mktemp("java")
    files = {
        "demo/Pupil.java": PUPIL.replace("\n", "\r\n").encode("cp1252"),
        "demo/Pupil.properties": b"robot.version=1.0\n",
        "demo/Pupil.data/power": b"3",
        "demo/Unfinished.java": b"package demo; class Unfinished {",
        "util/Steps.java": codecs.BOM_UTF8 + STEPS.encode(),
    }
    for name, content in files.items():
        (folder / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / name).write_bytes(content)
    packing.pack(folder / "src/demo/Pupil.java", folder / "armed.jar")
    shutil.unpack_archive(folder / "armed.jar", folder / "bin", "zip")
    (folder / "bin/demo/Pupil.data/power").write_text("0")
    (folder / "bin/demo/Pupil.properties").write_text("robot.version=2.0")
    with keeping_engines_warm():
        yield folder


def test_a_source_is_packed_with_what_it_uses_however_it_was_saved(made):
    names = zipfile.ZipFile(made / "armed.jar").namelist()
    assert sorted(names) == ["demo/Pupil.class", "demo/Pupil.data/power", "demo/Pupil.properties", "util/Steps.class"]


def test_a_folder_stands_for_its_jars_or_else_its_robots(made):
    assert packing.robots_at(made) == [made / "armed.jar"]
    assert packing.robots_at(made / "bin") == packing.robots_at(made / "bin/demo") == [made / "bin/demo/Pupil.class"]
    assert packing.robots_at(made / "src") == [made / "src/demo/Pupil.java"]
    assert packing.robots_at(made / "bin/util") == []


def test_two_versions_meet_each_with_its_own_data_and_keep_what_they_save(made, here):
    for diaries in (["3", "0"], ["33", "00"]):
        result = play_in_engine([made / "armed.jar", made / "bin"], {"rounds": 1}, qarena.Watcher(), True, 0.05, here)
        assert [player["errors"] for player in result["players"]] == [0, 0]
        assert [Path(player["saved"][0]).read_text() for player in result["players"]] == diaries


def test_a_series_finds_its_engine_and_resumes(made, here):
    options = {
        "vs": [made, "real:SittingDuck"],
        "battles": 2,
        "settings": {"game.battle_rounds": 2},
        "trust_robots": True,
    }
    result = qarena.play("TrackFire", jobs=2, **options)
    names = [pairing["players"][1]["name"] for pairing in result["pairings"]]
    assert names == ["armed.jar", "SittingDuck"]
    assert [(each["rounds"], each["players"][1]["errors"]) for each in result["pairings"]] == [(4, 0)] * 2
    assert result["pairings"][1]["players"][0]["wins"] == 4
    again = qarena.play("TrackFire", **options)
    assert (again["battles_kept"], again["pairings"]) == (4, result["pairings"])


def test_mistakes_name_the_users_own_file(made, here):
    Path("Broken.java").write_text("package me;\npublic class Broken extends robocode.Robot { int x = y; }")
    with pytest.raises(qarena.CodeError, match=r"does not compile:\n\.[/\\]Broken\.java:2: error"):
        qarena.play("Broken.java", "Fire", engine="robocode")
    with pytest.raises(qarena.InputError, match=r"Steps\.class: Steps is no robot"):
        qarena.play(made / "bin/util/Steps.class", "Fire", engine="robocode")
    for name in ("a.jar", "b.jar"):
        shutil.copy(made / "armed.jar", name)
    with RobocodeVenue() as venue, pytest.raises(qarena.InputError, match="holds 2 robots, and a player is one"):
        venue.enter(here, venue.game)


def battle_file(path, robots):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"robocode.battle.numRounds=3\nrobocode.battle.selectedRobots={robots}\n")
    return path


def test_a_battle_file_finds_its_robots_among_the_players_given(made, here):
    jar, classes = made / "armed.jar", made / "bin/demo/Pupil.class"
    file = battle_file(here / "a.battle", "demo.Pupil 2.0,sample.Crazy,demo.Pupil 1.0")
    assert players_and_settings(file, [jar, made / "bin"])[0] == [classes, "sample.Crazy", jar]
    with pytest.warns(UserWarning, match=r"names demo\.Pupil 2\.0, but only .*armed\.jar"):
        assert players_and_settings(file, [jar])[0] == [jar, "sample.Crazy", jar]
    with pytest.raises(qarena.InputError, match="not clear whose place Fire should take"):
        players_and_settings(file, [jar, made / "bin", "Fire"])
    result = qarena.play(battle_file(here / "b.battle", "demo.Pupil*,sample.Crazy"), "Walls")
    assert [player["name"] for player in result["players"]] == ["Walls", "Crazy"]


@pytest.mark.parametrize("folder", ["battles", "robots", "game/robots"])
def test_a_battle_file_finds_its_robot_nearby_or_in_the_games_folder(made, here, monkeypatch, folder):
    file = battle_file(here / "battles/own.battle", "demo.Pupil*,demo.Pupil 1.0")
    game = type("Game", (), {"samples": here / "game/robots/sample"})
    monkeypatch.setattr("qarena.engines.robocode.battle_request.find_robocode", game)
    with pytest.raises(qarena.InputError, match=r"does not have demo\.Pupil\*, demo\.Pupil 1\.0"):
        players_and_settings(file)
    shutil.copytree(made / "bin", here / folder, dirs_exist_ok=True)
    shutil.copy(made / "armed.jar", here / folder)
    (here / folder / "0.jar").write_text("no robot")
    assert players_and_settings(file)[0] == [here / folder / "demo/Pupil.class", here / folder / "armed.jar"]


def test_code_size_counts_the_bytes_of_instructions(made):
    # The constructor has 5. `small` is bipush 10, ireturn. The initialiser is ldc2_w, putstatic, return.
    assert packing.code_size(packing.files_in(made / "armed.jar", "Steps.class")) == 5 + 3 + 7


@given(st.integers(0, 110), st.binary(max_size=3), st.integers(0, 120))
def test_a_damaged_class_file_is_read_or_refused(place, junk, length):
    whole = subclass("a/B", "a/C")
    try:
        assert ClassFile.of((whole[:place] + junk + whole[place + len(junk) :])[:length], "B.class").content
    except qarena.InputError as error:
        assert str(error).startswith("B.class: this is not a Java class file")


def test_an_export_for_roborumble_has_its_usual_name_its_colours_and_its_size(here):
    robot = Path(__file__).parents[2] / "examples/wobbler.py"
    with pytest.raises(qarena.InputError, match="Unknown colour 'nvy'"):
        qarena.export(robot, here, colours="nvy")
    jar = qarena.export(robot, here, name="me.Wobbler", version="1.2", colours="navy, FF8800")
    assert jar == here / "me.Wobbler_1.2.jar"
    javap = [find_jdk().javac.resolve().with_name("javap"), "-c", "-cp", jar, "me.Wobbler"]
    code = subprocess.run(javap, capture_output=True, text=True).stdout
    assert code.index(" 128") < code.index("setBodyColor") < code.index(f" {0xFF8800}") < code.index("setGunColor")
    size = int(packing.properties_in(jar)["robot.codesize"])
    assert export.describe(jar) == f"It is me.Wobbler 1.2, a MegaBot with {size:,} bytes of code."
    result = play_in_engine([jar, "SittingDuck"], {"rounds": 1}, qarena.Watcher(), turn_limit=0.05)
    assert (result["players"][0]["wins"], result["players"][0]["errors"]) == (1, 0)
