"""Recording what a robot senses, and running tasks over that. tests/robocode/test_sparring.py records a real battle."""

import io
import json
import zipfile

import numpy as np
import pytest

import qarena
from qarena.errors import InputError
from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.recordings import file
from qarena.lab.recordings.file import Recording, read_recording

SHORT = {"game.battle_rounds": 2}
COUNTER = """
from typing import Annotated
from qarena import Record, tanks

class Settings(Record):
    worth: float = 1.0

class Memory(Record):
    turns: int

class Battle(Record):
    fired: Annotated[list[float], 2]

def steer(robot, settings, memory, battle):
    tanks.set_fire(robot, 0.1)
    memory.turns += 1
    battle.fired[robot.round] += settings.worth * (robot.fired > 0)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("recordings") / "run"
    return qarena.train("tank-classic", rounds=300, settings={"evaluation_rounds": 0}, out=out)


@pytest.fixture(scope="module")
def paths(run):
    return qarena.record(
        run, vs=["Crazy", "RamFire"], rounds=3, seed=5, settings=SHORT, out=run.folder.parent / "tapes"
    )


def test_a_run_senses_and_earns_over_its_recording_what_it_did_in_the_battle(run, paths):
    assert [path.name for path in paths] == [
        f"{name}-000{n}.senses.npz" for n in (1, 2) for name in ("Crazy", "RamFire")
    ]
    match = PlayRequest.of([run, "RamFire"], SHORT | {"seed": 5})
    log = np.concatenate(list(Arena(match.game, match.settings, [match.lineup], match.seed).stints(3)))
    found = qarena.run_over(run, paths[1], paths[3], each_turn=["robot.time", "robot.fired", "robot.hit_wall"])
    assert found.battles["opponent"].tolist() == ["RamFire"] * 2
    rounds = 2 * found.turns["battle"] + found.turns["round"]
    assert (np.bincount(rounds) - 1).tolist() == log["length"].tolist()
    assert np.bincount(rounds[found.decisions["turn"]], found.decisions["reward"]) == pytest.approx(log["reward"])
    wall_hits, _, shots, _ = log["results"]["tallies"][:, 0, :4].T
    assert np.bincount(rounds, found.turns["robot.hit_wall"]).tolist() == wall_hits.tolist()
    assert np.bincount(rounds, found.turns["robot.fired"] > 0).tolist() == shots.tolist()
    assert found.decisions["state"].shape[1] == len(run.space.axes)
    assert np.count_nonzero(found.decisions["action"] == -1) == 3


def test_another_task_runs_over_them_and_its_own_commands_change_nothing(run, paths, tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER)
    found = qarena.run_over(
        tmp_path / "counter.py",
        paths[0].parent,
        each_turn=["memory.turns", "robot.time", "robot.enemy"],
        each_battle=["battle.fired"],
        settings={"task.worth": 2},
        debug=True,
    )
    recorded = qarena.run_over("tank-classic", paths[0].parent, each_turn=["robot.fired", "robot.enemy.x"])
    going_on = np.diff(found.turns["robot.time"], append=0) > 0  # a task does not steer in its last turn
    assert (found.turns["memory.turns"] == found.turns["robot.time"] + going_on).all()
    assert (found.turns["robot.enemy"]["x"] == recorded.turns["robot.enemy.x"]).all()
    assert found.battles["battle.fired"].shape == (4, 2)
    assert found.battles["battle.fired"].sum() == 2 * np.count_nonzero(recorded.turns["robot.fired"][going_on]) > 0
    assert len(found.decisions["turn"]) == 0


HEIRS = """
from typing import Annotated

from qarena import Record


class Parent(Record):
    first: int = 3


class Child(Parent):
    grid: Annotated[list[Annotated[list[float], 3]], 2]


class Battle(Record):
    children: Annotated[list[Child], 2]


def steer(robot, battle):
    battle.children[1].grid[1][2] = 0.5
"""


def test_a_whole_record_comes_with_the_fields_that_it_inherits(paths, tmp_path):
    (tmp_path / "heirs.py").write_text(HEIRS)
    found = qarena.run_over(tmp_path / "heirs.py", paths[0], each_battle=["battle.children"], debug=True)
    children = found.battles["battle.children"]
    assert children["first"].tolist() == [[3, 3]]
    assert children["grid"][0, 1].tolist() == [[0, 0, 0], [0, 0, 0.5]]


def test_recording_again_adds_new_battles_and_they_are_compact(run, tmp_path):
    first, second = (qarena.record(run, vs="Crazy", settings=SHORT, out=tmp_path)[0] for _ in range(2))
    assert (first.name, second.name) == ("Crazy-0001.senses.npz", "Crazy-0002.senses.npz")
    assert read_recording(first).about.turns != read_recording(second).about.turns
    assert first.stat().st_size < 100 * len(read_recording(first).turns)


def test_names_of_fields_are_checked(run, paths):
    for name, cause in [("enemy.x", "begins with robot"), ("robot.enemy.distnce", "Did you mean 'distance'")]:
        with pytest.raises(InputError, match=cause):
            qarena.run_over(run, paths[0], each_turn=[name])


def changed(recording, table, column, value):
    tables = {"turns": recording.turns.copy(), "events": recording.events.copy()}
    tables[table][3, column] = value
    return Recording(recording.about, **tables).packed()


def archive(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def test_a_damaged_or_foreign_file_is_refused_by_name(run, paths, tmp_path, monkeypatch):
    sound, good = paths[0].read_bytes(), read_recording(paths[0])
    about = np.frombuffer(good.about.model_dump_json().encode(), np.uint8)
    newer = np.frombuffer(json.dumps({"format": 2}).encode(), np.uint8)
    for content, cause in [
        (b"", "damaged"),
        (sound[: len(sound) // 2], "damaged"),
        (archive(values=np.zeros(3)), "not a recording"),
        (archive(about=newer), "Upgrade qarena"),
        (archive(about=about, turns=np.array([print], object)), "Pickled objects are never loaded"),
        (archive(about=about, turns=np.zeros((3, 3))), "damaged"),
        (Recording(good.about, good.turns[:-1], good.events).packed(), "should have"),
        (Recording(good.about, good.turns, good.events[:5]).packed(), "end in the middle"),
        (changed(good, "turns", 2, np.nan), "no robot can sense"),
        (changed(good, "turns", 14, 65), "no robot can sense"),
        (changed(good, "events", 1, -1), "below zero"),
    ]:
        (tmp_path / "bad.senses.npz").write_bytes(content)
        with pytest.raises(InputError, match=cause) as refusal:
            qarena.run_over(run, tmp_path)
        assert "bad.senses.npz" in str(refusal.value)
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "bad.senses.npz", "w", zipfile.ZIP_DEFLATED) as large:
        large.writestr("about.npy", bytes(11_000_000))
    with pytest.raises(InputError, match="the limit is 1,000"):
        qarena.run_over(run, tmp_path)
