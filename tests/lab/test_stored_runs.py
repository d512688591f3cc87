"""Runs as each format stored them. Every later version must open them whole, so they are never made again.

expected.json has what the version that wrote them did with them: its actions, its results, and what it learned in
three more rounds of a new battle.
"""

import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from systems.marks import needs_recorded_bits

import qarena
from qarena.lab.runs.store import FORMAT, shipped_runs
from qarena.lab.runs.upgrade import experience_in
from qarena.lab.runs.values import open_values
from qarena.lab.task.interface import import_as_first

STORED = Path(__file__).parents[1] / "data" / "runs"
EXPECTED = {
    path.parent / name: expected
    for path in sorted(STORED.glob("format-*/expected.json"))
    for name, expected in json.loads(path.read_text()).items()
}
FIRST_HOMES = {
    "kernel.axes": "Angle Choice Range",
    "kernel.records": "Record",
    "kernel.random": "Rng below normal uniform",
    "kernel.geometry": "absolute_angle clamp relative_angle",
    "kernel.primitives": "clear copy fail",
    "games.tanks.robot": "Enemy Robot resume scan set_adjust_gun_for_body set_adjust_radar_for_body set_ahead set_fire "
    "set_adjust_radar_for_gun set_gun_turn set_max_turn_rate set_max_velocity set_radar_turn set_turn stop",
    "games.tanks.prediction": "Motion advance orbit_course set_motion skirt_walls turned",
    "games.tanks.events": "Event Shot",
    "games.tanks.trails": "Sighting Trail Trails keep_trails launch_enemy_wave sighting",
    "games.tanks.waves": "Wave crossing direction_of enemy_bullet factor_at factor_of furthest_factor has_passed "
    "is_on_wave launch own_bullet radius shadow",
    "games.tanks.skills": "along_walls centre_distance circular_aim direction_to drive_towards enemy_closing orbit "
    "enemy_sideways linear_aim lock_radar point_gun room shoot wall_distance",
    "games.tanks.rules": "bullet_damage bullet_refund bullet_speed gun_heat max_turn_rate next_velocity wall_damage",
    "games.soccer.robot": "Mover Robot",
    "games.soccer.senses": "ahead_of bearing distance gap_towards gaps left_of mates_further_back mates_nearer_ball "
    "other_robot",
    "games.soccer.skills": "drive perform push spin_kick take_post",
    "games.soccer.field": "in_own_area",
    "learn.cases.neighbours": "Neighbours find_nearest put remember",
    "learn.cases.tree": "Node Situations situations",
}
"""Format 1 stored a script's imports by the private modules that defined them."""


def having(key):
    return [pytest.param(f, e, id=f.relative_to(STORED).as_posix()[:40]) for f, e in EXPECTED.items() if key in e]


def opened(folder):
    return qarena.load(folder if folder.exists() else folder.name)  # the shipped runs are in the package


def checksums(arrays):
    return {name: zlib.crc32(array.data) for name, array in arrays.items()}


def as_blas_rounded(folder, arrays):
    """Format 1's networks took their sums in the order of one BLAS kernel, so the last bit of a number may differ."""
    arrays, prefix = dict(arrays), folder.relative_to(STORED).as_posix()
    with np.load(STORED / "resumed-with-blas.npz") as recorded:
        for name in arrays:
            if (key := f"{prefix}/{name}") in recorded:
                assert arrays[name] == pytest.approx(recorded[key], abs=3e-7, rel=0)
                arrays[name] = recorded[key]
    return arrays


def test_every_stored_run_has_its_expectations():
    assert {path.parent for path in STORED.glob("**/run.json") if "opponents" not in path.parts} <= EXPECTED.keys()


@pytest.mark.parametrize(("folder", "expected"), having("actions"))
def test_a_stored_run_opens_whole_and_chooses_as_it_did(folder, expected):
    run = opened(folder)
    with np.load(run.folder / "values.npz") as stored:
        learned = {name: stored[name] for name in stored if name not in ("checkpoint", "snapshot")}
    assert checksums(run.arrays) == checksums(learned)
    assert len(run.history()["outcome"]) == run.checkpoint.rounds
    assert [np.asarray(run.act(seen)).tolist() for seen in expected["observations"]] == expected["actions"]


@pytest.mark.parametrize(("folder", "expected"), having("play"))
@needs_recorded_bits
def test_a_stored_run_plays_as_it_did(folder, expected):
    then = expected["play"]
    opponents = [folder / name if "/" in name else name for name in then["opponents"]]
    now = qarena.play(opened(folder), *opponents, rounds=then["rounds"], seed=then["seed"])
    assert (now["steps"], [player["wins"] for player in now["players"]]) == (then["steps"], then["wins"])
    assert [player["score"] for player in now["players"]] == pytest.approx(then["scores"], rel=1e-12)


@pytest.mark.filterwarnings("ignore:.*so these start anew")  # some were stored with no snapshot
@pytest.mark.parametrize(("folder", "expected"), having("resumed"))
@needs_recorded_bits
def test_a_stored_run_trains_on_as_it_would_have(folder, expected, here):
    run = qarena.load(shutil.copytree(opened(folder).folder, here / "run"))
    table, rounds = (run.folder / "rounds.csv").read_bytes(), run.checkpoint.rounds
    qarena.train(resume=run, rounds=3)
    assert (run.checkpoint.rounds, run.checkpoint.steps) == (rounds + 3, expected["resumed"]["steps"])
    assert checksums(as_blas_rounded(folder, run.arrays)) == expected["resumed"]["crc32"]
    assert (run.folder / "rounds.csv").read_bytes().startswith(table)
    assert not list(run.folder.glob("*edited*"))
    assert json.loads((run.folder / "run.json").read_text())["format"] == FORMAT


@pytest.mark.parametrize(("folder", "expected"), having("experience"))
def test_a_stored_replay_memory_and_optimiser_are_found(folder, expected):
    run = opened(folder)
    with open_values(folder) as values:
        found = experience_in(values, run.description["recipe"], run.learner.experience())
    assert {name: found[name].item() for name in expected["experience"]} == expected["experience"]
    assert checksums(found).items() >= expected["experience_crc32"].items()


@pytest.mark.parametrize(("folder", "expected"), having("ranking"))
def test_a_stored_sweep_keeps_its_results(folder, expected):
    keys = [key for key in expected["ranking"][0] if "." in key or key.endswith("win_share")]
    then, now = expected["ranking"], opened(folder).ranking()
    assert {tuple(map(row.get, keys)) for row in now} == {tuple(map(row.get, keys)) for row in then}


@pytest.mark.parametrize("home", FIRST_HOMES)
def test_every_import_that_format_1_could_store_is_upgraded(home):
    names = FIRST_HOMES[home].split()
    module = import_as_first(f"qarena.{home}", names)
    assert all(callable(getattr(module, name)) for name in names)


def test_resuming_a_shipped_robot_trains_a_copy(here):
    shipped = qarena.load("striker")
    with pytest.warns(UserWarning, match="holds no replay_inputs"):
        resumed = qarena.train(resume="striker", rounds=3)
    assert resumed.folder == Path("runs/striker-1")
    assert len(resumed.history()["outcome"]) == shipped.checkpoint.rounds + 3 == 50_003


@pytest.mark.parametrize("name", shipped_runs())
def test_a_shipped_run_has_its_evaluation(name):
    assert qarena.load(name).evaluations[0]["trained"]["players"][0]["name"] == name
