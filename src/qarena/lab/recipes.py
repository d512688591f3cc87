"""Recipes: what to train, against whom, and with which settings."""

import contextlib
import copy
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic
from pydantic import Field

from qarena.core.settings import Settings, validated
from qarena.errors import InputError, unknown
from qarena.files.disk import read_limited
from qarena.games import game_named
from qarena.games.game import Game, GameSettings
from qarena.lab.task.files import BUILT_IN
from qarena.lab.task.settings import TaskSettings
from qarena.learn.settings import LearnerSettings

DEFAULT = "tank-classic"
MAX_RECIPE_BYTES = 1_000_000
MAX_NAME_BYTES = 255
MAX_ROUNDS = 10**9
MAX_SEED = 2**63 - 1
NEEDS = {
    "epsilon": ("exploration", "epsilon-greedy"),
    "temperature": ("exploration", "boltzmann"),
    "network": ("values", "network"),
    **dict.fromkeys(("alpha", "averaging", "initial_value", "initial_spread"), ("values", "table")),
}
"""Learner settings that count only when another has a certain value."""

_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){32}""")
_LIST_ITEM = re.compile(r""""[^"]*"|'[^']*'|[^][,\s][^][,]*""")


class Recipe(Settings):
    name: str = Field("", description="What runs of this recipe are called.")
    summary: str = Field("", description="One line on what the recipe does.")
    rounds: int = Field(5000, ge=0, le=MAX_ROUNDS, description="Rounds to train for.")
    seed: int = Field(0, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    opponents: list[str] = Field([], max_length=100, description="Met in turn, one battle each.")
    melee: bool = Field(False, description="Meet all opponents at once.")
    worlds: int = Field(1, ge=1, le=4096, description="Worlds that feed the one learner.")
    evaluation_rounds: int | None = Field(None, ge=0, le=MAX_ROUNDS, description="For each opponent, after training.")
    game: dict[str, Any] = Field({}, description="The game's name and settings.")
    task: TaskSettings = Field(default_factory=TaskSettings)
    learner: LearnerSettings = Field(default_factory=LearnerSettings)

    @pydantic.field_validator("opponents", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",")] if isinstance(value, str) else value

    @pydantic.field_validator("opponents")
    @classmethod
    def _could_be_folders(cls, names: list[str]) -> list[str]:
        if any(len(part.encode(errors="replace")) > MAX_NAME_BYTES for name in names for part in Path(name).parts):
            raise ValueError("a name is longer than a folder's can be")
        return names

    def game_and_settings(self) -> tuple[Game, GameSettings]:
        values = dict(self.game)
        game = game_named(str(values.pop("name", "tanks")))
        return game, validated(game.settings, values, "game")


def plain(value: Any) -> Any:
    """`value` as JSON can hold it. From Python, settings also come as NumPy's numbers and arrays, paths and runs."""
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
    """Nested settings by their dotted names."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value}
    return flat


def with_settings(values: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Nested `values`, changed by settings with dotted names."""
    changed = copy.deepcopy(dict(values))
    for key, value in flattened(settings).items():
        *path, last = key.split(".")
        section = changed
        for part in path:
            section = section.setdefault(part, {})
            if not isinstance(section, dict):
                raise InputError(f"Unknown setting {key!r}: {part} is a value and has no parts.")
        section[last] = value
    return changed


def _parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError for whatever cannot be read."""
    if _DEEP_KEY.search(text):  # tomllib's time and memory grow with the square of a key's parts
        raise ValueError("a key has more than 32 parts.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists or tables are nested too deeply.") from None


def parse_value(text: str) -> Any:
    """A setting as typed on the command line: TOML, or else plain text. A list's texts need no quotes either."""
    with contextlib.suppress(ValueError):
        return _parse_toml(f"value = {text}")["value"]
    if (text := text.strip()).startswith("["):  # the shell takes the quotes out of ["a","b"]
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(_LIST_ITEM.sub(lambda item: json.dumps(parse_value(item[0]), default=str), text))
    return None if text.lower() == "none" else text


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def locate(recipe: str | Path) -> Path:
    """The file of a built-in recipe, or the path given."""
    text = str(recipe)
    if text.lower().endswith(".toml"):
        return Path(text)
    if (name := text.lower().replace("_", "-")) in built_in():
        return built_in()[name]
    raise unknown("recipe", text, [*built_in(), *(path.name for path in Path().glob("*.toml"))])


def read_recipe(path: Path, settings: Mapping[str, Any]) -> Recipe:
    """The recipe in a file, changed by `settings`."""
    content = read_limited(path, MAX_RECIPE_BYTES)
    try:
        values = {"name": path.stem} | _parse_toml(content.decode("utf-8-sig"))
        validated(Recipe, values).game_and_settings()
    except ValueError as error:
        raise InputError(
            f"{path}: {'the file is not UTF-8 text.' if isinstance(error, UnicodeError) else error}"
        ) from None
    recipe: Recipe = validated(Recipe, with_settings(values, settings))
    _refuse_idle_settings(recipe.learner, flattened(settings))
    return recipe


def _refuse_idle_settings(learner: LearnerSettings, asked: Mapping[str, Any]) -> None:
    """A sweep over a setting that the learner never reads would look like a finding."""
    for key, (switch, needed) in NEEDS.items():
        given = [name for name in asked if f"{name}.".startswith(f"learner.{key}.")]
        if given and f"learner.{switch}" not in asked and (actual := getattr(learner, switch)) != needed:
            instead = f"learner.{switch}={needed} too"
            if key == "alpha":
                instead = "learner.network.rate" if actual == "network" else "learner.cases.alpha"
            raise InputError(f"{given[0]} does nothing while learner.{switch} is {actual}. Set {instead}.")
