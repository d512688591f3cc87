"""Waves and prediction, judged by what the simulator's own tanks and bullets do."""

import math
import random
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena import tanks
from qarena.compiler.kernels import Kernel
from qarena.games import game_named
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.lineup import Seated
from qarena.lab.opponents.lookup import find
from qarena.tanks import Motion, Robot, Trails, Wave

GAME = game_named("tanks")
FIELD = Robot(field_width=800.0, field_height=600.0)


@dataclass
class Puppet:
    """A player that the test steers, between turns."""

    name = "puppet"
    game = GAME

    def sit(self, body, seat):
        return Seated(Kernel(GAME.perceive, interpreted=True).bind(body), Trails())


def turns(opponent, rounds, seed=0):
    """The puppet's robot, its trails and the world's truth, in each turn in which it knows its enemy."""
    arena = Arena(GAME, GAME.settings(), [[Puppet(), find(opponent)]], seed)
    robot, world = arena.stages[0].bodies[0][0], arena.stages[0].state
    while arena.record.rounds < rounds:
        arena.run(rounds, 1)
        if robot.time == 1:
            trails = Trails()
        tanks.lock_radar(robot)
        if robot.enemy.known and arena.record.worlds[0].running:
            tanks.keep_trails(robot, trails)
            yield robot, trails, world


def enemy_bullets(world):
    return {b.number: b for b in map(world.bullets.__getitem__, range(world.bullet_count)) if b.owner == 1}


def wander(robot):
    tanks.orbit(robot, 1.0 if robot.time % 70 < 40 else -1.0, -0.3)


def new_wave(x, y, power, direction=0.0, side=1.0):
    wave = Wave()
    tanks.launch(wave, x, y, 0, power, direction, side)
    return wave


def test_advance_foretells_each_turn_of_driving_and_braking():
    dice, foretold, checked, crashes = random.Random(0), None, 0, 0
    for robot, _, _ in turns("SittingDuck", 1):
        if foretold and not robot.collided:
            motion, crashed = foretold
            assert crashed == robot.hit_wall
            crashes += crashed
            if not crashed:
                checked += 1
                real = (robot.x, robot.y, math.sin(robot.heading), math.cos(robot.heading), robot.velocity)
                assert (motion.x, motion.y, motion.east, motion.north, motion.velocity) == pytest.approx(real, abs=1e-9)
        if not foretold or dice.random() < 0.05:
            direction, driving = dice.uniform(0, math.tau), dice.random() < 0.8
        if robot.energy < 1:
            break
        tanks.drive_towards(robot, direction)
        if not driving:
            tanks.set_ahead(robot, 0.0)
        motion = Motion()
        tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
        foretold = motion, tanks.advance(robot, motion, math.sin(direction), math.cos(direction), driving)
    assert checked > 300 and crashes > 0


@pytest.mark.parametrize("opponent", ["Walls", "Guesser", "Surfer"])
def test_each_enemy_bullet_lies_on_its_wave_and_hits_just_when_it_crosses_the_tank(opponent):
    waves, shots, hits, due = {}, 0, 0, False
    for robot, trails, world in turns(opponent, 3):
        bullets = enemy_bullets(world)
        fresh = [n for n in bullets if n not in waves or waves[n].time > robot.time]
        if not robot.enemy.seen or robot.time < 30:
            waves, due = {}, False
            continue
        assert len(fresh) == (robot.enemy.fired > 0)
        if fresh:
            shots += 1
            waves[fresh[0]] = Wave()
            tanks.launch_enemy_wave(robot, trails, waves[fresh[0]], robot.enemy.fired)
        else:
            assert due == (robot.hit_by > 0)
        hits, due = hits + (robot.hit_by > 0), False
        for number, bullet in bullets.items():
            wave = waves[number]
            assert math.hypot(bullet.x - wave.x, bullet.y - wave.y) == pytest.approx(tanks.radius(wave, robot.time))
            low, high = tanks.crossing(wave, robot.x, robot.y, robot.time)
            x, y = bullet.x + bullet.step_x, bullet.y + bullet.step_y
            in_flight = not bullet.ended and 3 < x < 797 and 3 < y < 597
            due |= in_flight and low <= tanks.factor_of(wave, bullet.heading) <= high
        wander(robot)
    assert shots > 30 and hits > 5


