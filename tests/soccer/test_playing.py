import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from soccer.soccer_scenes import Scene

import qarena
from qarena import soccer
from qarena.games.soccer import skills
from qarena.games.soccer.physics.pitch import BALL
from qarena.lab.opponents.request import PlayRequest

APART = [[0, 0], [-0.2, 0, 0], [-0.4, 0, 0], [-0.6, 0, 0], [0.2, 0, 0], [0.4, 0, 0], [0.6, 0, 0]]


def performing(scene, index, skill):
    return lambda: soccer.perform(scene.robots[index], skill)


def test_yellow_sees_the_field_turned_round():
    blue, yellow = (Scene().put((0.1, 0.2, 0.3, 0), {4: (0.3, -0.1)}).run(1).robots[index] for index in (0, 4))
    assert (yellow.x, yellow.y, yellow.cos, yellow.number) == (-0.3, 0.1, -1, 1)
    assert (yellow.ball.x, yellow.ball.y, yellow.ball.vx) == (-blue.ball.x, -blue.ball.y, -blue.ball.vx)
    assert [mate.x for mate in yellow.mates] == [-blue.opponents[0].x, -blue.opponents[2].x]


def test_gaps_are_measured_from_each_face_to_walls_and_robots_but_not_the_ball():
    scene = Scene().put((-0.07, -0.6), {0: (0, -0.6), 3: (0.1, -0.55), 1: (0, -0.45, math.pi / 4)}).run(1)
    corner = 0.15 - 0.0375 - 0.075 / math.sqrt(2)
    assert soccer.gaps(scene.robots[0]) == pytest.approx((0.025, soccer.SENSOR_RANGE, corner, 0.0125))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0.45, 0.66), st.floats(-0.55, 0.55), st.floats(-math.pi, math.pi), st.sampled_from([1, -1]))
def test_the_gap_ahead_is_how_far_the_front_edge_can_slide_before_it_is_in_a_wall(x, y, heading, side):
    cos, sin = math.cos(heading), math.sin(heading)
    slid, across = np.linspace(0, 0.15, 601)[:, None], np.linspace(-0.0355, 0.0355, 301)
    xs, ys = abs(side * x + (0.0375 + slid) * cos - across * sin), abs(y + (0.0375 + slid) * sin + across * cos)
    in_wall = ((ys > 0.65) | (xs > 0.85) | (xs + ys > 1.318) | ((xs > 0.75) & (ys > 0.2))).any(axis=1)
    gap = soccer.gaps(soccer.Robot(x=side * x, y=y, cos=cos, sin=sin))[0]
    assert gap == pytest.approx(slid[in_wall.argmax(), 0] if in_wall.any() else 0.15, abs=0.001)


@pytest.mark.parametrize("index", [0, 3])
@pytest.mark.parametrize("ball", [(0, 0), (0.3, -0.25), (-0.3, 0.2)])
def test_shoot_scores_in_the_other_goal_from_either_side_of_the_ball(index, ball):
    scene = Scene().put(ball, {index: (0.1, 0.3, 1)})
    scene.until_whistle(performing(scene, index, skills.SHOOT), limit=400)
    assert scene.robots[index].scored


def test_pass_brings_the_ball_to_the_mate_upfield():
    scene = Scene().put((-0.2, 0.1), {0: (-0.5, 0), 1: (0.3, -0.35)})
    nearest = min(
        math.dist(scene.run(1, performing(scene, 0, skills.PASS)).place_of(BALL), (0.3, -0.35)) for _ in range(80)
    )
    assert nearest < 0.13


@pytest.mark.parametrize("skill", [skills.INTERCEPT, skills.KEEP_GOAL])
@pytest.mark.parametrize("y", [-0.15, 0.12])
def test_intercept_and_keep_goal_stop_a_shot_that_would_have_gone_in(skill, y):
    def conceded(defending):
        scene = Scene().put((0.4, 0, -1.0, y / 1.15), {0: (-0.6, 0.3, 1.5)})
        scene.until_whistle(performing(scene, 0, skill) if defending else lambda: None, limit=100)
        return scene.robots[0].conceded

    assert (conceded(False), conceded(True)) == (True, False)


@pytest.mark.parametrize("opponent", ["random", *soccer.SKILLS])
def test_the_scripted_team_outscores_the_simple_ones(opponent):
    scripted, other = qarena.play("scripted", opponent, rounds=4)["players"]
    assert scripted["goals"] > 1.3 * other["goals"]
    assert scripted["points"] == 3 * scripted["wins"] + scripted["draws"]


def test_five_a_side_has_its_own_field_and_the_same_players():
    robot = Scene(team_size=5).robots[7]
    assert (len(robot.mates), len(robot.opponents), robot.number, robot.field.half_length) == (4, 5, 2, 1.1)
    scripted, other = qarena.play("scripted", "random", rounds=2, settings={"game.team_size": 5})["players"]
    assert scripted["goals"] > 1.3 * other["goals"]


def test_a_run_of_another_soccer_game_joins_a_match_under_the_match_s_settings():
    request = PlayRequest.of(["striker+intercept+keep_goal", "scripted"], {})
    assert (request.game.name, request.settings) == ("soccer", request.game.settings())


def test_players_of_different_games_cannot_meet():
    with pytest.raises(qarena.InputError, match="Fire plays tanks, so it cannot join a game of soccer"):
        qarena.play("scripted", "Fire")


@pytest.mark.parametrize(
    ("row", "place", "message"),
    [
        (0, [0.8, 0.3], r"the ball at \(0.8, 0.3\) lies off the field"),
        (0, [0.25, 0], "yellow 0 overlaps the ball"),
        (1, [-0.33, 0, 0], "blue 0 overlaps blue 1"),
        (2, [0, 0.63, 0], "blue 1 overlaps a wall"),
        (6, [0.7, 0.6, 0], "yellow 2 overlaps a wall"),
        (6, [0.7, 0], r"then \[x, y, heading\] for each of 6 robots"),
    ],
)
def test_an_impossible_placement_is_refused_by_name(row, place, message):
    with pytest.raises(qarena.InputError, match=message):
        qarena.play("scripted", "random", settings={"game.placement": [*APART[:row], place, *APART[row + 1 :]]})


@pytest.mark.parametrize("game", ["soccer", "avoid", "vss"])
def test_a_round_starts_from_the_placement_given(game):
    scene = Scene(game, placement=APART)
    assert [list(scene.place_of(index)) for index in (BALL, *range(6))] == [row[:2] for row in APART]
