"""Trying out a setup for a few turns, so that most mistakes show before a folder is made."""

from contextlib import closing

from qarena.errors import InputError, has_diverged
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.arena.room import check_free_memory
from qarena.lab.recipes import naming_stage
from qarena.lab.runs.contents import space_difference
from qarena.lab.runs.values import MAX_BYTES
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Learner, Mode

TRIAL_STEPS = 2000


def try_out(setup: Setup, learner: Learner) -> None:
    """Raise an InputError for whatever would keep the learner from training, in any stage, or from being stored."""
    _check_stored_size(setup, learner)
    _try_playing(setup, learner)
    for number, stage in enumerate(setup.stages[:-1]):
        with naming_stage(number):
            _check_carries_over(own := stage.new_learner(), setup.new_learner())
            _try_playing(stage, own)
    _ = setup.task.stored_files, setup.learners_files


def _check_stored_size(setup: Setup, learner: Learner) -> None:
    """A values file that has grown beyond the limit could never be opened again."""
    recipe = setup.recipe
    others = bool(recipe.checks.keep_best) + (recipe.pool.size if recipe.pool.every else 0)
    # The learner counts twice, since what it has in hand while it trains may be as large as its arrays.
    if (size := (2 + others) * sum(array.nbytes for array in learner.arrays.values())) > MAX_BYTES:
        raise InputError(
            f"With its copies, that learner takes {size:,} bytes, and a run can store {MAX_BYTES:,}. "
            "Make it smaller, or lower pool.size."
        )


def _try_playing(setup: Setup, learner: Learner) -> None:
    lineups = setup.lineups(TaskPlayer("", setup.task, learner, Mode.UNIFORM))
    arena = arena_for(setup.game, setup.game_settings, lineups, setup.recipe.seed)
    arena.check_room(setup.recipe.worlds)
    setup.merger_of(learner)
    needed = sum(array.nbytes for array in (*learner.arrays.values(), *learner.experience().values()))
    check_free_memory(needed, "That learner", "Make its table, its replay memory or its case base smaller.")
    with closing(arena):
        arena.run(1, TRIAL_STEPS)
    if learner.runs_users_code:
        _try_learning(setup)


def _try_learning(setup: Setup) -> None:
    lineups = setup.lineups(TaskPlayer("", setup.task, setup.new_learner(), Mode.LEARN))
    try:
        with closing(arena_for(setup.game, setup.game_settings, lineups, setup.recipe.seed)) as arena:
            arena.run(1, TRIAL_STEPS)
    except InputError as error:
        if not has_diverged(error):  # a sweep takes that as a result
            raise


def _check_carries_over(early: Learner, late: Learner) -> None:
    difference = space_difference(early.space, late.space) or late.settings.difference_from(early.settings)
    shapes = [{(name, a.shape) for name, a in (each.arrays | each.experience()).items()} for each in (early, late)]
    if changed := sorted(shapes[0] ^ shapes[1]):
        difference = difference or f"the learner's array {changed[0][0]!r} would change in size"
    if difference:
        raise InputError(f"what is learned there does not fit the rest of the recipe: {difference}.")