def test_a_shadow_is_the_chance_that_the_bullets_meet():
    dice, met = random.Random(0), {0.0: [], 0.5: [], 1.0: []}
    for seed in range(400):
        aims = (math.pi / 2 + dice.uniform(0.2, 0.4), -math.pi / 2 - dice.uniform(0.2, 0.4))
        starts = [(300, 300, math.degrees(aims[0])), (500, 300, math.degrees(aims[1]) % 360)]
        arena = Arena(GAME, GAME.settings(starts=starts, cooling=0.7), [[Puppet(), Puppet()]], seed)
        (ours,), (theirs,) = arena.stages[0].bodies
        waves, seen = [], False
        arena.run(1, 6)
        for robot in (ours, theirs):
            arena.run(1, dice.randrange(3))
            tanks.set_fire(robot, dice.uniform(0.1, 3.0))
            waves.append(Wave())
            tanks.launch(waves[-1], robot.x, robot.y, robot.time, robot.fire_power, robot.gun_heading, 1.0)
        for _ in range(15):
            arena.run(1, 1)
            for event in ours.events[: ours.event_count]:
                if tanks.is_on_wave(waves[1], tanks.enemy_bullet(event), ours.time):
                    seen = tanks.is_on_wave(waves[0], tanks.own_bullet(event), ours.time)
        met[tanks.shadow(waves[1], waves[1].east, waves[1].north, waves[0], ours.time)].append(seen)
    assert min(map(len, met.values())) > 30
    assert not any(met[0.0]) and all(met[1.0])
    assert sum(met[0.5]) / len(met[0.5]) == pytest.approx(0.5, abs=0.12)


@given(st.floats(0, math.tau), st.floats(60, 700), st.floats(0.1, 3), st.sampled_from([1.0, -1.0]))
def test_a_whole_crossing_of_a_standing_tank_spans_its_corners(direction, distance, power, side):
    wave, x, y = (
        new_wave(0.0, 0.0, power, direction, side),
        distance * math.sin(direction),
        distance * math.cos(direction),
    )
    touching = [time for time in range(80) if not tanks.has_passed(wave, x, y, time)]
    lows, highs = zip(*(tanks.crossing(wave, x, y, time) for time in touching), strict=True)
    corners = [tanks.factor_at(wave, x + dx, y + dy) for dx in (-18, 18) for dy in (-18, 18)]
    assert (min(lows), max(highs)) == pytest.approx((min(corners), max(corners)))


def test_a_fleeing_tank_gets_to_factor_one_unless_it_must_turn_round_or_meets_a_wall():
    def furthest(x, way):
        target = Motion()
        tanks.set_motion(target, x, 450.0, math.pi / 2, 8.0)
        return tanks.furthest_factor(FIELD, new_wave(x, 50.0, 2.0), target, 0, way)

    assert furthest(400.0, 1.0) == pytest.approx(1.0, abs=0.03)
    assert -0.85 < furthest(400.0, -1.0) < -0.6
    assert furthest(680.0, 1.0) < 0.6


@given(st.floats(18, 782), st.floats(18, 582), st.floats(0, math.tau), st.sampled_from([1.0, -1.0]))
def test_a_course_that_skirts_the_walls_ends_inside_the_field(x, y, direction, side):
    east, north = tanks.skirt_walls(FIELD, x, y, math.sin(direction), math.cos(direction), side, 120.0)
    assert math.hypot(east, north) == pytest.approx(1.0)
    assert 18 <= x + 120 * east <= 782 and 18 <= y + 120 * north <= 582
