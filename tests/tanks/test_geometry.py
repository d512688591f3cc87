import gzip
import json
import math
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from tanks.battlefield import TRACES, Battlefield

from qarena.core.geometry import relative_angle
from qarena.games.tanks import trigonometry
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.robot import Robot, scan, set_radar_turn
from qarena.games.tanks.rules import Physics
from qarena.games.tanks.sine_table import ROWS

offsets = st.floats(-5000, 5000).map(lambda offset: round(offset, 9) + 0.0)


@given(offsets, offsets)
def test_a_direction_is_atan2_to_the_last_place(dx, dy):
    assert abs(arctan2(dx, dy) - math.atan2(dx, dy)) <= math.ulp(math.atan2(dx, dy))


@given(st.floats(0, math.tau))
def test_a_unit_vector_is_sine_and_cosine(direction):
    assert math.dist(unit_vector(direction), (math.sin(direction), math.cos(direction))) < 2e-16


@given(st.floats(-100, 100))
def test_a_unit_vector_may_lie_beyond_one_turn(direction):
    assert math.dist(unit_vector(direction), (math.sin(direction), math.cos(direction))) < 1e-14


def test_a_step_along_a_unit_vector_nearly_always_ends_on_the_same_bit_as_by_the_c_library():
    directions = [*np.random.default_rng(0).uniform(0, math.tau, 20_000).tolist(), *(n * math.pi / 2 for n in range(5))]
    same = [
        [20.0 + 8.0 * part for part in unit_vector(d)] == [20.0 + 8.0 * math.sin(d), 20.0 + 8.0 * math.cos(d)]
        for d in directions
    ]
    assert all(same[-5:])
    assert sum(same) > 0.99 * len(same)


def test_directions_are_javas_in_every_bit():
    scans = 0
    for line in gzip.decompress((TRACES / "16_melee10.jsonl.gz").read_bytes()).splitlines()[1:-1]:
        robots = json.loads(line)["robots"]
        for robot in filter(None, robots):
            for event in robot["events"]:
                if event["type"] == "scanned_robot":
                    own, other = robot["state"], robots[event["robot"]]["state"]
                    direction = arctan2(other["x"] - own["x"], other["y"] - own["y"])
                    assert relative_angle(direction - own["heading"]) == event["bearing"]
                    scans += 1
    assert scans > 1000


def test_the_radar_sees_a_box_exactly_when_some_ray_of_its_sweep_reaches_it():
    field, random, seen = Battlefield((0, 0, 0), (0, 0, 0), field="3000x3000"), np.random.default_rng(0), []
    for _ in range(1500):
        distance = random.choice([random.uniform(52, 300), random.uniform(1170, 1230)])
        heading, sweep = random.uniform(0, math.tau), random.choice([0, random.uniform(-0.78, 0.78)])
        direction = heading + random.choice([0, sweep, math.pi]) + random.uniform(-40, 40) / distance
        dx, dy = distance * math.sin(direction), distance * math.cos(direction)
        own, other = field.world.given_starts[:2]
        own.x, own.y, own.heading, other.x, other.y = 1500, 1500, heading, 1500 + dx, 1500 + dy
        field.new_round(0, new_battle=True)
        set_radar_turn(field.robots[0], sweep)
        scan(field.robots[0])
        field.step()

        # Where each of many rays enters and leaves the box's two slabs.
        rays = heading + np.linspace(0, sweep, 4000)
        xs, ys = (dx + np.array([[-18], [18]])) / np.sin(rays), (dy + np.array([[-18], [18]])) / np.cos(rays)
        enters, leaves = np.maximum(xs.min(0), ys.min(0)), np.minimum(xs.max(0), ys.max(0))
        margin = (np.minimum(leaves, 1200) - np.maximum(enters, 0)).max()
        if abs(margin) > 0.3:
            assert field.robots[0].enemy.seen == (margin > 0)
            seen.append(margin > 0)
    assert 300 < sum(seen) < len(seen) - 300


def test_the_table_of_sines_is_right_to_63_bits():
    for point, (sine, sine_rest, cosine, cosine_rest) in enumerate(ROWS):
        angle, terms = Fraction(point * (math.tau / 128)), [Fraction(1)]
        for power in range(1, 80):
            terms.append(terms[-1] * angle / power)
        for first, value, rest in ((1, sine, sine_rest), (0, cosine, cosine_rest)):
            exact = sum(terms[first::4]) - sum(terms[first + 2 :: 4])
            assert abs(Fraction(value) + Fraction(rest) - exact) <= abs(exact) / 2**63


@given(st.floats(-10, 10), st.floats(-1, 1))
def test_our_trigonometry_is_the_c_librarys_but_for_the_last_bits(angle, ratio):
    ours, stored = Robot(), Robot(physics=Physics(c_library_angles=True))
    direction = abs(angle) / 2.0
    for name, *arguments in [
        ("sin", angle),
        ("cos", angle),
        ("tan", direction),
        ("asin", ratio),
        ("atan2", ratio, 0.3),
    ]:
        function, expected = getattr(trigonometry, name), getattr(math, name)(*arguments)
        assert function(stored, *arguments) == expected
        assert math.isclose(function(ours, *arguments), expected, rel_tol=1e-15, abs_tol=1e-15)
