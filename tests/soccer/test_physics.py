import gzip
import json
import math
from pathlib import Path

import pytest
from soccer.soccer_scenes import Scene
from soccer.soccer_soak import soaked

import qarena
from qarena.games.soccer.physics.pitch import MATERIALS, new_pitch
from qarena.games.soccer.recordings.verify import TOLERANCES, verify_trace

TRACES = Path(__file__).parents[1] / "data/soccer"


def test_every_scene_recorded_in_rsim_is_within_its_tolerances():
    verdicts = qarena.verify(TRACES)
    assert [str(verdict) for verdict in verdicts if not verdict.ok] == []
    measured = {(figure.scene, figure.measure) for verdict in verdicts for figure in verdict.figures}
    assert measured == {(scene, measure) for scene, limits in TOLERANCES.items() for measure in limits}


@pytest.mark.parametrize(
    ("scene", "material", "value"),
    [("braking", "grip", 6.0), ("ball_roll", "rolling_drag", 0.16), ("ball_wall", "wall_bounce", 0.4)],
)
def test_a_wrong_material_fails_the_check(scene, material, value):
    pitch = new_pitch()
    setattr(pitch.materials, material, value)
    assert not verify_trace(TRACES / f"{scene}.jsonl.gz", pitch).ok


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ball": []}, "line 2: .* a row for every step"),
        ({"moving": {"ball": False, "robots": [6]}}, "line 2: .*moving.robots.0"),
        ({"scene": "spin"}, "Did you mean 'spins'"),
    ],
)
def test_a_damaged_trace_is_refused_with_the_place_and_the_cause(tmp_path, change, message):
    with gzip.open(TRACES / "spins.jsonl.gz") as file:
        run = json.loads(file.readline())
    (path := tmp_path / "spins.jsonl").write_text(f"{json.dumps(run)}\r\n{json.dumps(run | change)}\r\n")
    with pytest.raises(qarena.InputError, match=message):
        qarena.verify(path)


def test_straight_driving_is_within_three_millimetres_because_the_push_builds_up():
    def errors(pitch):
        return verify_trace(TRACES / "straight.jsonl.gz", pitch).figures[0]

    instant = new_pitch()
    instant.materials = MATERIALS[1]
    assert errors(new_pitch()).ninetieth < 3
    assert errors(instant).median > 6


def test_a_trace_that_is_cut_off_is_refused(tmp_path):
    (path := tmp_path / "arcs.jsonl.gz").write_bytes((TRACES / "arcs.jsonl.gz").read_bytes()[:-500])
    with pytest.raises(qarena.InputError, match="cut off"):
        qarena.verify(path)


def test_under_violent_play_nothing_leaves_the_field_or_passes_through_anything():
    soak = soaked(200_000)
    assert soak.not_finite == 0
    assert min(soak.robot_to_wall, soak.ball_to_wall, soak.robot_to_robot) > 0
    # A ball between two charging robots is dented into them, but gets nowhere near half way through.
    assert soak.ball_to_robot > -0.0375 / 2
    assert 0.03 < soak.longest_move < 0.075


def test_a_command_beyond_the_limit_gives_the_top_speed():
    scene = Scene().put((0, -0.5), {0: (-0.4, 0)})
    scene.robots[0].left = scene.robots[0].right = math.inf
    assert scene.run(10).robots[0].vx == pytest.approx(1.198, abs=0.001)


def test_a_wheel_speed_that_is_no_number_is_reported():
    scene = Scene()
    scene.robots[4].left = math.nan
    with pytest.raises(qarena.CodeError, match="wheel speed must be a number"):
        scene.run(1)


def test_leaning_on_a_wall_is_one_collision_and_the_ball_is_no_obstacle():
    scene = Scene().put((0.1, 0), {0: (0, -0.5, -math.pi / 2), 3: (0, 0)})
    for index in (0, 3):
        scene.robots[index].left = scene.robots[index].right = 0.3
    assert scene.run(40).ball.x > 0.3
    assert scene.robots[0].touching
    assert [team.collisions for team in scene.world.sheet.teams] == [1, 0]
