"""The settings that a recipe may leave out, and that then follow from its learner and its opponents."""

from collections.abc import Sequence
from typing import Any

from qarena.errors import InputError
from qarena.games.game import Game
from qarena.lab.opponents.named import Opponent, any_is_real
from qarena.lab.recipes import Recipe
from qarena.lab.task.files import BUILT_IN
from qarena.lab.training.reading import Reading

REAL_EVALUATION_BATTLES, MOST_REAL_BATTLES_EACH = 20, 10
"""Real battles are slow. Unless a recipe says otherwise, its opponents share this many, with at least one each."""


def defaults_for(reading: Reading, game: Game, opponents: Sequence[Opponent]) -> dict[str, Any]:
    """Return such settings for a new run, by their dotted names."""
    recipe, is_real = reading.recipe, any_is_real(opponents)
    found = worlds_and_shards(recipe)
    if recipe.evaluation_rounds is None:
        found["evaluation_rounds"] = _real_rounds(recipe, game, len(opponents)) if is_real else game.evaluation_rounds
    # Some built-in recipes mix opponents in very short battles, in which a real robot could learn nothing.
    if is_real and reading.path.parent == BUILT_IN and "game.battle_rounds" not in reading.asked:
        found["game.battle_rounds"] = game.settings().battle_rounds
    return found


def worlds_and_shards(recipe: Recipe) -> dict[str, Any]:
    """Return both settings. Those that the recipe does not give are its learner's usual ones."""
    given = recipe.model_fields_set
    worlds = recipe.worlds if "worlds" in given else max(recipe.learner.usual_worlds(), recipe.shards)
    shards = recipe.shards if "shards" in given else recipe.learner.usual_shards(worlds)
    if shards > worlds:
        raise InputError(f"shards = {shards}: each shard needs a world, and worlds is {worlds}.")
    return {"worlds": worlds, "shards": shards}


def _real_rounds(recipe: Recipe, game: Game, opponents: int) -> int:
    battles = REAL_EVALUATION_BATTLES // (1 if recipe.melee else opponents)
    return game.settings().battle_rounds * min(max(battles, 1), MOST_REAL_BATTLES_EACH)
