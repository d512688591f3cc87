import math

import pytest
from soccer.soccer_scenes import Scene

from qarena.games.soccer.physics.overlaps import find_contacts
from qarena.games.soccer.physics.pitch import BALL
from qarena.games.soccer.robot import CALLS
from qarena.games.soccer.rules import referee
from qarena.games.soccer.rules.restarts import restart

BLUE, YELLOW = 0, 1
FIVE_SECONDS, THREE_SECONDS = 200, 120
TWO_BLUE_AT_HOME = {0: (-0.68, 0.28), 1: (-0.68, -0.28)}
TWO_YELLOW_ATTACKING = {3: (-0.65, 0.17), 4: (-0.65, -0.17)}


def near(x, y):
    return pytest.approx((x, y), abs=0.0031)


def called(scene):
    made = scene.world.referee
    return "goal" if made.scorer >= 0 else CALLS[made.call], made.taker


def goals(scene):
    return [team.goals for team in scene.world.sheet.teams]


def test_a_match_starts_with_both_teams_in_their_kick_off_places():
    scene = Scene()
    assert scene.place_of(BALL) == (0, 0)
    for index, x in enumerate((-0.675, -0.2, -0.4, 0.675, 0.2, 0.4)):
        assert scene.place_of(index) == near(x, 0)


def test_the_first_kick_off_is_drawn_by_lot_and_the_other_team_starts_the_second_half():
    starters = set()
    for seed in range(8):
        scene = Scene(seed=seed, half_seconds=2)
        _, first = called(scene)
        assert scene.put((0.2, 0.2)).until_whistle() == 80
        assert called(scene) == ("kick-off", 1 - first)
        assert scene.place_of(BALL) == (0, 0)
        starters.add(first)
    assert starters == {BLUE, YELLOW}


def test_a_match_lasts_two_halves_of_300_seconds_and_a_draw_gives_a_point_each():
    scene = Scene().run(23_999)
    assert not scene.status.over
    assert scene.run(1).status.over
    assert [scene.status.results[team].score for team in (BLUE, YELLOW)] == [1, 1]


@pytest.mark.parametrize(("side", "scorer"), [(1, BLUE), (-1, YELLOW)])
def test_a_goal_wins_three_points_and_the_side_that_conceded_kicks_off(side, scorer):
    scene = Scene(half_seconds=1).put((0.7 * side, 0, side, 0))
    scene.until_whistle()
    assert called(scene) == ("goal", 1 - scorer)
    assert [robot.scored for robot in scene.robots] == [scorer == BLUE] * 3 + [scorer == YELLOW] * 3
    assert [robot.conceded for robot in scene.robots] == [scorer == YELLOW] * 3 + [scorer == BLUE] * 3
    assert scene.place_of(BALL) == (0, 0)
    scene.run(80 - scene.world.steps)
    assert scene.status.winner == scorer
    assert scene.status.results[scorer].tallies[:2] == [1, 3]
    assert scene.status.results[1 - scorer].tallies[:2] == [0, 0]


def test_the_whole_ball_must_cross_the_line():
    assert called(Scene().put((0.771, 0)).run(1))[0] == "play on"
    assert called(Scene().put((0.772, 0)).run(1))[0] == "goal"


@pytest.mark.parametrize("east", [1, -1])
@pytest.mark.parametrize("north", [1, -1])
def test_a_ball_stuck_for_five_seconds_is_a_free_ball_in_its_quadrant(east, north):
    scene = Scene().put((0.1 * east, 0.1 * north))
    assert scene.until_whistle() == FIVE_SECONDS
    assert called(scene)[0] == "free ball"
    assert scene.place_of(BALL) == (0.375 * east, 0.4 * north)
    home, away = (4, 1) if east > 0 else (1, 4)
    assert scene.place_of(home) == near(0.575 * east, 0.4 * north)
    assert scene.place_of(away) == near(0.175 * east, 0.4 * north)


def test_the_five_seconds_start_when_the_ball_has_slowed_to_a_tenth_of_a_metre_a_second():
    steps_to_slow = (0.24 - 0.1) / 0.14 / 0.025
    assert Scene().put((-0.3, 0, 0.24, 0)).until_whistle() == pytest.approx(steps_to_slow + FIVE_SECONDS, abs=1)


@pytest.mark.parametrize("nearby", [{}, {0: (-0.68, 0.1)}, {3: (-0.68, 0.1)}, {0: (-0.68, 0.1), 3: (-0.68, -0.115)}])
def test_a_ball_stuck_in_a_goal_area_is_a_penalty_against_the_defenders(nearby):
    scene = Scene().put((-0.68, 0), nearby)
    assert scene.until_whistle() == FIVE_SECONDS
    assert called(scene) == ("penalty", YELLOW)
    assert scene.place_of(BALL) == (-0.375, 0)
    assert scene.place_of(4) == near(-0.3, 0)
    assert scene.place_of(0) == near(-0.7125, 0)


@pytest.mark.parametrize(("version", "call"), [(1, "free ball"), (2, "goal kick")])
def test_it_is_a_goal_kick_instead_if_both_teams_are_at_the_ball(version, call):
    scene = Scene(version=version).put((-0.68, 0.01), {0: (-0.68, 0.11), 3: (-0.68, -0.09)})
    assert scene.until_whistle() == FIVE_SECONDS
    assert called(scene) == (call, BLUE)


@pytest.mark.parametrize(("version", "steps"), [(1, 4), (2, FIVE_SECONDS)])
@pytest.mark.parametrize(("first", "then"), [(-0.59, -0.61), (-0.61, -0.59)])
def test_the_five_seconds_start_again_when_the_ball_enters_or_leaves_the_area(version, steps, first, then):
    scene = Scene(version=version).put((first, 0)).run(FIVE_SECONDS - 4)
    assert scene.put((then, 0)).until_whistle() == steps


