import csv
import math

import pytest
from tanks.battlefield import DATA, Battlefield

import qarena
from qarena.core.seat import Seat
from qarena.games.tanks.classic.samples import SAMPLES
from qarena.games.tanks.events import DEATH

PAIRS = list(csv.DictReader((DATA / "sample-matrix.csv").read_text().splitlines()))
ROUNDS = 500


def test_the_matrix_holds_every_pair():
    pairs = {frozenset((pair["robot_a"], pair["robot_b"])) for pair in PAIRS}
    assert pairs == {frozenset((f"sample.{a}", f"sample.{b}")) for a in SAMPLES for b in SAMPLES if a != b}


def deviations(real, ours):
    """For each measure: the gap between the real engine and the simulator, and its standard error."""
    rounds, first = int(real["rounds"]), ours["players"][0]
    wins = (int(real["wins_a"]) + first["wins"]) / (rounds + ours["rounds"])
    return {
        "win share": (
            first["win_share"] - float(real["win_share_a"]),
            math.sqrt(wins * (1 - wins) * (1 / rounds + 1 / ours["rounds"])),
        ),
        "score share": (
            round(first["score_share"], 4) - float(real["score_share_a"]),
            math.hypot(first["score_share_se"] or 0.0, float(real["score_share_se"])),
        ),
        "round length": (
            ours["length_mean"] - float(real["round_length_mean"]),
            math.hypot(ours["length_sd"] / ours["rounds"] ** 0.5, float(real["round_length_sd"]) / rounds**0.5),
        ),
    }


@pytest.mark.parametrize("real", PAIRS, ids=lambda pair: f"{pair['robot_a']}-{pair['robot_b']}".replace("sample.", ""))
def test_a_pair_of_samples_fares_as_in_the_real_engine(real):
    """The matrix was played in Robocode 1.9.3.9."""
    battles = {"game.battle_rounds": int(real["rounds"]) // len(real["seeds"].split()), "game.version": "1.9.3.9"}
    ours = qarena.play(real["robot_a"], real["robot_b"], rounds=ROUNDS, seed=1, settings=battles, jobs=1)
    for measure, (gap, error) in deviations(real, ours).items():
        assert abs(gap) <= 4 * error, measure


def test_corners_tries_the_next_corner_after_a_loss_but_starts_each_battle_afresh():
    field, script = Battlefield((400, 300, 0), (100, 100, 0)), SAMPLES["Corners"]
    robot, memory = field.robots[0], script.memory()

    def first_turn(new_battle):
        field.new_round(0, new_battle)
        script.turn(robot, memory, Seat(new_round=True, new_battle=new_battle))
        turn = round(math.degrees(robot.turn_remaining))
        robot.event_count, robot.events[0].kind = 1, DEATH
        script.turn(robot, memory, Seat(last=True))
        return turn

    assert [first_turn(number % 6 == 0) for number in range(7)] == [0, 90, -180, -90, 0, 90, 0]


def test_ten_samples_finish_a_melee_on_the_smallest_field_with_the_fastest_guns():
    names = [name for name in SAMPLES if name not in ("SittingDuck", "Target")]
    result = qarena.play(*names, rounds=100, seed=1, field="400x400", cooling=0.7, jobs=1)
    assert sum(player["wins"] for player in result["players"]) + result["draws"] == 100
    assert all(player["shots"] >= player["hits"] > 0 for player in result["players"])
