"""A task and a recipe to start from."""

import re
import sys
from pathlib import Path

from qarena.errors import InputError
from qarena.games import all_games, game_named
from qarena.lab.task.files import BUILT_IN

STARTERS = BUILT_IN / "starters"


def write_starter(name: str | Path, game: str) -> tuple[Path, Path]:
    """Write NAME.py and NAME.toml, and return their paths."""
    if not game_named(game).starter:
        others = ", ".join(other.name for other in all_games() if other.starter)
        raise InputError(f"The game {game} has no task to start from. Choose from: {others}.")
    starter = STARTERS / game_named(game).starter
    stem = re.sub(r"\.(py|toml)$", "", Path(name).name)
    if not re.fullmatch(r"\w[\w -]*", stem):
        raise InputError(f"{str(name)!r} will not do as a name. Use letters, digits, - and _.")
    if stem in {"qarena", *sys.stdlib_module_names}:
        raise InputError(f"{stem}.py would hide Python's own module of that name. Choose another name.")
    task, recipe = Path(name).with_name(f"{stem}.py"), Path(name).with_name(f"{stem}.toml")
    texts = {path: starter.with_suffix(path.suffix).read_text("utf-8") for path in (task, recipe)}
    for path in texts:
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name.")
    task.parent.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text.replace(f'"{starter.name}.py"', f'"{task.name}"'), "utf-8")
    return task, recipe
