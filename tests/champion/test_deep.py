"""The duellist that chooses by Q-learning alone, and the table that shares its senses."""

from types import SimpleNamespace

import numpy as np
import pytest

import qarena
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.lookup import find
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Mode
from qarena.tasks.deep import aims, learner, moves, powers
from qarena.tasks.deep.questions import AIM, FIRST_ACTION, MOVE, OPTIONS, POWER, Questions

INPUTS = [0.3, -0.7]


def share(player, opponent, rounds):
    arena = Arena(player.game, player.game.settings(), [[player, find(opponent)]], seed=1)
    scores = np.concatenate(list(arena.stints(rounds)))["results"]["score"].sum(axis=0)
    return scores[0] / scores.sum()


def test_the_shipped_run_is_the_recipe_as_it_stands():
    setup, shipped = Setup.of("tank-deep", {}), qarena.load("deep")
    assert (shipped.recipe, shipped.checkpoint.rounds) == (setup.recipe, setup.recipe.rounds)
    assert shipped.task().files.texts == setup.task.files.texts
    assert shipped.learners_code().source.texts == setup.learners_code.source.texts


def test_each_option_has_its_action():
    assert tuple(len(each.NAMES) for each in (moves, aims, powers)) == OPTIONS


@pytest.mark.parametrize(("opponent", "least"), [("Walls", 0.97), ("Rammer", 0.88), ("Guesser", 0.8), ("Hunter", 0.65)])
def test_it_wins_by_a_wide_margin(opponent, least):
    assert share(qarena.load("deep").player(), opponent, 20) > least


def test_nothing_but_its_values_makes_it_strong():
    shipped = qarena.load("deep").player()
    assert share(TaskPlayer("control", shipped.task, shipped.learner, Mode.UNIFORM), "Hunter", 20) < 0.35


def new_network(**settings):
    settings = learner.Settings(hidden=3, **settings)
    stored = SimpleNamespace(**learner.arrays(qarena.Sizes(1, 2, 2, sum(OPTIONS)), settings))
    stored.lower[:] = np.random.default_rng(0).normal(size=stored.lower.shape)
    return stored, settings


def test_the_errors_follow_the_gradient():
    (stored, settings), rng, option = new_network(), np.random.default_rng(1), Questions().offer.options[0]
    stored.upper[:], option.senses[:] = rng.normal(size=stored.upper.shape), rng.normal(size=len(option.senses))

    def value():
        learner.find_worths(stored, POWER, INPUTS)
        return learner.value_of(stored, POWER, option)

    before = value()
    learner.note_error(stored, POWER, option, before + 1.0)
    learner.propagate(stored, POWER, INPUTS, settings, 0)
    for weights, notes in ((stored.lower, stored.lower_notes), (stored.upper, stored.upper_notes)):
        assert notes[POWER].any()
        for place in np.ndindex(weights[POWER].shape):
            weights[POWER][place] += 1e-6
            assert (value() - before) / 1e-6 == pytest.approx(notes[POWER][place][0], abs=1e-4)
            weights[POWER][place] -= 1e-6


def test_a_move_is_judged_by_its_own_reward_when_the_next_move_is_due():
    (stored, settings), memory = new_network(move_gamma=0.5), Questions()

    def decide(question, next_value):
        memory.asked = question
        return learner.learn(stored, settings, memory, INPUTS, [next_value], FIRST_ACTION[question], False, 0)

    decide(MOVE, 0.0)
    memory.choices[MOVE].reward, memory.choices[MOVE].turns = -1.0, 2
    assert decide(POWER, 100.0) == decide(AIM, 100.0) == 0.0
    assert decide(MOVE, 8.0) == -1.0 + 0.25 * 8.0
    assert stored.answers.tolist() == [1, 0, 0]


def test_one_wave_teaches_every_aim():
    (stored, settings), memory = new_network(batch=1), Questions(asked=AIM)
    shot = memory.shots[0]
    for offer in (shot.offer, memory.offer):
        offer.options[5].senses[0] = offer.options[9].senses[1] = offer.options[30].senses[2] = 1.0
    shot.ended, shot.hits[5], shot.hits[30] = True, 1.0, 1.0
    learner.learn(stored, settings, memory, INPUTS, [0.0], 0, True, 0)
    assert (np.flatnonzero(learner.values(stored, INPUTS, memory)) - FIRST_ACTION[AIM]).tolist() == [5, 30]


def test_the_tables_senses_find_a_head_on_gun_and_a_still_target():
    states = ["danger_stop", "danger_clockwise", "danger_anticlockwise", "likely_lead"]
    settings = {"task.state": states, "task.actions.move": ["stop"], "task.actions.power": ["3"]}
    setup = Setup.of("tank-table", settings, debug=True)
    lineup = [TaskPlayer("table", setup.task, setup.new_learner()), find("TrackFire")]
    arena = Arena(setup.game, setup.game_settings, [lineup], seed=1)
    arena.run(1, 101)
    stop, clockwise, anticlockwise, lead = arena.record.worlds[0].occupants[0].seat.observation[:4]
    assert stop > 0.5 and min(clockwise, anticlockwise) < stop / 2
    assert lead == pytest.approx(0.0, abs=0.03)
