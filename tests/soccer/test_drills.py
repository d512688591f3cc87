"""Drills, a team's own places at a restart, and the figures of a match."""

import csv
import math

import pytest
from soccer.soccer_scenes import Scene

import qarena
from qarena import soccer
from qarena.games import game_named
from qarena.games.game import DRAW, Status
from qarena.games.soccer.game import GAMES
from qarena.games.soccer.physics.pitch import BALL
from qarena.games.soccer.picture import MatchPicture
from qarena.games.soccer.skills import pass_ball

KEEPER = [{"x": -0.68, "y": 0, "heading": math.pi / 2}]


def tallies(scene, team, game="drill"):
    return dict(zip(GAMES[game].tallies, scene.status.results[team].tallies, strict=False))


def shot(y, **settings):
    ball = {"x": 0, "y": 0, "speed": 1.2, "towards": [-0.75, y]}
    scene = Scene("drill", ball=ball, blue=KEEPER, yellow=[], seconds=2.5, **settings)
    while not scene.status.over:
        scene.run(1)
    return scene


def test_a_drill_draws_its_start_from_the_ranges_and_nothing_overlaps():
    ranges = {"x": [-0.1, 0.1], "y": [0.2, 0.3]}
    ball = ranges | {"speed": [0.5, 1], "heading": math.pi / 2}
    scenes = [Scene("drill", seed, ball=ball, blue=[ranges, ranges], yellow=[{}]) for seed in range(20)]
    assert len({scene.place_of(0) for scene in scenes}) == 20
    for scene in scenes:
        for x, y in map(scene.place_of, (0, 1, BALL)):
            assert abs(x) <= 0.1 and 0.2 <= y <= 0.3
        assert math.dist(scene.place_of(0), scene.place_of(1)) > 0.082
        assert 0.5 <= scene.robots[0].ball.vy <= 1
        assert len(scene.robots) == 2
        assert min(scene.robots[0].mates[1].y, scene.robots[0].opponents[1].y) > 2  # those that take no part


def test_a_goal_ends_a_drill():
    scene = shot(0.15)
    assert (scene.status.winner, scene.status.truncated, scene.status.results[0].score) == (DRAW, False, -1)
    assert scene.robots[0].conceded
    assert (tallies(scene, 0)["conceded"], tallies(scene, 0)["saves"], tallies(scene, 1)["shots"]) == (1, 0, 1)


def test_a_shot_that_is_blocked_is_a_save_and_one_that_goes_wide_is_no_shot():
    saved, wide = shot(0), shot(0.3)
    assert (saved.status.winner, saved.status.truncated, saved.world.steps) == (DRAW, True, 100)
    assert (tallies(saved, 1)["shots"], tallies(saved, 0)["saves"]) == (1, 1)
    assert tallies(saved, 0)["possession"] == pytest.approx(2.5 - 0.53, abs=0.03)
    assert (tallies(wide, 1)["shots"], tallies(wide, 0)["saves"], tallies(wide, 0)["possession"]) == (0, 0, 0)


def test_a_foul_is_counted_against_the_team_that_gave_it_away():
    scene = Scene("drill", ball={"x": -0.68, "y": 0.2}, blue=KEEPER).run(200)
    assert (scene.status.over, scene.robots[0].call, scene.robots[0].our_call) == (True, soccer.PENALTY, False)
    assert [tallies(scene, team)["fouls"] for team in (0, 1)] == [1, 0]


@pytest.mark.parametrize(("game", "won", "winner"), [("drill", True, 0), ("drill", False, 1), ("soccer", True, None)])
def test_a_task_ends_the_round_of_a_drill_but_not_a_match(game, won, winner):
    scene = Scene(game, players=2).run(3)
    soccer.end_round(scene.robots[0], won)
    assert (scene.status.winner if scene.run(1).status.over else None) == winner
    assert not scene.status.truncated


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game.blue": [{"x": 0.9}]}, "blue 0 starts off the field"),
        ({"game.yellow": [{}] * 4}, "yellow lists 4 robots, but team_size is 3"),
        ({"game.yellow": []}, "no yellow robots, so it takes no opponent"),
        ({"game.ball": {"speed": [2, 1]}}, r"game.ball.speed = \[2, 1\]: give the low end"),
        ({"game.ball": {"x": -0.4, "y": 0}}, "something always overlapped"),
    ],
)
def test_an_impossible_drill_is_refused(settings, message):
    with pytest.raises(qarena.QarenaError, match=message):
        qarena.play("keep_goal", "shoot", game="drill", settings=settings, rounds=1)


