import ast
import json
import sys
from pathlib import Path

import pytest

import qarena
from qarena.errors import InputError

STILL = "from qarena import tanks\n\n\ndef steer(robot):\n    tanks.set_turn(robot, 1.0)\n"
SLOW = STILL + "    for step in range(2_000_000 if robot.time == 7 else 0):\n        tanks.set_ahead(robot, step)\n"


@pytest.fixture
def still(here):
    Path("still.py").write_text(STILL)
    return "still.py"


def test_a_bots_folder_is_source_that_needs_only_the_games_library(still):
    qarena.export(still, "bots/Still", to="royale", version="2.1", author='Ada "L"')
    files = {path.name: path.read_bytes().decode() for path in Path("bots/Still").iterdir()}
    assert sorted(files) == ["Still.cmd", "Still.json", "Still.py", "Still.sh", "qarena_program.py", "qarena_values.py"]
    described = json.loads(files["Still.json"])
    assert (described["name"], described["version"], described["authors"]) == ("Still", "2.1", ['Ada "L"'])
    nodes = [node for name, text in files.items() if name.endswith(".py") for node in ast.walk(ast.parse(text))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    own = {"qarena_program", "qarena_values", "robocode_tank_royale"}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == own
    # The Rumble's validator refuses these.
    assert not [
        word for word in ("\r", "socket", "subprocess", "eval(", "exec(") for text in files.values() if word in text
    ]


def test_an_export_replaces_only_an_earlier_export(still):
    qarena.export(still, "Still", to="royale")
    qarena.export(still, "Still", to="royale", version="2")
    Path("Mine").mkdir()
    Path("Mine/Mine.py").write_text("my own bot")
    with pytest.raises(InputError, match="Mine exists, and is not a bot that qarena exported"):
        qarena.export(still, "Mine", to="royale")
    assert Path("Mine/Mine.py").read_text() == "my own bot"


@pytest.mark.parametrize(
    ("folder", "options", "message"),
    [
        ("my bot; rm", {}, "cannot be called 'my bot; rm'"),
        ("random", {}, "would hide a module"),
        ("Still", {"name": "me.Still"}, "takes no --name"),
        ("Still", {"author": "A" * 51}, "from 1 to 50 characters"),
        ("Still", {"learn": True}, "nothing to learn"),
    ],
)
def test_what_the_game_would_not_take_is_refused(folder, options, message, still):
    with pytest.raises(InputError, match=message):
        qarena.export(still, folder, to="royale", **options)
    assert not Path(folder).exists()


def test_only_a_tank_is_exported(here):
    with pytest.raises(InputError, match="Only a tank"):
        qarena.export("striker", "Striker", to="royale")


def test_a_bot_with_one_slow_turn_is_refused_with_its_time(here):
    Path("slow.py").write_text(SLOW)
    with pytest.raises(InputError, match=r"slowest turn took \d{2,} ms here. The game allows 30 ms"):
        qarena.export("slow.py", "Slow", to="royale")
    assert not Path("Slow").exists()
