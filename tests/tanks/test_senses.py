import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tanks.battlefield import Battlefield, shots_noticed

from qarena.games.tanks.robot import set_ahead, set_fire, set_radar_turn, set_turn
from qarena.games.tanks.skills.common import lock_radar


def test_the_enemy_is_where_the_radar_saw_it_last():
    field = Battlefield((100, 100, 30), (400, 500, 10))
    robot, other = field.robots
    assert not robot.enemy.known
    set_ahead(other, 500.0)
    set_turn(other, -3.0)
    for _ in range(4):
        lock_radar(robot)
        heading = other.heading
        field.step()
    enemy = robot.enemy
    assert (enemy.known, enemy.seen, enemy.time) == (True, True, 4)
    assert (enemy.x, enemy.y) == pytest.approx((other.x, other.y))
    assert enemy.direction == pytest.approx(math.atan2(other.x - 100, other.y - 100))
    assert (enemy.velocity, enemy.turn_rate) == (4, pytest.approx(other.heading - heading))

    last_x = enemy.x
    set_radar_turn(robot, 0.0)
    field.step()
    assert (enemy.known, enemy.seen, enemy.time, enemy.x) == (True, False, 4, last_x)


@given(st.floats(19, 90), st.floats(-20, 20), st.sampled_from([None, 3.0, -50.0, 500.0]))
def test_wall_damage_is_what_the_wall_really_took(x, slant, last_order):
    field = Battlefield((x, 300, 270 + slant), (700, 500, 0))
    robot = field.robots[0]
    set_ahead(robot, 500.0)

    def change_of_mind():
        if last_order is not None and robot.x - robot.velocity < 20 and robot.velocity > 4:
            set_ahead(robot, last_order)

    field.step_until(lambda: robot.hit_wall, change_of_mind)
    assert robot.wall_damage == pytest.approx(100 - robot.energy)
    field.step()
    assert (robot.hit_wall, robot.wall_damage) == (False, 0)


def test_hits_misses_and_the_end_are_digested():
    field = Battlefield((100, 100, 90), (300, 100, 0))
    hunter, prey = field.robots
    field.step(30)
    set_fire(hunter, 2.0)
    set_fire(prey, 0.5)
    field.step()
    assert (hunter.fired, prey.fired) == (2, 0.5)
    field.step_until(lambda: hunter.hit)
    assert (hunter.fired, hunter.hit, hunter.damage_dealt, prey.hit_by, prey.damage_taken) == (0, 2, 10, 2, 10)
    field.step_until(lambda: prey.missed)
    assert (prey.missed, prey.hit_by) == (0.5, 0)
    field.step_until(lambda: field.status.over, lambda: set_fire(hunter, 3.0))
    assert (hunter.won, hunter.died, prey.won, prey.died) == (True, False, False, True)


def test_shots_are_noticed_through_hits_refunds_and_rams():
    field = Battlefield((100, 100, 90), (330, 104, 270))
    watcher, other = field.robots

    def fight():
        set_fire(watcher, 0.7)
        set_fire(other, 0.1 + other.time % 7 / 10)
        set_ahead(other, 100.0 * (other.time > 150))

    fired, noticed = shots_noticed(field, fight, 230)
    assert min(tank.tallies.hits for tank in field.tanks) > 5
    assert field.tanks[0].tallies.collisions > 5
    assert noticed == fired


def test_a_crash_or_the_zap_is_not_taken_for_a_shot():
    field = Battlefield((100, 100, 0), (600, 300, 90), inactivity=20)
    other = field.robots[1]
    set_ahead(other, 500.0)
    fired, noticed = shots_noticed(field, lambda: other.time == 60 and set_fire(other, 1.5), 100)
    assert field.tanks[1].tallies.wall_hits == 1
    assert field.robots[0].energy < 95
    assert noticed == fired == [(61, 1.5)]


def test_in_a_melee_the_enemy_is_the_nearest_that_lives():
    field = Battlefield((400, 300, 0), (700, 300, 0), (400, 400, 0), (200, 300, 0))
    robot = field.robots[0]
    set_radar_turn(robot, math.inf)
    field.step(8)
    assert robot.enemy.distance == 100
    field.step_until(lambda: robot.others == 2, lambda: set_fire(robot, 3.0))
    assert robot.enemy.distance == 200
    assert [enemy.dead for enemy in robot.enemies[1:4]] == [False, True, False]