@pytest.mark.parametrize(("version", "call"), [(1, "penalty"), (2, "play on")])
def test_crowding_that_has_ended_is_not_called_while_the_ball_stays_in_the_area(version, call):
    scene = Scene(version=version).put((-0.68, 0), TWO_BLUE_AT_HOME).run(1)
    assert called(scene.put((-0.68, 0)).run(THREE_SECONDS - 1))[0] == call


def test_crowding_that_has_ended_is_called_when_the_ball_leaves():
    scene = Scene().put((-0.68, 0), TWO_BLUE_AT_HOME).run(1).put((-0.68, 0)).run(THREE_SECONDS)
    assert called(scene.put((-0.5, 0)).run(1)) == ("penalty", YELLOW)


@pytest.mark.parametrize(("version", "call", "score"), [(1, ("goal", BLUE), [0, 1]), (2, ("penalty", YELLOW), [0, 0])])
def test_there_is_no_goal_if_both_teams_have_crowded(version, call, score):
    scene = Scene(version=version).put((-0.68, 0), TWO_BLUE_AT_HOME).run(10)
    scene.put((-0.65, 0, -0.5, 0), TWO_BLUE_AT_HOME | TWO_YELLOW_ATTACKING).until_whistle()
    assert (called(scene), goals(scene)) == (call, score)


def test_two_defenders_in_the_area_with_the_ball_give_away_a_penalty_after_three_seconds():
    scene = Scene().put((-0.68, 0), TWO_BLUE_AT_HOME)
    assert scene.until_whistle() == THREE_SECONDS
    assert called(scene) == ("penalty", YELLOW)


def test_two_attackers_give_away_a_goal_kick_with_the_keeper_facing_the_ball():
    wings = set()
    for seed in range(6):
        scene = Scene(seed=seed).put((-0.68, 0), TWO_YELLOW_ATTACKING)
        assert scene.until_whistle() == THREE_SECONDS
        assert called(scene) == ("goal kick", BLUE)
        keeper, (x, y) = scene.robots[0], scene.place_of(BALL)
        assert (x, abs(y)) == (-0.6, 0.3535)
        assert math.atan2(keeper.sin, keeper.cos) == pytest.approx(math.atan2(y - keeper.y, x - keeper.x), abs=0.08)
        wings.add(y)
    assert len(wings) == 2


def test_crowding_is_no_foul_while_the_ball_is_elsewhere():
    scene = Scene().put((-0.5, 0), TWO_BLUE_AT_HOME)
    assert scene.until_whistle() == FIVE_SECONDS
    assert called(scene)[0] == "free ball"


def test_a_foul_is_called_as_soon_as_the_ball_leaves_the_area():
    scene = Scene().put((-0.65, 0, 0.5, 0), TWO_BLUE_AT_HOME)
    assert scene.until_whistle() == 5
    assert called(scene) == ("penalty", YELLOW)


def test_a_goal_stands_despite_the_defenders_foul():
    scene = Scene().put((-0.65, 0, -0.5, 0), TWO_BLUE_AT_HOME)
    scene.until_whistle()
    assert called(scene) == ("goal", BLUE)
    assert goals(scene) == [0, 1]


def test_a_goal_is_void_after_the_attackers_foul():
    scene = Scene().put((-0.65, 0, -0.5, 0), TWO_YELLOW_ATTACKING)
    scene.until_whistle()
    assert called(scene) == ("goal kick", BLUE)
    assert goals(scene) == [0, 0]


@pytest.mark.parametrize(
    ("first", "call"), [(TWO_BLUE_AT_HOME, ("penalty", YELLOW)), (TWO_YELLOW_ATTACKING, ("goal kick", BLUE))]
)
def test_when_both_teams_foul_the_longer_foul_is_called(first, call):
    scene = Scene().put((-0.68, 0), first).run(10)
    scene.put((-0.68, 0), TWO_BLUE_AT_HOME | TWO_YELLOW_ATTACKING)
    assert scene.until_whistle() == THREE_SECONDS - 10
    assert called(scene) == call


def test_the_keeper_is_the_robot_that_has_spent_longest_in_its_own_area():
    scene = Scene().put((0.1, 0.1), {2: (-0.68, 0), 4: (0.68, 0)})
    scene.until_whistle()
    assert scene.place_of(2) == near(-0.675, 0)
    assert scene.place_of(4) == near(0.675, 0)


@pytest.mark.parametrize("team_size", [3, 5])
@pytest.mark.parametrize("call", range(1, len(CALLS)))
@pytest.mark.parametrize("taker", [BLUE, YELLOW])
def test_no_restart_puts_one_body_on_another(team_size, call, taker):
    scene = Scene(team_size=team_size)
    for _ in range(10):
        referee.whistle(scene.world.referee, call, taker)
        restart(scene.pitch, scene.world.restarts, scene.world.referee, scene.status.rng)
        find_contacts(scene.pitch, 2 * team_size)
        assert scene.pitch.contact_count == 0


@pytest.mark.parametrize(
    ("first", "count", "call"), [(0, 4, None), (0, 5, "penalty"), (5, 3, None), (5, 4, "goal kick")]
)
def test_with_five_a_side_the_big_area_takes_four_defenders_and_three_attackers(first, count, call):
    crowd = {first + number: (-0.8, 0.15 * number - 0.3) for number in range(count)}
    scene = Scene(team_size=5).put((-0.9, 0), crowd)
    assert scene.until_whistle() == (THREE_SECONDS if call else FIVE_SECONDS)
    assert called(scene)[0] == (call or "free ball")