def test_the_robots_hear_the_call_and_know_the_score_and_the_clock():
    scene = Scene(half_seconds=10).put((0.7, 0, 1, 0))
    steps = scene.until_whistle()
    blue, yellow = scene.run(2).robots[0], scene.robots[3]
    assert (blue.call, blue.our_call, yellow.our_call) == (soccer.KICK_OFF, False, True)
    assert (blue.goals_for, blue.goals_against, yellow.goals_against) == (1, 0, 1)
    assert (blue.called_at, blue.clock) == pytest.approx((0.025 * steps, 0.025 * (steps + 2)))
    assert blue.clock + blue.time_left == pytest.approx(20)
    scene.until_whistle()
    assert (blue.call, blue.our_call, yellow.our_call) == (soccer.FREE_BALL, False, False)


def test_a_robot_stands_where_it_asks_to_at_a_restart_and_no_time_passes():
    scene = Scene()
    robot = scene.robots[4]
    soccer.place_at(robot, -0.1, 0.3, 1.0)
    assert scene.run(1).place_of(4) == (0.1, -0.3)
    assert (robot.x, robot.y, robot.sin) == pytest.approx((-0.1, 0.3, math.sin(1.0)))
    assert (robot.clock, robot.restarted, robot.may_place, robot.refusal) == (0, True, False, 0)
    soccer.place_at(robot, -0.3, -0.3, 0)  # too late
    assert scene.run(1).place_of(4) == (0.1, -0.3)


@pytest.mark.parametrize(
    ("place", "why"),
    [
        ((0.8, 0.5), "is off the field"),
        ((math.nan, 0), "is off the field"),
        ((0, 0.63), "overlaps a wall"),
        ((-0.05, 0), "overlaps the ball"),
        ((0.2, 0.07), "is too near another robot"),
    ],
)
def test_a_team_with_an_illegal_place_gets_the_defaults_and_is_told_why(place, why):
    scene = Scene(half_seconds=1)
    picture, defaults = MatchPicture(scene.world), [scene.place_of(index) for index in range(3)]
    soccer.place_at(scene.robots[1], -0.3, 0.3, 0)
    soccer.place_at(scene.robots[2], *place, 0)
    scene.run(1)
    assert [scene.place_of(index) for index in range(3)] == defaults
    assert [soccer.REFUSALS[robot.refusal] for robot in scene.robots[:3]] == ["", "", why]
    assert [each.text for each in picture.frame().moments] == [
        f"Default places for blue: the place of its robot 2 {why}"
    ]
    assert tallies(scene.run(80), 0, "soccer")["refusals"] == 1


def test_a_drill_can_be_a_penalty_with_the_league_s_places():
    scene = Scene("drill", call="penalty", taker="yellow", blue=KEEPER)
    assert (scene.place_of(BALL), scene.place_of(0)) == ((-0.375, 0), (-0.68, 0))
    assert scene.place_of(4) == pytest.approx((-0.3, 0), abs=0.0031)
    assert (scene.robots[0].call, scene.robots[0].our_call, scene.robots[0].may_place) == (soccer.PENALTY, False, False)


def test_both_teams_of_a_drill_have_an_even_score_share_though_their_scores_cancel():
    players = qarena.play("shoot", "pass", game="drill", rounds=20, settings={"game.call": "penalty"})["players"]
    assert players[0]["score"] == -players[1]["score"] != 0
    assert players[0]["score_share"] == 0.5


def test_a_replay_is_saved_as_trajectories(tmp_path):
    ball = {"x": 0, "y": 0.15, "speed": 1.5, "heading": math.pi}
    settings = {"game": {"ball": ball, "blue": [{"x": 0.5, "y": 0.4}], "yellow": [], "step_seconds": [0.03, 0.05]}}
    qarena.watch("keep_goal", game="drill", settings=settings, out=tmp_path / "shot.csv")
    rows = list(csv.DictReader((tmp_path / "shot.csv").read_text().splitlines()))
    assert list(rows[0]) == ["step", "seconds", "blue0_x", "blue0_y", "blue0_heading", "ball_x", "ball_y", "events"]
    assert (rows[0]["blue0_x"], rows[0]["ball_y"]) == ("0.5", "0.15")
    assert float(rows[1]["ball_x"]) == pytest.approx(-1.5 * float(rows[1]["seconds"]), rel=0.01)
    assert [row["events"] for row in rows if row["events"]] == ["Shot by yellow", "Goal for yellow"]


def test_a_pass_goes_to_the_mate_that_takes_part():
    def wheels(*further):
        game = game_named("drill")
        blue = [{"x": -0.5, "y": 0.0, "heading": 0.0}, {"x": 0.0, "y": -0.3}, *further]
        world = game.new_world(game.settings(ball={"x": -0.3, "y": 0.0}, blue=blue, yellow=[]), 1)
        game.reset(world, Status())
        pass_ball(passer := world.robots[0])
        return passer.left, passer.right

    assert wheels() == wheels({"x": -0.6, "y": 0.4})
