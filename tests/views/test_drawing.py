"""What a task draws, in our replay and in Robocode's paint view, and replays of the real engine."""

import io
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image
from robocode.real_game import build_robots, needs_robocode

import qarena
from qarena.core.sketch import CIRCLE, LINE, MAX_MARKS, POINT
from qarena.engines.robocode.install import class_path, compile_java, engine_jdk
from qarena.pictures.painter import Painter

ARTIST = """
import math
from qarena import tanks

def steer(robot):
    tanks.draw_line(20, 20, 380, 20, 0xFF0000)
    tanks.draw_circle(robot.x, robot.y, 60.0)
    tanks.draw_line(0, 0, math.inf, 0)
    for number in range(1000 if robot.time == 2 else 1):
        tanks.draw_point(20, 380, colour=0x00FF00)
"""
PAINTER = """package qarena.exported;
public class Check {
    public static void main(String[] files) throws Exception {
        Program program = new Program(Storage.unpack(new java.io.File(files[0])));
        java.awt.image.BufferedImage image = new java.awt.image.BufferedImage(400, 400, 1);
        program.begin_round.run();
        program.take_turn.run();
        System.out.println(program.mind.sketch.used);
        Painting.open(program.mind.sketch);
        program.take_turn.run();
        program.mind.sketch.numbers[16] = 0; // the line without an end
        Painting.show(program.mind.sketch, image.createGraphics());
        System.out.printf("%x %x %x%n", image.getRGB(200, 20), image.getRGB(20, 380), image.getRGB(60, 0));
    }
}"""


@pytest.fixture
def artist(tmp_path):
    (tmp_path / "artist.py").write_text(ARTIST)
    return tmp_path / "artist.py"


def test_marks_show_for_one_turn_on_the_page_and_in_pictures(artist, visit):
    replay = qarena.watch(artist, "TrackFire", field="400x400", cooling=0.7)
    frames = replay.recording.frames
    assert [(mark.kind, mark.colour) for mark in frames[1].marks] == [
        (LINE, "#ff0000"),
        (CIRCLE, "#ffffff"),
        (POINT, "#00ff00"),
    ]
    assert [len(frame.marks) for frame in (*frames[2:4], frames[-1])] == [MAX_MARKS - 1, 3, 0]
    page = visit(replay.html)
    page.wait_for_function("document.querySelector('#clock').textContent")
    shot = Image.open(io.BytesIO(page.locator("canvas").screenshot()))
    for image in (shot, Painter(replay.recording.scene, 400).paint(frames[0])):
        red, green, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
        lines, dots = np.argwhere((red > 110) & (green + blue < 70)), np.argwhere((green > 200) & (red + blue < 70))
        assert len(lines) > 300 and lines[:, 0].mean() == pytest.approx(0.95 * image.height, rel=0.01)
        assert dots[:, 0].mean() == pytest.approx(0.05 * image.height, abs=2)


@needs_robocode
def test_an_exported_robot_draws_only_when_it_is_looked_at(artist, tmp_path):
    with zipfile.ZipFile(qarena.export(artist, tmp_path / "artist.jar")) as jar:
        jar.extractall(folder := tmp_path / "unpacked")
    (folder / "qarena/exported/Check.java").write_text(PAINTER)
    compile_java(folder, folder)
    java = [engine_jdk().java, "-Djava.awt.headless=true", "-cp", class_path(folder), "qarena.exported.Check"]
    done = subprocess.run([*java, next(folder.rglob("program.gz"))], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["0", "ffff0000", "ff00ff00", "ffffffff"]


@needs_robocode
def test_a_round_of_the_real_engine_is_shown_with_each_console(tmp_path, visit):
    talk = 'public void run() { while (getTime() < 3) execute(); out.println("<b>round " + getRoundNum()); }'
    jar = build_robots(tmp_path, {"Talker": talk})["Talker"]
    rules = {"field": "400x400", "cooling": 0.7, "seed": 2, "engine": "robocode", "trust_robots": True}
    replay = qarena.watch(jar, "TrackFire", round=2, **rules)
    recording = replay.recording
    assert recording.outcome == "TrackFire wins"
    assert recording.frames[0].standings == ["energy 100.0"] * 2 and recording.frames[-1].standings[0] == "destroyed"
    assert [line for line in recording.printed if "round" in line.text.lower()] == [
        (3, "Talker.jar", "<b>round 1"),
        (len(recording.frames) - 1, "TrackFire", "SYSTEM: sample.TrackFire wins the round."),
    ]
    page = visit(replay.html)
    page.wait_for_function("document.querySelector('#clock').textContent")
    page.keyboard.press("End")
    assert "<b>round 1" in page.inner_text("#printed")
    note, console = (page.locator(part).bounding_box() for part in ("#real", "#console"))
    assert note["y"] < console["y"]  # or it would read as something that a robot printed
