import pytest

import qarena
from qarena.games import game_named
from qarena.lab.arena.arena import Arena
from qarena.lab.opponents.lookup import find
from qarena.lab.training.setup import Setup
from qarena.tasks.league import MEMBERS


def share(player, opponent):
    return qarena.play(player, opponent, rounds=35, jobs=1)["players"][0]["score_share"]


@pytest.mark.parametrize("member", MEMBERS)
def test_each_member_beats_a_good_sample(member):
    assert share(member, "Walls") > 0.8


def test_the_stranger_has_another_style_in_each_battle():
    game = game_named("tanks")
    arena, styles = Arena(game, game.settings(battle_rounds=2), [[find("Stranger"), find("Fire")]], seed=1), []
    for rounds in range(1, 25):
        list(arena.stints(rounds))
        style = arena.stages[0].seated[0].memory.battle.style
        styles.append((style.gun, style.movement, style.distance))
    assert styles[::2] == styles[1::2]
    guns, movements, distances = map(set, zip(*styles, strict=True))
    assert len(guns) > 2 and len(movements) > 1 and len(distances) == 12


def test_a_surfer_learns_to_dodge_a_simple_gun():
    assert share("Surfer", "Orbiter") > 0.9


def test_a_pattern_matcher_does_better_against_a_surfer_than_a_simple_gun():
    assert share("Matcher", "Surfer") > 2 * share("Orbiter", "Surfer")


def test_a_recipe_can_name_one_member_in_any_case_or_the_whole_league():
    assert Setup.of("tank-table", {"opponents": ["rammer", "league"]}).recipe.opponents == ["Rammer", *MEMBERS]


def test_the_members_are_listed_among_the_opponents():
    assert set(MEMBERS) <= {opponent["name"] for opponent in qarena.catalogue()["opponents"]}
