import functools
import os
import subprocess
import sys
import tempfile
import zipfile

import psutil
import pytest
from robocode.real_game import build_robots, needs_robocode

import qarena
from qarena.engines.engine import EngineError
from qarena.engines.robocode import battle as battles
from qarena.engines.robocode import harness
from qarena.engines.robocode.built import built_jar
from qarena.engines.robocode.entrants import data_folder
from qarena.engines.robocode.install import compile_java, engine_jdk, find_robocode
from qarena.errors import InputError
from qarena.lab.engine_pool import keeping_engines_warm

pytestmark = needs_robocode

play_battle = functools.partial(battles.play_battle, trust=True)  # the jars are the tests' own

AWKWARD = 'it\'s a "café" $HOME'
ROBOTS = {
    "Diarist": """public void run() {
        out.print("señal \\"" + getX() + " " + getY());
        execute();
        out.println(" " + Math.round(getHeading()) + " " + getBattleFieldWidth() + " " + getGunCoolingRate());
        try (OutputStream file = new RobocodeFileOutputStream(getDataFile("rounds").getPath(), true)) {
            file.write('x');
        } catch (IOException error) { throw new UncheckedIOException(error); }
    }""",
    "Thrower": 'public void run() { execute(); throw new IllegalStateException("no table"); }',
    "Sleeper": """public void run() {
        while (getTime() < 3) execute();
        try { Thread.sleep(100); } catch (InterruptedException stopped) {}
    }""",
    "Snoop": 'public void run() { new File("../anything").exists(); }',
    "Unborn": 'public Unborn() { throw new IllegalStateException("table is missing"); }',
    "Frozen": """static {
        try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException stopped) {}
    }""",
}


@pytest.fixture(scope="module")
def jars(tmp_path_factory):
    return build_robots(tmp_path_factory.mktemp("robots") / AWKWARD, ROBOTS)


def engines(process=None):
    return [child for child in (process or psutil.Process()).children() if child.name().startswith("java")]


def ends_soon(process):
    for _ in range(300):  # where nothing adopts orphans, a process that has ended stays a zombie
        if psutil.wait_procs([process], timeout=0.1)[0] or process.status() == psutil.STATUS_ZOMBIE:
            return True
    process.kill()
    return False


def test_a_seed_repeats_a_battle_and_its_rounds_add_up():
    entrants = ["sample.Fire", "sample.Walls", "sample.Fire"]
    seen = []
    battle = play_battle(entrants, 3, seed=1, on_round=seen.append, turn_limit=battles.GENEROUS_TURN_LIMIT)
    assert [robot.name.partition(" ")[0] for robot in battle.robots] == entrants
    assert len({robot.name for robot in battle.robots}) == 3
    assert list(battle.rounds) == seen
    assert battle.turns == sum(played.turns + 150 for played in seen)
    assert [robot.errors for robot in battle.robots] == [0, 0, 0]
    assert battle.robots[1].wins == sum(played.winner == 1 for played in seen)
    assert battle.robots[1].score == pytest.approx(sum(played.scores[1] for played in seen))
    # These figures are Robocode 1.9.3.9's, and a skipped turn would change the battle.
    if find_robocode().version == "1.9.3.9" and not any(robot.skipped_turns for robot in battle.robots):
        assert [(played.winner, played.turns) for played in seen] == [(1, 712), (1, 791), (1, 786)]
        assert seen[0].scores == pytest.approx((70, 304.8, 24))


def test_two_idle_robots_die_together_and_nobody_wins():
    battle = play_battle(["sample.SittingDuck"] * 2, 1, inactivity=1)
    assert (battle.rounds[0].winner, battle.rounds[0].scores) == (-1, (0, 0))
    assert battle.rounds[0].turns < 1010


def test_settings_reach_a_jar_and_its_data_outlives_the_battle(jars, tmp_path, monkeypatch):
    home = tmp_path / AWKWARD
    (home / "temporary").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(home / "temporary"))
    for _ in range(2):
        battle = play_battle(
            [jars["Diarist"], "sample.Fire"],
            rounds=2,
            field=(500, 400),
            cooling=0.25,
            starts=[(120, 80.5, -90), (400, 300, None)],
            home=home,
            keep_console=True,
        )
        diarist = battle.robots[0]
        assert (diarist.name, diarist.messages) == ("lab.Diarist 1.0", [])
        assert 'señal "120.0 80.5 270 500.0 0.25' in diarist.console
    assert (data_folder(home, "lab.Diarist") / "rounds").read_text() == "xxxx"
    assert not list((home / "temporary").iterdir())


