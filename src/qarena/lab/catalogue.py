"""What there is to choose from: recipes, opponents and settings."""

import functools
import inspect
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from qarena.core.records import fields
from qarena.core.settings import described
from qarena.lab import recipes
from qarena.lab.opponents.lookup import scripts
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import shipped_runs
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup

COMMENTED_FIELD = re.compile(r"^ +(\w+): *\w+[^#\n]*# *(.+)$", re.MULTILINE)


def overview() -> dict[str, Any]:
    opponents = [{"name": player.name, "game": player.game.name, "summary": player.summary} for player in scripts()]
    for name in shipped_runs():
        recipe = Run(name).recipe
        opponents.append({"name": name, "game": recipe.game["name"], "summary": f"Trained with {recipe.name}."})
    summaries = {name: tomllib.loads(path.read_text("utf-8"))["summary"] for name, path in recipes.built_in().items()}
    return {"recipes": [{"name": name, "summary": text} for name, text in summaries.items()], "opponents": opponents}


def _settings_source(task: Task) -> str:
    """The text that declares a task's Settings: its own files, or the built-in module that it takes them from."""
    module = fields(task.mind_type)["settings"].__module__
    return (
        inspect.getsource(sys.modules[module]) if module.startswith("qarena.") else "\n".join(task.files.texts.values())
    )


def details(recipe: str | Path) -> dict[str, Any]:
    """A recipe's settings with their values, and the features and actions that its task offers."""
    setup = Setup.of(recipe, {})
    task, values = setup.task, setup.recipe.model_dump(mode="json")
    comments = dict(COMMENTED_FIELD.findall(_settings_source(task)))
    summaries = dict(described(recipes.Recipe))
    summaries |= {f"game.{name}": text for name, text in described(setup.game.settings)}
    summaries |= {f"task.{name}": comments.get(name, "") for name in task.numbers}
    settings = []
    for name in sorted(summaries, key=lambda name: name.rpartition(".")[0]):
        if name not in ("name", "summary", "game"):
            value = functools.reduce(dict.__getitem__, name.split("."), values)
            settings.append({"name": name, "value": value, "summary": summaries[name]})
    axes = task.offered_axes | task.space.axes
    features = [{"name": n, "used": n in task.space.axes, "bins": a.labels, "unit": a.unit} for n, a in axes.items()]
    actions = [{"name": name, "choices": list(choices)} for name, choices in task.factors.items()]
    return {"recipe": setup.recipe.name, "settings": settings, "features": features, "actions": actions}
