"""What there is to choose from: recipes, opponents and settings."""

import ast
import functools
import inspect
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qarena.compiler.syntax import parse
from qarena.core.records import Record, fields
from qarena.core.settings import described
from qarena.lab import recipes
from qarena.lab.opponents.lookup import scripts
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import shipped_runs
from qarena.lab.task.meanings import Meanings
from qarena.lab.training.setup import Setup
from qarena.learn.own.code import Source


def overview() -> dict[str, Any]:
    """Return the built-in recipes and opponents, each with a summary."""
    opponents = [{"name": player.name, "game": player.game.name, "summary": player.summary} for player in scripts()]
    for name in shipped_runs():
        recipe = Run(name).recipe
        opponents.append({"name": name, "game": recipe.game["name"], "summary": f"Trained with {recipe.name}."})
    summaries = {name: tomllib.loads(path.read_text("utf-8"))["summary"] for name, path in recipes.built_in().items()}
    return {"recipes": [{"name": name, "summary": text} for name, text in summaries.items()], "opponents": opponents}


def _commented_fields(text: str, class_name: str) -> Iterator[tuple[str, str]]:
    """Yield each field of the class with this name, and the comment that follows it on its line."""
    lines = text.encode().splitlines()  # a syntax tree counts its columns in bytes
    classes = [node for node in ast.walk(parse(text)) if isinstance(node, ast.ClassDef) and node.name == class_name]
    for field in (statement for node in classes for statement in node.body):
        if isinstance(field, ast.AnnAssign) and field.end_lineno:
            rest = lines[field.end_lineno - 1][field.end_col_offset :].decode()
            yield ast.unparse(field.target), rest.partition("#")[2].strip()


def _comments(settings: type[Record], files: Source) -> dict[str, str]:
    """Return the comment on each field of a Settings, from a user's files or the built-in module that it is in."""
    comments: dict[str, str] = {}
    for record in reversed(settings.__mro__):
        is_built_in = record.__module__.startswith("qarena.")
        for text in [inspect.getsource(sys.modules[record.__module__])] if is_built_in else files.texts.values():
            comments.update(_commented_fields(text, record.__name__))
    return comments


def details(recipe: str | Path) -> dict[str, Any]:
    """Return a recipe's settings with their values, and the features and actions that its task offers."""
    setup = Setup.of(recipe, {})
    task, values = setup.task, setup.recipe.model_dump(mode="json")
    comments = _comments(fields(task.mind_type)["settings"], task.files)
    summaries = {name: text for name, text in described(recipes.Recipe) if not name.startswith("learner.")}
    summaries |= {f"learner.{name}": text for name, text in described(type(setup.recipe.learner))}
    summaries |= {f"game.{name}": text for name, text in described(setup.game.settings)}
    summaries |= {f"task.{name}": comments.get(name, "") for name in task.numbers}
    if code := setup.learners_code:
        comments = _comments(code.settings_record, code.source)
        summaries |= {f"learner.{name}": comments[name] for name in values["learner"] if name in comments}
    settings = []
    for name in sorted(summaries, key=lambda name: name.rpartition(".")[0]):
        if name not in ("name", "summary", "game"):
            value = functools.reduce(dict.__getitem__, name.split("."), values)
            settings.append({"name": name, "value": value, "summary": summaries[name]})
    axes = task.offered_axes | task.space.axes
    meanings = Meanings.of(task.declarations, axes, task.factors)
    features = [
        {"name": n, "used": n in task.space.axes, "bins": a.labels, "unit": a.unit, "meaning": meanings.features[n]}
        for n, a in axes.items()
    ]
    actions = [
        {"name": n, "choices": list(part.choices), "meaning": part.meaning} for n, part in meanings.parts.items()
    ]
    return {"recipe": setup.recipe.name, "settings": settings, "features": features, "actions": actions}