def test_errors_and_skipped_turns_are_counted_for_the_robot_that_caused_them(jars):
    entrants = [jars["Thrower"], jars["Thrower"], jars["Sleeper"], jars["Snoop"], "sample.Fire"]
    first, second, sleeper, snoop, fire = play_battle(entrants, 2, field=(400, 400)).robots
    for thrower in (first, second):
        assert (thrower.errors, thrower.messages) == (2, ["java.lang.IllegalStateException: no table"])
    assert sleeper.skipped_turns > 0
    if engine_jdk().has_security_manager:
        assert "Preventing lab.Snoop 1.0 from access" in snoop.messages[0]
    assert (fire.errors, fire.console) == (0, [])


def test_skipped_turns_bring_a_warning(jars):
    with pytest.warns(UserWarning, match="skipped turns"):
        qarena.play(jars["Sleeper"], "TrackFire", rounds=1, field="400x400", engine="robocode", trust_robots=True)


def test_a_robot_that_hangs_is_not_taken_for_a_weak_one(jars):
    frozen, _ = play_battle([jars["Frozen"], "sample.TrackFire"], 1, field=(400, 400), cooling=0.5).robots
    assert frozen.messages == ["It stopped acting after turn 0 of a round."]


def test_a_robot_that_cannot_be_made_is_an_error(jars):
    with pytest.raises(InputError, match=r"(?s)Unborn\.jar: Robocode did not load.*table is missing"):
        play_battle(["sample.Fire", jars["Unborn"]], 1000)
    assert not engines()


def jar_with(path, files):
    with zipfile.ZipFile(path, "w") as jar:
        for name, text in files.items():
            jar.writestr(name, text)
    return path


