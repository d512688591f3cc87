"""The tank body in Tank Royale: commands do what they say, and senses and skills are true."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from royale.arena import Arena
from tanks.battlefield import shots_noticed

from qarena import copy, relative_angle, tanks
from qarena.games.tanks.events import HIT_WALL


def test_a_round_starts_at_time_0_in_our_own_angles():
    field = Arena((100, 200, 30), (400, 500, 270))
    robot, bot = field.robots[0], field.bots[0]
    assert (robot.time, robot.x, robot.y, robot.gun_heat, robot.others) == (0, 100, 200, 2.9, 1)
    assert (robot.heading, bot.direction, bot.turn) == (pytest.approx(math.radians(30)), 60, 1)


def test_the_helpers_speak_tank_royales_degrees():
    assert [tanks.royale_direction(quarter * math.pi / 2) for quarter in range(4)] == [90, 0, 270, 180]
    assert tanks.from_royale_direction(180) == pytest.approx(1.5 * math.pi)
    field = Arena((100, 200, 0), (400, 500, 0))
    tanks.set_turn(field.robots[0], tanks.from_royale_turn(25))
    field.step(3)
    assert field.bots[0].direction == pytest.approx(115)
    assert tanks.royale_turn(relative_angle(field.robots[0].heading)) == pytest.approx(25)


@given(st.floats(-150, 150), st.floats(-150, 150), st.integers(0, 12), st.floats(0.2, 8))
def test_a_robot_comes_to_rest_and_from_rest_drives_exactly_as_far_as_it_is_told(first, second, turns, limit):
    field = Arena((400, 300, 90), (50, 50, 0), inactivity=10**6)
    robot = field.robots[0]
    tanks.set_max_velocity(robot, limit)
    tanks.set_ahead(robot, first)
    field.step(turns)
    start, at_rest = robot.x, robot.velocity == 0
    tanks.set_ahead(robot, second)
    field.step_until(lambda: robot.distance_remaining == 0 and robot.velocity == 0)
    assert robot.x == pytest.approx(start + second, abs=1e-4 if at_rest else 12)


def test_a_speed_limit_of_0_stops_a_robot_at_once_and_other_braking_takes_turns():
    field = Arena((100, 300, 90), (100, 100, 90))
    for robot in field.robots:
        tanks.set_ahead(robot, 500)
    field.step(10)
    tanks.set_max_velocity(field.robots[0], 0)
    tanks.set_ahead(field.robots[1], 0)
    field.step()
    assert [robot.velocity for robot in field.robots] == [0, 6]


@given(st.floats(-3, 3), st.floats(-3, 3), st.floats(-3, 3))
def test_adjusted_parts_each_turn_by_their_own_amount(body, gun, radar):
    field = Arena((400, 300, 0), (50, 50, 0))
    robot = field.robots[0]
    tanks.set_adjust_gun_for_body(robot, True)
    tanks.set_adjust_radar_for_gun(robot, True)
    tanks.set_turn(robot, body)
    tanks.set_gun_turn(robot, gun)
    tanks.set_radar_turn(robot, radar)
    field.step(20)
    headings = [relative_angle(heading) for heading in (robot.heading, robot.gun_heading, robot.radar_heading)]
    assert headings == pytest.approx([body, gun, radar], abs=1e-9)


@given(st.floats(19, 90), st.floats(-20, 20))
def test_wall_damage_and_bearing_are_true(x, slant):
    field = Arena((x, 300, 270 + slant), (700, 500, 0))
    robot = field.robots[0]
    tanks.set_ahead(robot, 500.0)
    field.step_until(lambda: robot.hit_wall)
    assert (robot.wall_damage, robot.distance_remaining) == (pytest.approx(100 - robot.energy), 0)
    assert (robot.events[0].kind, robot.events[0].bearing) == (HIT_WALL, pytest.approx(math.radians(-slant)))


def test_shots_are_noticed_through_hits_refunds_and_rams():
    field = Arena((100, 100, 90), (330, 104, 270))
    watcher, other = field.robots

    def fight():
        tanks.set_fire(watcher, 0.7)
        tanks.set_fire(other, 0.1 + other.time % 7 / 10)
        tanks.set_ahead(other, 100.0 * (other.time > 150))

    fired, noticed = shots_noticed(field, fight, 230)
    assert min(bot.tallies.hits for bot in field.bots) > 3
    assert field.bots[0].tallies.collisions > 5
    assert noticed == fired


@pytest.mark.parametrize("turn", [40, 41, 42, 60])
def test_the_zap_is_no_shot_as_it_starts_or_as_it_ends(turn):
    field = Arena((100, 100, 0), (400, 100, 270), inactivity=41)
    other = field.robots[1]
    fired, noticed = shots_noticed(field, lambda: other.time == turn and tanks.set_fire(other, 1.5), 100)
    assert field.bots[1].tallies.hits == 1
    assert noticed == fired == [(turn + 1, 1.5)]


def test_a_shot_that_would_take_all_energy_is_not_fired():
    field = Arena((100, 100, 0), (400, 100, 270))
    field.step(29)
    field.bots[0].energy = 2.0
    field.step()
    tanks.set_fire(field.robots[0], 3)
    field.step()
    assert (field.robots[0].fired, field.robots[0].energy, field.world.bullet_count) == (0, 2, 0)


def test_the_survivor_wins_though_the_dead_bot_takes_first_place():
    field = Arena((100, 100, 90), (300, 100, 0))
    hunter, prey = field.robots
    field.step_until(lambda: prey.energy < 17, lambda: tanks.set_fire(hunter, 1.0))
    field.bots[0].energy = 0.5
    tanks.set_ahead(hunter, -500)
    field.step_until(lambda: field.status.over)
    assert (hunter.died, hunter.won, hunter.energy, prey.won, field.status.winner) == (True, False, 0, True, 1)
    first_places = field.game.tallies.index("first_places")
    assert [result.tallies[first_places] for result in field.status.results[:2]] == [1, 0]


@pytest.mark.parametrize(("version", "is_told"), [("1.1.0", False), ("1.4.0", True)])
def test_only_later_versions_tell_of_a_death(version, is_told):
    field = Arena((400, 300, 0), (700, 300, 0), (400, 400, 0), version=version)
    robot = field.robots[0]
    field.step_until(lambda: robot.others == 1, lambda: tanks.set_fire(robot, 3.0))
    assert robot.enemies[2].dead == is_told


def test_bots_start_apart_in_cells_and_in_a_new_order_for_each_battle():
    field, orders = Arena(robots=10, field="420x400"), set()
    for seed in range(50):
        field.new_round(seed, new_battle=True)
        cells = {(bot.x // 52, bot.y // 50) for bot in field.bots}
        assert len(cells) == 10
        assert all(18 <= bot.x % 52 <= 34 and 18 <= bot.y % 50 <= 32 for bot in field.bots)
        orders.add(tuple(field.world.order))
    assert len(orders) == 50
    assert all(sorted(order) == [*range(10)] for order in orders)


@given(st.lists(st.floats(0, math.tau), min_size=1, max_size=4))
def test_looking_ahead_is_exact(directions):
    field = Arena((1000, 1000, 10), (50, 50, 0), field="2000x2000")
    robot, motion = field.robots[0], tanks.Motion()
    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    for direction in (each for each in directions for _ in range(9)):
        tanks.drive_towards(robot, direction)
        tanks.advance(robot, motion, math.sin(direction), math.cos(direction), True)
        field.step()
        assert (motion.x, motion.y, motion.velocity) == pytest.approx((robot.x, robot.y, robot.velocity))


@given(st.floats(-9, 9), st.floats(120, 200), st.floats(0.1, 3))
def test_a_wave_says_exactly_which_bullets_hit(aim, distance, power):
    field = Arena((100, 100, 45 + aim), (100 + distance, 100 + distance, 0))
    shooter, target = field.robots
    field.step(29)
    wave = tanks.Wave()
    tanks.launch(wave, 100, 100, shooter.time, power, math.pi / 4, 1)
    copy(wave.physics, shooter.physics)
    tanks.set_fire(shooter, power)
    factor = tanks.factor_of(wave, shooter.gun_heading)
    while not (shooter.hit or tanks.has_passed(wave, target.x, target.y, target.time)):
        field.step()
        low, high = tanks.crossing(wave, target.x, target.y, target.time)
        assert (low <= factor <= high) == (shooter.hit > 0)
    assert (shooter.hit > 0) == (math.sqrt(2) * distance * abs(math.sin(math.radians(aim))) <= 18)


@given(st.integers(0, 3), st.floats(280, 320))
def test_a_shadow_says_for_certain_whether_two_bullets_meet(delay, y):
    field = Arena((100, y, 90), (300, 100, 0))
    theirs, ours = tanks.Wave(), tanks.Wave()
    field.step(29)
    for robot, wave, wait in zip(field.robots, (theirs, ours), (delay, 1), strict=True):
        tanks.launch(wave, robot.x, robot.y, robot.time, 1.0, robot.heading, 1)
        copy(wave.physics, robot.physics)
        tanks.set_fire(robot, 1.0)
        field.step(wait)
    field.step(20)
    assert field.world.bullet_count == 2 - 2 * tanks.shadow(theirs, 1, 0, ours, 10**6)
