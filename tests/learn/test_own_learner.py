"""A learner that is defined wholly here gets all that the built-in ones get, with no edit to the package."""

import numpy as np
import pytest

import qarena
from qarena import InputError, Record
from qarena.learn import (
    Buffer,
    ExplorationSettings,
    Learner,
    Mode,
    Options,
    Procedure,
    choose,
    exploration_for,
    register,
)
from qarena.learn.settings import KINDS

TOY = {"learner.values": "toy", "evaluation_rounds": 20}


class ToySettings(ExplorationSettings):
    step: float = 0.5


class Toy(Record):
    values: Buffer[float]
    columns: int
    actions: int
    step: float  # 0 when it is frozen
    last_cell: int
    options: Options


def decide(toy, exploration, seat):
    row = (int(seat.observation[0]) * toy.columns + int(seat.observation[1])) * toy.actions
    toy.options.count = toy.actions
    for action in range(toy.actions):
        toy.options.values[action] = toy.values[row + action]
    seat.action = choose(exploration, toy.options, seat)
    if toy.step > 0.0 and not seat.first:
        target = seat.reward if seat.terminated else seat.reward + 0.9 * toy.options.best
        toy.values[toy.last_cell] += toy.step * (target - toy.values[toy.last_cell])
    toy.last_cell = row + seat.action


class ToyLearner(Learner):
    def __init__(self, space, settings, seed):
        super().__init__(space, settings, seed)
        self.arrays["q"] = np.zeros(space.shape)

    def decision(self, seat, mode):
        _, columns, actions = self.space.shape
        step = self.settings.step if mode is Mode.LEARN else 0.0
        toy = Toy(values=Buffer[float](self.arrays["q"]), columns=columns, actions=actions, step=step)
        return Procedure(decide, (toy, exploration_for(self.settings, mode), seat))


@pytest.fixture(autouse=True)
def registered():
    register("toy", ToyLearner, ToySettings)
    yield
    KINDS.pop("toy", None)


def test_it_learns_what_a_table_does_and_resumes_exactly(here):
    table = qarena.train("gridworld", rounds=300, settings={"learner.alpha": 0.5, "evaluation_rounds": 0})
    run = qarena.train(resume=qarena.train("gridworld", rounds=120, settings=TOY), rounds=180)
    assert run.arrays["q"].max() > 99
    np.testing.assert_array_equal(qarena.load(run.folder).arrays["q"], table.arrays["values"])
    assert run.settings["learner.step"] == 0.5


def test_it_is_swept_reported_and_replayed(here):
    sweep = qarena.sweep("gridworld", {"learner.step": [0.0, 0.5]}, seeds=1, rounds=200, settings=TOY)
    assert [row["learner.step"] for row in sweep.ranking()] == [0.5, 0.0]
    report = qarena.report(sweep, out="report.html")
    assert "reward" in report.figures
    assert "learner.step" in (here / "report.html").read_text("utf-8")
    best = sweep.runs[1]
    assert [option["value"] for option in best.explain([0, 1])["options"]] == best.arrays["q"][0, 1].tolist()
    qarena.watch(best, out="replay.html")
    assert (here / "replay.html").stat().st_size > 0


def test_its_settings_are_checked_and_its_runs_need_it(here):
    with pytest.raises(InputError, match=r"learner\.alpha does nothing while learner\.values is toy"):
        qarena.train("gridworld", settings=TOY | {"learner.alpha": 0.3})
    with pytest.raises(InputError, match=r"Did you mean 'learner\.step'"):
        qarena.train("gridworld", settings=TOY | {"learner.stepp": 0.3})
    run = qarena.train("gridworld", rounds=1, settings=TOY)
    del KINDS["toy"]
    with pytest.raises(InputError, match=r"Unknown learner\.values 'toy'"):
        qarena.load(run.folder)
