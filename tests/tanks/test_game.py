import math
from collections import Counter

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tanks.battlefield import Battlefield

from qarena.errors import CodeError
from qarena.games.game import DRAW
from qarena.games.tanks import robot as commands
from qarena.games.tanks.classic.game import TankSettings
from qarena.games.tanks.classic.recordings.plain_state import intent_of
from qarena.games.tanks.delivery import add_event
from qarena.games.tanks.events import DEATH, HIT_BY_BULLET, HIT_WALL, MAX_EVENTS
from qarena.games.tanks.game import most_bullets
from qarena.games.tanks.robot import resume, set_ahead, set_fire, set_turn, stop
from qarena.games.tanks.rules import next_velocity

NUMERIC = [
    commands.set_ahead,
    commands.set_turn,
    commands.set_gun_turn,
    commands.set_radar_turn,
    commands.set_fire,
    commands.set_max_velocity,
    commands.set_max_turn_rate,
]


def poses(field):
    return [(tank.x, tank.y, tank.heading) for tank in field.tanks]


@pytest.mark.parametrize("field", ["1000x600", "1000X600", "1000*600", " 1000 x 600 ", [1000, 600], (1000, 600)])
def test_a_field_can_be_written_in_several_ways(field):
    assert TankSettings(field=field).field == "1000x600"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"field": "399x600"}, "from 400 to 5000"),
        ({"field": "800x5001"}, "from 400 to 5000"),
        ({"field": 800}, "WIDTHxHEIGHT"),
        ({"field": "800.5x600"}, "whole pixels"),
        ({"cooling": 0}, "greater than 0"),
        ({"cooling": 0.71}, "0.7"),
        ({"inactivity": -1}, "inactivity"),
        ({"starts": [[1, 2]]}, "starts"),
        ({"starts": [[1, math.inf, 0]]}, "finite"),
    ],
)
def test_what_the_real_game_would_refuse_is_refused(settings, message):
    with pytest.raises(pydantic.ValidationError, match=message):
        TankSettings(**settings)


@given(st.integers(0, 2**62))
def test_ten_tanks_start_apart_and_off_the_walls(seed):
    starts = poses(Battlefield(robots=10, field="400x400", seed=seed))
    assert all(36 <= x < 364 and 36 <= y < 364 and 0 <= heading < math.tau for x, y, heading in starts)
    gaps = [max(abs(a[0] - b[0]), abs(a[1] - b[1])) for index, a in enumerate(starts) for b in starts[:index]]
    assert min(gaps) > 35.999


def test_open_parts_of_a_start_are_drawn_once_per_battle_and_other_tanks_each_round():
    field = Battlefield((100, "?", 90), robots=2)
    first = poses(field)
    field.new_round(1)
    second = poses(field)
    field.new_round(2, new_battle=True)
    assert first[0] == second[0] == (100, first[0][1], math.pi / 2)
    assert first[1] != second[1]
    assert field.tanks[0].x == 100
    assert field.tanks[0].y != first[0][1]


def test_a_start_that_is_taken_is_drawn_anew():
    first, second = poses(Battlefield((100, 100, 0), (110, 110, 0)))
    assert first == (100, 100, 0)
    assert max(abs(second[0] - 100), abs(second[1] - 100)) >= 36


def test_a_tank_drives_exactly_as_far_as_it_is_told():
    velocity, distance, velocities = 0.0, 23.0, []
    while abs(distance) > 1e-9:
        velocity = next_velocity(velocity, distance, 8.0)
        distance -= velocity
        velocities.append(velocity)
    assert velocities == pytest.approx([1, 2, 3, 4, 5, 14 / 3, 8 / 3, 2 / 3])


@pytest.mark.parametrize("command", NUMERIC)
def test_a_command_with_nan_is_ignored(command):
    field = Battlefield((100, 100, 0), (400, 400, 0))
    field.step(31)
    before = intent_of(field.robots[0])
    command(field.robots[0], math.nan)
    assert intent_of(field.robots[0]) == before


