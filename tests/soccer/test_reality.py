"""The camera and the robots as the settings make them, and the predictor that makes up for delay."""

import math

import numpy as np
import pytest
from soccer.soccer_scenes import Scene

import qarena
from qarena import soccer
from qarena.core.seat import Seat
from qarena.games.soccer.physics.pitch import BALL
from qarena.games.soccer.scripts import TEAMS

AWAY = (0.3, -0.4)


def driven(steps, left=1.0, right=1.0, **settings):
    scene = Scene(**settings).put(AWAY, {0: (-0.55, 0)})
    scene.robots[0].left, scene.robots[0].right = left, right
    return scene.run(steps)


@pytest.mark.parametrize("game", ["soccer", "avoid", "vss"])
def test_a_command_takes_effect_after_the_delay_in_every_game(game):
    assert driven(4, game=game, delay=0.1).place_of(0) == (-0.55, 0)
    assert driven(9, game=game, delay=0.1).place_of(0) == pytest.approx(driven(5, game=game).place_of(0))


def test_a_delay_of_part_of_a_step_lies_between_the_whole_ones():
    places = [driven(12, 0.1, 0.1, delay=delay).place_of(0)[0] for delay in (0.05, 0.06, 0.075)]
    assert places[0] > places[1] > places[2]


@pytest.mark.parametrize(
    ("setting", "seen"),
    [("noise", lambda mover: mover.y), ("speed_noise", lambda mover: mover.vx), ("heading_noise", lambda m: m.sin)],
)
def test_the_camera_errs_by_the_standard_error_given_and_moves_nothing(setting, seen):
    scene = Scene(**{setting: 0.003}).put(AWAY, {0: (0, 0)})
    errors = [seen(scene.run(1).robots[0]) for _ in range(190)]
    assert np.std(errors) == pytest.approx(0.003, rel=0.15)
    assert scene.place_of(0) == (0, 0)
    assert scene.robots[1].mates[0].y == scene.robots[0].y  # there is one camera


def test_a_lost_frame_leaves_the_last_one_and_adds_to_the_lag():
    scene, lost = Scene(lost_frames=0.3).put((-0.6, 0, 0.75, 0)).run(5), 0
    for _ in range(50):
        before = scene.robots[0].ball.x, scene.robots[0].lag
        robot = scene.run(1).robots[0]
        lost += robot.lag > 0
        assert (robot.ball.x, robot.lag) in [(scene.ball.x, 0), (before[0], before[1] + 0.025)]
    assert 8 < lost < 22


def test_top_speed_acceleration_and_dead_zone_shape_the_drive():
    assert driven(12, top_speed=0.6).robots[0].vx == pytest.approx(0.6)
    slow = [driven(steps, acceleration=2).robots[0].vx for steps in (6, 10)]
    assert slow[1] - slow[0] == pytest.approx(2 * 0.1)
    assert driven(9, 0.1, 0.1, dead_zone=0.13).place_of(0) == (-0.55, 0)
    assert driven(9, 0.1, 0.1, dead_zone=0.11).robots[0].vx == pytest.approx(0.1198, abs=1e-4)


def test_a_larger_robot_meets_the_wall_sooner_and_spins_more_slowly():
    scene = Scene(robot_size=0.09).put(AWAY, {0: (0, -0.5, -math.pi / 2)})
    scene.robots[0].left = scene.robots[0].right = 0.2
    assert scene.run(40).place_of(0)[1] == pytest.approx(0.045 - 0.65, abs=0.001)
    assert soccer.gaps(scene.robots[0])[0] == 0
    spins = [driven(12, -0.5, 0.5, robot_size=size).robots[0].omega for size in (0.075, 0.09)]
    assert spins[0] / spins[1] == pytest.approx(1.2)


@pytest.mark.parametrize("seconds", [0.01, 0.05])
def test_the_step_length_changes_neither_the_motion_nor_the_referee_s_times(seconds):
    scene = driven(round(0.5 / seconds), 0.5, 0.5, step_seconds=seconds)
    assert scene.place_of(0) == pytest.approx(driven(20, 0.5, 0.5).place_of(0), abs=0.004)
    assert scene.robots[0].clock == pytest.approx(0.5)
    assert Scene(step_seconds=seconds).put(AWAY).until_whistle() * seconds == pytest.approx(5)


def test_a_range_is_drawn_for_each_round_and_the_robots_know_only_its_middle():
    scenes = [Scene(seed=seed, delay=[0.05, 0.15], step_seconds=[0.02, 0.03]) for seed in range(5)]
    assert len({scene.world.reality.delay for scene in scenes}) == 5
    for scene in scenes:
        assert 0.05 <= scene.world.reality.delay <= 0.15
        assert scene.robots[0].lag == 0.1
        assert scene.robots[0].reality.step_seconds == scene.world.reality.step_seconds


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (100, "game.delay = 100: it should lie between 0 and 0.3"),
        (math.nan, "it should lie between"),
        ([0.2, 0.1], "the low end of the range first"),
        ([0.1], r"a number, or a range as \[low, high\]"),
        ("100ms", "give a number"),
    ],
)
def test_an_impossible_value_is_refused(value, message):
    with pytest.raises(qarena.InputError, match=message):
        qarena.play("scripted", "random", settings={"game.delay": value})


def test_the_predictor_tells_where_the_robot_and_the_ball_that_it_pushes_will_be():
    scene, guesses, truths = Scene(delay=0.1).put((-0.35, 0.01), {0: (-0.55, 0)}), [], []
    robot = scene.robots[0]
    for step in range(36):
        seen = (robot.x, robot.y, robot.sin, robot.ball.x)
        soccer.predict(robot)
        soccer.predict(robot)  # a second call changes nothing
        guesses.append((seen, (robot.x, robot.y, robot.sin, robot.ball.x)))
        robot.left, robot.right = (0.7, 0.7) if step < 14 else (0.1, 0.5) if step < 22 else (0.3, -0.3)
        body = scene.run(1).pitch.bodies[0]
        truths.append((body.x, body.y, body.sin, scene.pitch.bodies[BALL].x))
    stale, predicted = abs(np.array(guesses)[1:-3] - np.array(truths)[4:, None]).mean(axis=0)
    assert (predicted < stale / 8).all()


@pytest.mark.parametrize("name", ["scripted", "random", "shoot"])
def test_the_built_in_teams_use_the_predictor(name):
    robot, script = Scene(delay=0.1).put((0, 0, 0.5, 0)).run(1).robots[1], TEAMS[name]
    seen = robot.ball.x
    script.turn(robot, script.memory(), Seat())
    assert robot.ball.x == pytest.approx(seen + 0.05, abs=0.001)
