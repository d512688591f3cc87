"""The settings that a recipe may leave out, and that then follow from its learner and its opponents."""

import math
from collections.abc import Sequence
from typing import Any

from qarena.errors import InputError
from qarena.games.game import Game
from qarena.lab.opponents.named import Opponent, Past, any_is_real, is_moving
from qarena.lab.recipes import Recipe
from qarena.lab.task.files import BUILT_IN
from qarena.lab.training.reading import Reading

REAL_EVALUATION_BATTLES, MOST_REAL_BATTLES_EACH = 20, 10
"""Real battles are slow. Unless a recipe says otherwise, its opponents share this many, with at least one each."""
HOSTED_EVALUATION_ROUNDS = 2
"""A real game that hosts the rounds plays them one by one, in real time."""
USUAL_CHECKS, CHECKS_SHARE = 10, 0.05
FEWEST_CHECK_ROUNDS, MOST_CHECK_ROUNDS = 20, 200
"""These are for one check against all opponents together. A run that cannot afford two such checks has none."""
USUAL_PAST_SELVES = 16


def defaults_for(
    reading: Reading, game: Game, opponents: Sequence[Opponent], in_stages: Sequence[Sequence[Opponent]]
) -> dict[str, Any]:
    """Return such settings for a new run, by their dotted names."""
    recipe, is_real = reading.recipe, any_is_real(opponents)
    found = _worlds_and_shards(recipe)
    found |= _checks(recipe, opponents, found["worlds"]) | _pool(reading, [opponents, *in_stages], found["worlds"])
    if recipe.game_and_settings()[1].arena:
        found |= _hosted(recipe)
    elif recipe.evaluation_rounds is None:
        found["evaluation_rounds"] = _real_rounds(recipe, game, len(opponents)) if is_real else game.evaluation_rounds
    # Some built-in recipes mix opponents in very short battles, in which a real robot could learn nothing.
    if is_real and reading.path.parent == BUILT_IN and "game.battle_rounds" not in reading.asked:
        found["game.battle_rounds"] = game.settings().battle_rounds
    return found


def _worlds_and_shards(recipe: Recipe) -> dict[str, Any]:
    """Return both settings. Those that the recipe does not give are its learner's usual ones."""
    given = recipe.model_fields_set
    worlds = recipe.worlds if "worlds" in given else max(recipe.learner.usual_worlds(), recipe.shards)
    shards = recipe.shards if "shards" in given else recipe.learner.usual_shards(worlds)
    if shards > worlds:
        raise InputError(f"shards = {shards}: each shard needs a world, and worlds is {worlds}.")
    return {"worlds": worlds, "shards": shards}


def _checks(recipe: Recipe, opponents: Sequence[Opponent], worlds: int) -> dict[str, Any]:
    given, budget = recipe.checks, int(recipe.rounds * CHECKS_SHARE)
    # A run in one world is the textbook's method, which ends with its last values.
    keep_best = worlds > 1 if given.keep_best is None else given.keep_best
    is_asked_for = bool(given.every or given.rounds or given.keep_best)
    if is_asked_for and given.every != 0 and is_moving(opponents):
        raise InputError("checks need an opponent that stays the same. Add one besides self and past.")
    count = min(USUAL_CHECKS, budget // FEWEST_CHECK_ROUNDS)
    is_of_use = count > 1 and (keep_best or recipe.evaluation_rounds != 0)
    is_usual = is_of_use and not any_is_real(opponents) and not is_moving(opponents)
    every = given.every
    if every is None:
        every = math.ceil(recipe.rounds / (USUAL_CHECKS if is_asked_for else count)) if is_asked_for or is_usual else 0
    in_all = min(max(every * CHECKS_SHARE, FEWEST_CHECK_ROUNDS), MOST_CHECK_ROUNDS)
    lineups = 1 if recipe.melee else len({each.name for each in opponents if each and not is_moving([each])}) or 1
    return {
        "checks": {"every": every, "rounds": given.rounds or max(2, round(in_all / lineups)), "keep_best": keep_best}
    }


def _pool(reading: Reading, lists: Sequence[Sequence[Opponent]], worlds: int) -> dict[str, Any]:
    recipe, with_past = reading.recipe, [opponents for opponents in lists if Past() in opponents]
    if any(map(any_is_real, with_past)):
        raise InputError('"past" cannot be met beside real robots. Put them in different stages.')
    if not with_past:
        if any(key.startswith("pool.") for key in reading.asked):
            raise InputError('[pool] does nothing unless "past" is among the opponents.')
        return {"pool.every": None}
    # Each new past self ends the rounds in progress, so most worlds should have finished a few by then.
    return {"pool.every": recipe.pool.every or max(recipe.rounds // USUAL_PAST_SELVES, 4 * worlds)}


def _hosted(recipe: Recipe) -> dict[str, Any]:
    if recipe.checks.every or recipe.checks.rounds or recipe.checks.keep_best:
        raise InputError("checks cannot be played while training has the real game to itself. Leave them out.")
    rounds = HOSTED_EVALUATION_ROUNDS if recipe.evaluation_rounds is None else recipe.evaluation_rounds
    return {"checks": {"every": 0, "keep_best": False}, "evaluation_rounds": rounds}


def _real_rounds(recipe: Recipe, game: Game, opponents: int) -> int:
    battles = REAL_EVALUATION_BATTLES // (1 if recipe.melee else opponents)
    return game.settings().battle_rounds * min(max(battles, 1), MOST_REAL_BATTLES_EACH)
