"""A task and a recipe to start from."""

import re
import sys
from pathlib import Path

from qarena.errors import InputError
from qarena.files.disk import check_outside_runs, write_for_user
from qarena.games import all_games, game_named
from qarena.lab.task.files import BUILT_IN

STARTERS = BUILT_IN / "starters"


def write_starter(name: str | Path, game: str, learner: bool = False) -> tuple[Path, ...]:
    """Write NAME.py and NAME.toml, and with `learner` also NAME_learner.py. Return their paths."""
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
    templates = {path: starter.with_suffix(path.suffix).read_text("utf-8") for path in (task, recipe)}
    templates[recipe] = templates[recipe].replace(f'name = "{starter.name}"', f'name = "{game}"')
    if learner:
        own = task.with_stem(f"{stem}_learner")
        templates[own] = (STARTERS / "learner.py").read_text("utf-8")
        templates[recipe] = templates[recipe].partition("[learner]")[0] + f'[learner]\nsource = "{own.name}"\n'
    texts = {path: text.replace(f'"{starter.name}.py"', f'"{task.name}"').encode() for path, text in templates.items()}
    # A command that failed half way may have left the task, which is then still as it was written.
    for path in (recipe, *texts):
        if path.exists() and (path == recipe or path.read_bytes() != texts[path]):
            raise InputError(f"{path} already exists. Choose another name.")
    for path, text in texts.items():
        check_outside_runs(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_for_user(path) as file:
            file.write(text)
    return tuple(texts)
