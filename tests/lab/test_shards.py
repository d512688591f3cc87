"""Worlds that learn in shards: the result depends on the recipe, and never on the cores."""

from contextlib import closing

import numpy as np
import pytest
from lab.stored_bytes import stored

import qarena
from qarena import InputError
from qarena.core.records import Record
from qarena.lab.training.setup import Setup
from qarena.learn import Learner, Procedure
from qarena.learn.shards import Merger

NO_EVALUATION = {"evaluation_rounds": 0}
KINDS = {
    "table": {"worlds": 5, "shards": 3, "opponents": ["self", "Fire"], "learner.trace_decay": 0.7},
    "double": {"worlds": 2, "learner.rule": "double-q", "learner.merge_every": 7},
    "cases": {"learner.cases": {"learn": True, "capacity": 200}},
}

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_has_the_same_bytes_whatever_the_jobs_before_and_after_it_stops(kind):
    settings = KINDS[kind] | NO_EVALUATION
    whole = qarena.train(rounds=40, settings=settings, jobs=1)
    parts = qarena.train(rounds=1, settings=settings, jobs=3)
    for rounds, jobs in ((1, 2), (17, 1), (21, 2)):
        qarena.train(resume=parts, rounds=rounds, jobs=jobs)
    assert whole.recipe.shards > 1
    assert stored(parts) == stored(whole)


@pytest.mark.parametrize("rule", ["q-learning", "double-q"])
def test_shards_find_the_grid_worlds_true_values(rule):
    run = qarena.train("gridworld", settings={"worlds": 4, "learner.rule": rule} | NO_EVALUATION)
    np.testing.assert_allclose(run.arrays["values"].max(axis=-1), [[90, 100, 0], [81, 90, 100]], atol=1e-3)
    assert run.arrays["visits"].sum() == run.checkpoint.steps


def test_a_situation_that_several_shards_meet_at_once_becomes_one_case():
    cases = {"learner.values": "cases", "learner.cases.match": "exact"}
    run = qarena.train("gridworld", rounds=100, settings=cases | NO_EVALUATION)
    assert (run.recipe.worlds, run.recipe.shards, len(run.cases())) == (16, 16, 5)


def test_one_world_and_a_run_from_before_shards_learn_one_step_after_another():
    assert Setup.of("tank-classic", {}).recipe.shards == 1
    assert qarena.load("striker").recipe.shards == 1 < qarena.load("striker").recipe.worlds


def test_shards_that_cannot_work_are_refused():
    with pytest.raises(InputError, match="each shard needs a world"):
        qarena.train("gridworld", settings={"worlds": 2, "shards": 3})


class Batch(Record):
    asked: int
    answered: int
    largest: int


def ask(batch, seat):
    batch.asked += 1
    seat.waiting = True


def prepare(batch):
    batch.largest = max(batch.largest, batch.asked - batch.answered)


def decide(batch, seat):
    batch.answered += 1
    seat.action = 2


class Steady(Learner):
    def decision(self, seat, mode):
        return Procedure(decide, (Batch(), seat))


class Batching(Merger):
    passes, ticks = 5, 100

    def __init__(self):
        self.batches = [Batch(), Batch()]

    def decision(self, shard, seat):
        return Procedure(decide, (self.batches[shard], seat))

    def question(self, shard, seat):
        return Procedure(ask, (self.batches[shard], seat))

    def between_passes(self, shard):
        return Procedure(prepare, (self.batches[shard],))

    def merge(self, crew):
        return Procedure(prepare, (Batch(),))


def test_seats_that_wait_for_a_batch_play_as_those_that_decide_at_once():
    def first_rounds(shards, merger):
        setup = Setup.of("tank-classic", {"worlds": 6, "shards": shards})
        learner = Steady(setup.task.space, setup.recipe.learner, 0)
        learner.merger = lambda shards, worlds: merger
        with closing(setup.arena("steady", learner, 2, 30)) as arena:
            log = np.concatenate(list(arena.stints(30)))
        return set(zip(log["length"].tolist(), log["reward"].tolist(), strict=True))

    merger = Batching()
    assert len(first_rounds(2, merger) & first_rounds(1, None)) > 25  # the last few differ in which world ends first
    assert [(batch.largest, batch.asked - batch.answered) for batch in merger.batches] == [(3, 0), (3, 0)]
    with pytest.raises(InputError, match="so it has one shard"):
        first_rounds(2, None)