def test_a_robot_that_the_engine_drops_is_an_error(tmp_path):
    files = {"lab/Junk.properties": "robot.classname=lab.Junk", "lab/Junk.class": "junk"}
    with pytest.raises(InputError, match=r"junk\.jar: Robocode did not load this robot"):
        play_battle(["sample.Fire", jar_with(tmp_path / "junk.jar", files)], 1)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"A.class": ""}, "holds no robot"),
        ({"A.properties": "robot.classname=A", "A.data/../../x": ""}, "outside its folder"),
        ({"A.properties": "robot.classname=A", "A.data\\..\\x": ""}, "outside its folder"),
        ({"A.properties": "robot.classname=A", "/x": ""}, "outside its folder"),
        (
            {"A.properties": "robot.classname=A", "B.properties": "robot.classname=B"},
            r"several robots \(A, B\)",
        ),
        ({"A.properties": "robot.classname=../A"}, "not the name of a Java class"),
        ({"A.properties": "robot.classname=sample.Fire"}, "like one of Robocode's"),
        (
            {"A.properties": "robot.classname=lab.Diarist"},
            "different robots that are both called lab.Diarist",
        ),
    ],
)
def test_a_jar_must_hold_one_robot_with_a_name_of_its_own(jars, tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        play_battle([jars["Diarist"], jar_with(tmp_path / "other.jar", files)], 1)


def test_a_battle_that_cannot_be_played_is_refused(tmp_path):
    (tmp_path / "text.jar").write_text("text")
    for entrant, options, cause in [
        ("sample.Fier", {}, "Did you mean 'sample.Fire'"),
        (tmp_path / "gone.jar", {}, "No such file"),
        (tmp_path / "text.jar", {}, "not a jar"),
        ("sample.Fire", {"field": (800, 6000)}, "height must be from 400 to 5,000"),
        ("sample.Fire", {"cooling": 0.05}, "cooling rate from 0.1"),
        ("sample.Fire", {"starts": [(-5, 50, 0)]}, "cannot start at"),
    ]:
        with pytest.raises(InputError, match=cause):
            play_battle(["sample.Fire", entrant], 1, **options)


def test_a_hung_engine_is_stopped(monkeypatch):
    def freeze_engine(played):
        monkeypatch.setattr(harness, "SILENCE_LIMIT", 0.5)
        for engine in engines():
            engine.suspend()

    with pytest.raises(EngineError, match=r"played no turn for 0\.5 s"):
        play_battle(["sample.Fire", "sample.Walls"], 100_000, on_round=freeze_engine)
    assert not engines()


@pytest.mark.skipif(os.name == "nt", reason="The launcher is a shell script.")
def test_a_hung_engine_is_stopped_behind_a_launcher_too(tmp_path, monkeypatch):
    jdk, frozen = engine_jdk(), []
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/javac").symlink_to(jdk.javac)
    (tmp_path / "bin/java").write_text(f'#!/bin/sh\n"{jdk.java}" "$@"\nexit $?')
    (tmp_path / "bin/java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))

    def freeze_engine(played):
        monkeypatch.setattr(harness, "SILENCE_LIMIT", 0.5)
        if not frozen:
            frozen.extend(child for launcher in engines() for child in launcher.children())
            frozen[0].suspend()

    with pytest.raises(EngineError, match="played no turn"):
        play_battle(["sample.Fire", "sample.Walls"], 100_000, on_round=freeze_engine)
    assert ends_soon(frozen[0])


def test_a_crashed_engine_is_reported():
    def kill_engine(played):
        for engine in engines():
            engine.kill()

    with pytest.raises(EngineError, match="Robocode crashed"):
        play_battle(["sample.Fire", "sample.Walls"], 100_000, on_round=kill_engine)


def test_a_warm_engine_plays_as_a_new_one_and_is_replaced_when_it_dies(jars, tmp_path):
    def play(*entrants):
        limit = battles.GENEROUS_TURN_LIMIT
        return play_battle(entrants, 2, (400, 400), seed=3, turn_limit=limit, keep_console=True, home=next(homes))

    homes = (tmp_path / str(number) for number in range(9))
    rebuilt = build_robots(tmp_path / "new", {"Diarist": 'public void run() { out.println("rebuilt"); }'})["Diarist"]
    with keeping_engines_warm():
        first = play("sample.Fire", "sample.Crazy")
        (engine,) = engines()
        assert "rebuilt" not in play(jars["Diarist"], "sample.Fire").robots[0].console
        assert "rebuilt" in play(rebuilt, "sample.Fire").robots[0].console
        play(jars["Diarist"], "sample.Fire")
        assert (data_folder(tmp_path / "3", "lab.Diarist") / "rounds").read_text() == "xx"
        assert play("sample.Fire", "sample.Crazy").rounds == first.rounds
        assert engines() == [engine]
        engine.kill()
        assert ends_soon(engine)
        assert play("sample.Fire", "sample.Crazy").rounds == first.rounds
    assert not engines()


def test_an_interrupt_ends_the_engine():
    def interrupt(played):
        assert engines()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_battle(["sample.Fire", "sample.Walls"], 100_000, on_round=interrupt)
    assert not engines()


def test_the_engine_ends_when_python_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = (
        "from qarena.engines.robocode.battle import play_battle\n"
        "play_battle(['sample.Fire', 'sample.Walls'], 100_000, on_round=lambda _: print(flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as python:
        python.stdout.readline()
        (engine,) = engines(psutil.Process(python.pid))
        python.kill()
    assert ends_soon(engine)


def test_options_in_the_environment_cannot_switch_security_off(jars, monkeypatch):
    monkeypatch.setenv("_JAVA_OPTIONS", "-DNOSECURITY=true")
    snoop, _ = play_battle([jars["Snoop"], "sample.TrackFire"], 1, field=(400, 400), cooling=0.7).robots
    assert any("Preventing" in message for message in snoop.messages) == engine_jdk().has_security_manager


def test_the_harness_is_built_although_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path / "file" / "cache"))
    assert zipfile.is_zipfile(built_jar("scripted"))


def test_classes_are_for_java_8_and_mistakes_name_their_line(jars, tmp_path):
    with zipfile.ZipFile(jars["Diarist"]) as jar:
        assert jar.read("lab/Diarist.class")[7] == 52
    (tmp_path / "Wrong.java").write_text("class Wrong {\n  int x = ;\n}")
    with pytest.raises(EngineError, match=r"Wrong\.java:2"):
        compile_java(tmp_path, tmp_path / "out")
