from pathlib import Path

import pytest

from qarena.engines.robocode.battle_file import MAX_FILE_BYTES, BattleFile, ListedRobot, ListedStart, read_battle
from qarena.errors import InputError

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
DUEL = "robocode.battle.selectedRobots=sample.Fire,sample.Walls\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="latin-1"):
        path = tmp_path / "my.battle"
        path.write_text(text, encoding=encoding)
        return read_battle(path)

    return read_text


def test_a_file_saved_by_the_game():
    robots = (ListedRobot("lab.part2.TableTank", development=True), ListedRobot("sample.Tracker"))
    assert read_battle(INPUTS / "saved-by-game.battle") == BattleFile(robots, rounds=20_000)


def test_the_defaults_are_the_games(read):
    battle = read(DUEL)
    assert (battle.width, battle.height, battle.rounds, battle.cooling) == (800, 600, 10, 0.1)
    assert battle.inactivity == 450


def test_fixed_starts_and_versions():
    assert read_battle(INPUTS / "fixed-starts.battle") == BattleFile(
        robots=(
            ListedRobot("lab.TableTank", "2.1b", development=True),
            ListedRobot("sample.Walls", "1.0"),
            ListedRobot("sample.SpinBot"),
            ListedRobot("sample.Fire"),
        ),
        starts=(ListedStart(120, 80.5, 270), ListedStart(900, 600, None), ListedStart(None, None, None)),
        width=1000,
        height=700,
        rounds=35,
        cooling=0.25,
        inactivity=900,
    )


def test_a_file_edited_by_hand():
    robots = (ListedRobot("lab.Señal", "0.3", development=True), ListedRobot("sample.RamFire"))
    expected = BattleFile(robots, width=600, height=400, rounds=5000, cooling=0.2)
    assert read_battle(INPUTS / "hand-edited.battle") == expected


def test_obsolete_keys_are_ignored_with_a_warning():
    battle = read_battle(INPUTS / "legacy-keys.battle")
    assert [robot.class_name for robot in battle.robots] == ["sample.Corners"] * 2 + ["sample.Crazy"]
    assert (battle.width, battle.height, battle.cooling) == (800, 800, 0.1)
    cooling, border = battle.warnings
    assert "robocode.battle.rules.gunCoolingRate is obsolete" in cooling
    assert "robocode.sentryBorderSize is obsolete" in border


def test_a_misspelt_key_gets_a_warning_with_the_right_one(read):
    battle = read(DUEL + "robocode.battlefield.width=500")
    assert battle.width == 800
    assert battle.warnings[0].endswith("Did you mean robocode.battleField.width?")


def test_a_start_loses_its_sign_as_in_the_game_and_says_so(read):
    battle = read(DUEL + "robocode.battle.initialPositions=(50, 60, -90), (east,70),")
    assert battle.starts == (ListedStart(50, 60, 90), ListedStart(None, 70, None))
    assert [warning.split(" holds ")[1] for warning in battle.warnings] == [
        "'-90', which Robocode takes for 90.",
        "'east', which Robocode takes for ?.",
    ]


def test_a_blank_after_a_whole_number_is_dropped_with_a_warning_that_the_game_would_fail(read):
    battle = read(DUEL + "robocode.battle.numRounds=7 \nrobocode.battle.gunCoolingRate=0.2 ")
    assert (battle.rounds, battle.cooling) == (7, 0.2)
    (warning,) = battle.warnings
    assert warning.startswith("robocode.battle.numRounds ends in a blank")


def test_a_byte_order_mark_does_not_hide_the_first_key(read):
    assert read(DUEL, "utf-8-sig") == read(DUEL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no robots"),
        (DUEL + "robocode.battleField.width=399", "width: The width must be from 400 to 5,000, not 399"),
        (DUEL + "robocode.battle.numRounds=0", "numRounds: The rounds must be from 1"),
        (DUEL + "robocode.battle.numRounds=1,000", "numRounds must be a whole number, not '1,000'"),
        (DUEL + "robocode.battle.gunCoolingRate=0,2", "decimal point, not '0,2'"),
        (DUEL + "robocode.battle.gunCoolingRate=0", "above 0 and at most 0.7"),
        (DUEL + "robocode.battle.gunCoolingRate=NaN", "above 0 and at most 0.7"),
        (DUEL + "note=C:\\users", "four hexadecimal digits"),
        ("\0".join(DUEL), "UTF-16"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "limit of 100,000 bytes", id="too large"),
    ],
)
def test_what_the_game_could_not_play_is_refused(read, text, cause):
    with pytest.raises(InputError, match=r"my\.battle: .*" + cause):
        read(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.battle: No such file"):
        read_battle(tmp_path / "gone.battle")
