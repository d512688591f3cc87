"""The rules that Robocode has changed since 1.9.3.9."""

import gzip
import math

import pytest
from tanks.battlefield import DATA, Battlefield

import qarena
from qarena.core.seat import Seat
from qarena.games.tanks.classic.recordings.verify import verify_trace
from qarena.games.tanks.classic.samples import SAMPLES
from qarena.games.tanks.events import DEATH, HIT_WALL
from qarena.tanks import set_ahead

CURRENT = sorted((DATA / "traces-1.11.1").iterdir())


def relabelled(path, version, folder):
    text = gzip.decompress(path.read_bytes()).replace(b'"engine":"1.11.1"', f'"engine":"{version}"'.encode())
    (folder / "round.jsonl").write_bytes(text)
    return folder / "round.jsonl"


def test_rounds_of_the_current_release_replay_by_its_rules():
    verdicts = [verify_trace(path) for path in CURRENT]
    assert [(each.version, each.difference) for each in verdicts] == [("1.11.1", None)] * 6


def test_they_do_not_replay_by_the_old_rules(tmp_path):
    assert [verify_trace(relabelled(path, "1.9.3.9", tmp_path)).ok for path in CURRENT] == [False] * 6


def test_an_unknown_newer_version_is_named_and_gets_the_current_rules(tmp_path):
    with pytest.warns(UserWarning, match=r"Robocode 1\.12\.0 is newer than 1\.11\.1.* by the rules of 1\.11\.1"):
        verdict = verify_trace(relabelled(CURRENT[-1], "1.12.0 Beta", tmp_path))
    assert (verdict.ok, verdict.version) == (True, "1.12.0")


def test_a_trace_whose_engine_is_no_version_is_refused(tmp_path):
    with pytest.raises(qarena.InputError, match=r"line 1: .*engine.*a version of Robocode"):
        verify_trace(relabelled(CURRENT[-1], "unknown", tmp_path))


@pytest.mark.parametrize(
    ("version", "cause"),
    [("1.12.0", "is newer than 1.11.1"), ("1.9.3.8", "is older than 1.9.3.9"), (1.10, "in full"), ("new", "in full")],
)
def test_a_version_whose_rules_are_not_known_cannot_be_set(version, cause):
    with pytest.raises(qarena.InputError, match=f"game.version = .*{cause}"):
        qarena.play("Fire", "Walls", settings={"game.version": version})


def test_a_new_run_keeps_the_current_version(tmp_path):
    run = qarena.train("tank-classic", rounds=0, settings={"evaluation_rounds": 0}, out=tmp_path / "run")
    assert qarena.load(run.folder).recipe.game["version"] == "1.11.1"


@pytest.mark.parametrize(("version", "lag"), [("1.9.4.0", 1), ("1.9.4.1", 0)])
def test_where_the_box_of_a_rammer_is(version, lag):
    field = Battlefield((100, 100, 90), (136.5, 100, 0), version=version)
    set_ahead(field.robots[0], 100)
    field.step()
    rammer = field.tanks[0]
    assert (rammer.rammed, rammer.x, rammer.box_x) == (True, 100, 100 + lag)


@pytest.mark.parametrize(("version", "bearing", "x"), [("1.9.4.2", 60, 18), ("1.9.4.3", -30, 18.4 - 0.1 / 3**0.5)])
def test_which_wall_counts_in_a_corner(version, bearing, x):
    """A step of 1 at 210 degrees ends 0.1 past the left wall, and 0.77 past the bottom one."""
    field = Battlefield((18.4, 18.1, 210), (400, 300, 0), version=version)
    set_ahead(field.robots[0], 100)
    field.step()
    robot = field.robots[0]
    assert (robot.events[0].kind, round(math.degrees(robot.events[0].bearing))) == (HIT_WALL, bearing)
    assert (robot.x, robot.y) == pytest.approx((x, 18))


@pytest.mark.parametrize(("version", "moves_on"), [("1.9.4.3", [2, 3, 4]), ("1.9.4.4", [3, 4])])
def test_how_many_of_four_must_outlive_corners_for_it_to_try_another_corner(version, moves_on):
    field, script = Battlefield(robots=5, version=version), SAMPLES["Corners"]

    def corner_after_dying(outlived_by):
        field.new_round(0, new_battle=True)
        robot, memory = field.robots[0], script.memory()
        script.turn(robot, memory, Seat(new_round=True, new_battle=True))
        robot.others, robot.event_count, robot.events[0].kind = outlived_by, 1, DEATH
        script.turn(robot, memory, Seat(last=True))
        return memory.corner

    assert [count for count in range(5) if corner_after_dying(count) == 90] == moves_on
