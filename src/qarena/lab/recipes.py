"""Recipes: what to train, against whom, and with which settings."""

import contextlib
import copy
import itertools
import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic
from pydantic import Field

from qarena.core.settings import Settings, dotted_fields, validated
from qarena.errors import InputError, unknown
from qarena.files.disk import read_limited
from qarena.games import game_named
from qarena.games.game import Game, GameSettings
from qarena.lab.joining import JOIN, SELF
from qarena.lab.recipe_parts import MAX_ROUNDS, CheckSettings, Names, PoolSettings, StageSettings
from qarena.lab.task.files import BUILT_IN
from qarena.lab.task.settings import TaskSettings
from qarena.learn.crew import MAX_CHORES
from qarena.learn.settings import KINDS, LearnerSection

DEFAULT = "tank-classic"
DEFAULT_GAME = "tanks"
MAX_RECIPE_BYTES = 1_000_000
MAX_SEED = 2**63 - 1
MAX_STAGES = 32
SAME_IN_ALL_STAGES = (
    *("game.name", "task.source", "learner.values", "learner.source"),
    *("learner.initial_value", "learner.initial_spread"),
)

_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){32}""")
_LIST_ITEM = re.compile(r""""[^"]*"|'[^']*'|[^][,\s][^][,]*""")


