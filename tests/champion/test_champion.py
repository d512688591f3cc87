import numpy as np
import pytest
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena import duel
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.lookup import find, player_for
from qarena.lab.training.setup import Setup

SHIPPED = qarena.load("champion")


def battle(opponent, rounds, shield=False, **settings):
    """The log of a battle of the shipped values under these settings, and what the champion has kept of it."""
    changes = {f"task.{name}": value for name, value in (settings | {"shield": shield}).items()}
    setup = Setup.of("tank-champion", changes)
    lineup = [TaskPlayer("champion", setup.task, SHIPPED.learner), player_for(find(opponent), setup.game)]
    arena = Arena(setup.game, setup.game_settings, [lineup], seed=1)
    return np.concatenate(list(arena.stints(rounds))), arena.stages[0].seated[0].memory.battle


def share(log):
    scores = log["results"]["score"].sum(axis=0)
    return scores[0] / scores.sum()


def test_the_shipped_run_is_the_recipe_as_it_stands():
    setup = Setup.of("tank-champion", {})
    assert SHIPPED.recipe == setup.recipe
    assert SHIPPED.task().files.texts == setup.task.files.texts
    assert SHIPPED.checkpoint.rounds == setup.recipe.rounds


@pytest.mark.parametrize(("opponent", "least"), [("Walls", 0.98), ("RamFire", 0.97), ("Guesser", 0.8), ("Hunter", 0.7)])
def test_it_wins_by_a_wide_margin(opponent, least):
    assert share(battle(opponent, 20)[0]) > least


def test_it_shoots_down_the_bullets_of_a_gun_that_it_can_foresee():
    log, kept = battle("Orbiter", 5, shield=True)
    assert not kept.habits.given_up
    assert kept.habits.stops > 200
    assert share(log) > 0.95


def test_its_q_values_lower_the_shield_against_a_gun_that_it_cannot_before_the_damage_does():
    learned, unlearned = (battle("Apprentice", 3, shield=True, q_learning=on)[1].habits for on in (True, False))
    assert learned.given_up
    assert unlearned.given_up
    assert unlearned.surprises > learned.surprises
    assert learned.credit > 0 > unlearned.credit


@pytest.mark.parametrize("opponent", ["SittingDuck", "RamFire", "champion"])
def test_it_does_not_wait_for_an_enemy_that_holds_its_fire_or_rams(opponent):
    log, kept = battle(opponent, 2, shield=True)
    assert kept.habits.given_up
    assert log["results"]["tallies"][:, 0, SHIPPED.task().game.tallies.index("hits")].all()


def test_it_plays_far_worse_without_its_cases():
    assert share(battle("Guesser", 10, cases=False)[0]) < share(battle("Guesser", 10)[0]) - 0.1


@pytest.mark.parametrize(("opponent", "gun"), [("TrackFire", "head_on"), ("Orbiter", "linear")])
def test_it_finds_out_which_simple_gun_it_faces(opponent, gun):
    beliefs, number = battle(opponent, 35)[1].cases.beliefs, duel.GUESS_NAMES.index(gun)
    trust = [duel.trust(beliefs, guess) for guess in range(duel.GUESSES)]
    assert max(trust) == trust[number] > duel.trust(duel.Beliefs(), number)


def test_it_keeps_off_the_walls():
    log, _ = battle("Surfer", 5)
    assert log["results"]["tallies"][:, 0, SHIPPED.task().game.tallies.index("wall_hits")].sum() == 0


def test_the_shipped_run_holds_all_of_its_own_code():
    assert not any("qarena.tasks" in text for text in SHIPPED.task().files.texts.values())
    assert "surfing.py" in SHIPPED.task().files.texts


def test_q_learning_makes_it_beat_itself_at_the_usual_power():
    unlearned = Setup.of("tank-champion", {"task.q_learning": False})
    lineup = [SHIPPED.player(), TaskPlayer("usual power", unlearned.task, unlearned.new_learner())]
    arena = Arena(unlearned.game, unlearned.game_settings, [lineup], seed=1)
    assert share(np.concatenate(list(arena.stints(35)))) > 0.6


def test_the_advances_in_its_reward_cancel_out():
    log, _ = battle("SittingDuck", 5, toll=0, q_learning=False, power=1, point_blank=0)  # so 25 hits of 4 kill it
    assert log["reward"].tolist() == pytest.approx([100 + 75] * 5)


@pytest.mark.parametrize(
    ("others", "field", "cooling"),
    [(["Crazy", "Rammer", "Surfer"], "1000x1000", 0.1), (["Surfer"], "400x400", 0.7), (["Walls"], "5000x5000", 0.1)],
)
def test_it_plays_on_in_a_melee_and_on_odd_fields(others, field, cooling):
    result = qarena.play("champion", *others, rounds=4, field=field, cooling=cooling, jobs=1)
    assert result["players"][0]["hits"] > 0


@needs_robocode
def test_its_export_plays_as_its_python_does():
    (log,) = log_battle([SHIPPED.player()], ["sample.Crazy"], rounds=3, seed=1)
    comparison = replay(SHIPPED.player(), log)
    assert comparison.turns > 500
    assert comparison.first_difference is None


def test_its_run_and_its_worlds_take_little_room(here):
    run = qarena.train("tank-champion", rounds=1, settings={"evaluation_rounds": 0})
    assert sum(path.stat().st_size for path in run.folder.rglob("*.*")) < 5_000_000
    with pytest.raises(qarena.InputError, match=r"256 worlds take .* Each world takes [23]\d.\d MB"):
        qarena.train("tank-champion", settings={"worlds": 256})