@given(st.lists(st.tuples(st.sampled_from(NUMERIC), st.floats(), st.integers(0, 2), st.integers(0, 9)), max_size=40))
def test_no_commands_can_take_a_tank_off_the_field_or_poison_it(orders):
    field = Battlefield(robots=3, field="400x400", cooling=0.7)
    for command, argument, index, turns in orders:
        command(field.robots[index], argument)
        field.step(turns)
    for tank in field.tanks:
        assert 17.999 < tank.x < 382.001
        assert 17.999 < tank.y < 382.001
        assert all(0 <= angle <= math.tau for angle in (tank.heading, tank.gun_heading, tank.radar_heading))
        assert 0 <= tank.energy < 300


def test_writing_to_a_sense_changes_nothing_in_the_game():
    field = Battlefield((100, 100, 0), (400, 400, 0))
    robot = field.robots[0]
    robot.x, robot.energy, robot.gun_heat = 300.0, 500.0, 0.0
    set_fire(robot, 3.0)
    field.step()
    assert (robot.x, robot.energy, field.world.bullet_count) == (100, 100, 0)


def test_resume_goes_on_with_what_the_first_stop_dropped():
    robot = Battlefield(robots=2).robots[0]
    set_ahead(robot, 50.0)
    stop(robot)
    assert robot.distance_remaining == 0
    stop(robot)
    resume(robot)
    assert robot.distance_remaining == 50


def test_a_disabled_robot_cannot_be_made_to_drive():
    robot = Battlefield(robots=2).robots[0]
    set_ahead(robot, 50.0)
    stop(robot)
    robot.energy = 0.0
    resume(robot)
    set_ahead(robot, 10.0)
    set_turn(robot, 1.0)
    assert (robot.distance_remaining, robot.turn_remaining) == (0, 0)


def test_neither_tank_is_favoured_when_the_order_decides_a_ram():
    field, rammers = Battlefield((100, 100, 90), (137.5, 100, 270)), Counter()
    for seed in range(400):
        field.new_round(seed)
        for robot in field.robots:
            set_ahead(robot, 100.0)
        field.step()
        rammers[tuple(tank.rammed for tank in field.tanks)] += 1
    assert set(rammers) == {(True, False), (False, True)}
    assert 160 < rammers[True, False] < 240


def test_a_duel_of_idlers_ends_in_a_draw_by_the_zap():
    field = Battlefield(robots=2)
    field.step(451)
    assert field.robots[0].energy == 100
    field.step_until(lambda: field.status.over)
    assert (field.status.winner, field.world.time) == (DRAW, 452 + 1000)


def test_a_dying_robot_still_hears_what_killed_it_and_the_winner_is_scored():
    field = Battlefield((100, 100, 90), (300, 100, 0))
    hunter, prey = field.robots
    field.step_until(lambda: field.status.over, lambda: set_fire(hunter, 3.0))
    assert [event.kind for event in prey.events[: prey.event_count]] == [HIT_BY_BULLET, DEATH]
    assert (field.status.winner, field.status.out[:2]) == (0, [False, True])
    assert field.status.results[0].score == 100 + 20 + 50 + 10
    assert field.status.results[0].tallies[:4] == [0, 0, 8, 7]


def test_there_is_room_for_the_bullets_of_a_tank_with_endless_energy():
    field, most = Battlefield((20, 20, 45), (4900, 100, 0), field="5000x5000", cooling=0.7), 0
    for _ in range(700):
        field.tanks[0].energy = 100.0
        set_fire(field.robots[0], 1.99)
        field.step()
        most = max(most, field.world.bullet_count)
    assert 240 < most <= most_bullets(5000, 5000)


def test_too_many_events_fail_loudly():
    tank = Battlefield(robots=2).tanks[0]
    with pytest.raises(CodeError, match="more than 63 events"):
        for _ in range(MAX_EVENTS):
            add_event(tank.robot, HIT_WALL)