class Recipe(Settings):
    """A recipe says what to train, against whom, and with which settings."""

    name: str = Field("", description="What runs of this recipe are called.")
    summary: str = Field("", description="One line on what the recipe does.")
    rounds: int = Field(5000, ge=0, le=MAX_ROUNDS, description="Rounds to train for.")
    seed: int = Field(0, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    from_run: str = Field("", description="A run from whose values it starts.")
    opponents: Names = Field([], description="Met in turn, one battle each.")
    team: str = Field(SELF, max_length=4096, description='The learner\'s team, such as "self+self" or "Walls+self".')
    share_learner: bool = Field(True, description='Whether each "self" in the team has the same learner, or its own.')
    melee: bool = Field(False, description="Meet all opponents at once.")
    worlds: int = Field(1, ge=1, le=4096, description="Worlds that feed the one learner. Unset, the learner says.")
    shards: int = Field(1, ge=1, le=MAX_CHORES, description="Sets of worlds that run at once. Unset, the learner says.")
    evaluation_rounds: int | None = Field(None, ge=0, le=MAX_ROUNDS, description="For each opponent, after training.")
    game: dict[str, Any] = Field({}, description="The game's name and settings.")
    task: TaskSettings = Field(default_factory=TaskSettings)
    learner: LearnerSection = Field({}, validate_default=True)
    stages: list[StageSettings] = Field(
        [], max_length=MAX_STAGES, description="Other settings for the first rounds, each `until` a round."
    )
    pool: PoolSettings = Field(default_factory=PoolSettings)
    checks: CheckSettings = Field(default_factory=CheckSettings)

    @pydantic.field_validator("stages")
    @classmethod
    def _follow_each_other(cls, stages: list[StageSettings]) -> list[StageSettings]:
        if any(early.until >= late.until for early, late in itertools.pairwise(stages)):
            raise ValueError("each stage must end after the one before it. `until` counts from the start of the run")
        if fixed := [key for stage in stages for key in flattened(stage.changes()) if key in SAME_IN_ALL_STAGES]:
            raise ValueError(f"a stage cannot change {fixed[0]}. Train another run, with --from")
        return stages

    @pydantic.field_validator("team")
    @classmethod
    def _has_the_learner(cls, team: str) -> str:
        if not _count_of_self(team):
            raise ValueError(f'one member at least must be the learner, as in "{SELF}+Fire"')
        return team

    @property
    def learners(self) -> int:
        """How many learners it trains."""
        return 1 if self.share_learner else _count_of_self(self.team)

    def in_stage(self, number: int) -> "Recipe":
        """Return the recipe that holds in one of its stages."""
        with naming_stage(number):
            changed = with_settings(self.model_dump(exclude={"stages"}), self.stages[number].changes())
            recipe: Recipe = validated(Recipe, changed)
            recipe.game_and_settings()
        return recipe

    def game_and_settings(self) -> tuple[Game, GameSettings]:
        """Return the game that it names, and that game's settings."""
        values = dict(self.game)
        game = game_named(str(values.pop("name", DEFAULT_GAME)))
        return game, validated(game.settings, values, "game")


@contextlib.contextmanager
def naming_stage(number: int) -> Iterator[None]:
    """Say in any complaint which stage it is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"In stage {number + 1}: {error}") from None


def _count_of_self(team: str) -> int:
    return sum(name.strip().lower() == SELF for name in team.split(JOIN))


def plain(value: Any) -> Any:
    """Return `value` as JSON can hold it. From Python, settings also come as NumPy's values, paths and runs."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(plain, value))
    if isinstance(value, os.PathLike):
        path = Path(value)
        return f"./{path}" if path.name == str(path) else str(path)  # a bare name might be a built-in one
    return value


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return nested settings by their dotted names."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value}
    return flat


def with_settings(values: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return nested `values`, changed by settings with dotted names."""
    changed, asked = copy.deepcopy(dict(values)), flattened(settings)
    for key, value in asked.items():
        *path, last = key.split(".")
        section = changed
        for part in path:
            section = section.setdefault(part, {})
            if not isinstance(section, dict):
                raise InputError(f"Unknown setting {key!r}: {part} is a value and has no parts.")
        if key == "game.name" and section.get("name", DEFAULT_GAME) != value and "game.version" not in asked:
            section.pop("version", None)  # one game's version means nothing in another
        section[last] = value
    return changed


def _parse_toml(text: str) -> dict[str, Any]:
    """Raise ValueError for whatever cannot be read."""
    if _DEEP_KEY.search(text):  # tomllib's time and memory grow with the square of a key's parts
        raise ValueError("a key has more than 32 parts.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists or tables are nested too deeply.") from None


def parse_value(text: str) -> Any:
    """Read a value as typed on the command line: TOML, or else plain text. A list's texts need no quotes either."""
    with contextlib.suppress(ValueError):
        return _parse_toml(f"value = {text}")["value"]
    if (text := text.strip()).startswith("["):  # the shell takes the quotes out of ["a","b"]
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(_LIST_ITEM.sub(lambda item: json.dumps(parse_value(item[0]), default=str), text))
    return None if text.lower() == "none" else text


def built_in() -> dict[str, Path]:
    """Return the file of each built-in recipe, by its name."""
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def locate(recipe: str | Path) -> Path:
    """Return the file of a built-in recipe, or the path given."""
    text = str(recipe)
    if text.lower().endswith(".toml"):
        return Path(text)
    if (name := text.lower().replace("_", "-")) in built_in():
        return built_in()[name]
    raise unknown("recipe", text, [*built_in(), *(path.name for path in Path().glob("*.toml"))])


def _read(path: Path) -> dict[str, Any]:
    """Return what a recipe's file holds, once it is known to be a sound recipe."""
    content = read_limited(path, MAX_RECIPE_BYTES)
    try:
        values = {"name": path.stem} | _parse_toml(content.decode("utf-8-sig"))
        recipe = validated(Recipe, values)
        recipe.game_and_settings()
        essential = {f"learner.{name}" for kind in KINDS.values() for name in kind.essential}
        _refuse_idle(recipe, essential.intersection(_wishes(values)))
        _refuse_idle_in_stages(recipe)
    except ValueError as error:
        raise InputError(
            f"{path}: {'the file is not UTF-8 text.' if isinstance(error, UnicodeError) else error}"
        ) from None
    return values


def read_recipe(path: Path, settings: Mapping[str, Any]) -> Recipe:
    """Return the recipe in a file, changed by `settings`. A setting that would do nothing is refused."""
    recipe: Recipe = validated(Recipe, with_settings(_read(path), settings))
    _refuse_idle(recipe, _wishes(settings))
    if "stages" in settings:
        _refuse_idle_in_stages(recipe)
    return recipe


def sweep_settings(path: Path, fixed: Mapping[str, Any], swept: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Join the fixed settings of a sweep to each combination of the swept ones.

    A swept setting must count in every run, or runs that are the same would look like a finding. A fixed one must count
    in some run, and is left out of the others: so tables with an `alpha` can be compared with networks.
    """
    values, fixed = _read(path), flattened(fixed)
    made = [validated(Recipe, with_settings(values, {**fixed, **each})) for each in swept]
    useful = {key for key in fixed if not all(recipe.learner.why_idle(key) for recipe in made)}
    varied = [key for key, value in swept[0].items() if any(each[key] != value for each in swept)]
    joined = []
    for recipe, each in zip(made, swept, strict=True):
        _refuse_idle(recipe, varied)
        spare = {key for key in useful if recipe.learner.why_idle(key)}
        joined.append({key: value for key, value in fixed.items() if key not in spare} | dict(each))
    return joined


def _wishes(settings: Mapping[str, Any]) -> list[str]:
    """Return the names of these settings, but for those that only turn off what is off by default."""
    off = {name for name, field in dotted_fields(Recipe).items() if not field.default}
    return [key for key, value in flattened(plain(settings)).items() if value != {} and (value or key not in off)]


def _refuse_idle_in_stages(recipe: Recipe) -> None:
    for number, stage in enumerate(recipe.stages):
        in_stage = recipe.in_stage(number)
        with naming_stage(number):
            _refuse_idle(in_stage, _wishes(stage.changes()))


def _refuse_idle(recipe: Recipe, keys: Iterable[str]) -> None:
    for key in keys:
        if reason := recipe.learner.why_idle(key):
            raise InputError(f"{key} does nothing while {reason}.")
