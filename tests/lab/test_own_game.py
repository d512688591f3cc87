"""A game that is defined wholly in this file, with public names alone."""

import os
import sys
from pathlib import Path

import pydantic
import pytest
from command import qarena as command

import qarena
from qarena import Record, below
from qarena.cli import show
from qarena.games import WINS, Frame, Game, GameSettings, Measure, Piece, Scene, Script, add_game, box, circle


class RaceSettings(GameSettings):
    length: int = pydantic.Field(6, ge=2, description="Cells to the finish.")


class Runner(Record):
    place: int
    jump: bool  # the command
    muddy: bool  # a runner who does not jump over mud slips


class Race(Record):
    first: Runner
    second: Runner
    length: int
    slips: int


def advance(runner, status):
    slipped = runner.muddy != runner.jump
    if not slipped:
        runner.place += 1
    runner.muddy = below(status.rng, 2) == 1
    return slipped


def reset(race, status):
    race.first.place, race.second.place, race.slips = 0, 0, 0


def step(race, status):
    if advance(race.first, status):
        race.slips += 1
    advance(race.second, status)
    status.over = max(race.first.place, race.second.place) == race.length
    status.results[0].tallies[0] = race.slips
    if race.first.place != race.second.place:
        status.winner = 0 if race.first.place > race.second.place else 1


def never_jump(runner, memory, seat):
    runner.jump = False


class RacePicture:
    def __init__(self, race):
        self.race = race
        track = (box(0, 0, race.length + 1, 2, "#224422"),)
        self.scene = Scene(0, 0, race.length + 1, 2, track, ((circle(0, 0, 0.4, "#ffffff"),),), 0.5, 0.2)

    def frame(self):
        places = [self.race.first.place, self.race.second.place]
        return Frame([Piece(0, place + 0.5, lane + 0.5) for lane, place in enumerate(places)], list(map(str, places)))


RACE = Game(
    name="race",
    settings=RaceSettings,
    players=range(2, 3),
    new_world=lambda settings, players: Race(length=settings.length),
    bodies=lambda race: [[race.first], [race.second]],
    reset=reset,
    step=step,
    picture=RacePicture,
    judged_by=(Measure("slips", "Slips", "slips a race", lower_is_better=True), WINS),
    scripts={"Plodder": Script(never_jump, Runner, "It never jumps.", remembers=False)},
    tallies=("slips",),
    evaluation_rounds=100,
)
TASK = """
from qarena import Flag
STATE = {"muddy": Flag, "leading": Flag}
ACTIONS = ["run", "jump"]
def state(runner):
    return runner.muddy, runner.place > 2
def act(runner, action):
    runner.jump = action == 1
def reward(runner):
    return float(runner.place)
"""


@pytest.fixture
def recipe(here, monkeypatch):
    monkeypatch.setattr("qarena.games._added", {})
    Path("runner.py").write_text(TASK)
    Path("race.toml").write_text(
        'rounds = 500\nopponents = ["Plodder"]\ngame.name = "race"\ntask.source = "runner.py"\nlearner.gamma = 0\n'
    )
    return "race.toml"


def test_it_trains_sweeps_reports_and_replays(recipe, capsys):
    add_game(RACE)
    run = qarena.train(recipe)
    trained, control = (run.summary()[side]["players"][0] for side in ("evaluation", "control"))
    assert trained["slips_mean"] == 0 < control["slips_mean_interval"][0]

    sweep = qarena.sweep(recipe, {"learner.alpha": [0.0, 0.1]}, seeds=2)
    assert [(row["learner.alpha"], row["place"]) for row in sweep.ranking()] == [(0.1, 1), (0.0, 2)]
    report = qarena.report(sweep)
    assert {"slips", "evaluation_slips", "policy_muddy_leading"} <= set(report.figures)
    assert "Ranked by slips a race" in report.html

    replay = qarena.watch(run, "plodder", out="race.html")
    assert replay.recording.frames[-1].standings[0] == "6"
    assert replay.save("race.gif").read_bytes().startswith(b"GIF")

    show.trained(run), show.swept(sweep), show.played(qarena.play(run, "Plodder"))
    assert capsys.readouterr().out.count("slips a race") == 5


def test_the_command_finds_it_as_an_entry_point(recipe, here, monkeypatch):
    (installed := here / "race-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: race\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[qarena.games]\nrace = test_own_game:RACE\n")
    folders = [str(here), str(Path(__file__).parent), *sys.path]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(folders))
    done = command("play", "Plodder", "Plodder")
    assert "slips a race" in done.stdout, done.stderr


def test_a_built_in_game_cannot_be_replaced():
    with pytest.raises(qarena.InputError, match="called grid already"):
        add_game(Game(**vars(RACE) | {"name": "grid"}))
