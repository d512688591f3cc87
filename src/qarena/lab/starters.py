"""A task and a recipe to start from."""

import re
import sys
from pathlib import Path

from qarena.errors import InputError, unknown
from qarena.lab.task.files import BUILT_IN

STARTERS = BUILT_IN / "starters"


def write_starter(name: str | Path, game: str) -> tuple[Path, Path]:
    """Write NAME.py and NAME.toml, and return their paths."""
    games = [path.stem for path in sorted(STARTERS.glob("*.toml"))]
    if game not in games:
        raise unknown("game", game, games)
    stem = re.sub(r"\.(py|toml)$", "", Path(name).name)
    if not re.fullmatch(r"\w[\w -]*", stem):
        raise InputError(f"{str(name)!r} will not do as a name. Use letters, digits, - and _.")
    if stem in {"qarena", *sys.stdlib_module_names}:
        raise InputError(f"{stem}.py would hide Python's own module of that name. Choose another name.")
    task, recipe = Path(name).with_name(f"{stem}.py"), Path(name).with_name(f"{stem}.toml")
    texts = {path: (STARTERS / f"{game}{path.suffix}").read_text("utf-8") for path in (task, recipe)}
    for path in texts:
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name.")
    task.parent.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text.replace(f'"{game}.py"', f'"{task.name}"'), "utf-8")
    return task, recipe
