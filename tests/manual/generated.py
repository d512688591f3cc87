"""The reference pages that are written from the code: commands and settings."""

import inspect
import json
import re
from typing import Literal, get_args, get_origin

import typer

from qarena.cli.main import app
from qarena.core.settings import dotted_fields
from qarena.games import MODULES, game_named
from qarena.lab.recipes import Recipe

NOTE = "<!-- Generated from the code by `python tests/refresh_manual.py`. Do not edit. -->"

COMMANDS = """# Commands

Each command has `--help`, and is also [a function of `qarena`](api/qarena.md) with the same name. Two names differ:
`list` is `catalogue` in Python, and `import` is `import_table` or `import_policy`.

| Exit status | Meaning |
|---|---|
| 0 | The command succeeded. |
| 1 | A check or the work failed. |
| 2 | The input was bad. |
| 130 | You pressed Ctrl-C. |"""

SETTINGS = """# Settings

You can write a setting in a recipe, or give it on the command line as `--set learner.alpha=0.05`. In a recipe, the part
before the last dot is the section:

```toml
rounds = 2000

[learner]
alpha = 0.05
```

The defaults below apply when a recipe does not give a value. `qarena list RECIPE` shows the values of one recipe.
It also shows the settings that its task adds, which are the fields of the task's class `Settings`.

`game.name` chooses the game, which is `tanks` by default."""

BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def table(header, rows):
    lines = [f"| {' | '.join(cell.replace('|', ' or ') for cell in row)} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def parameter_row(parameter):
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        forms = [value]
    else:
        forms = [name if parameter.is_flag else f"{name} {value}" for name in parameter.opts]
    meaning = re.sub(r"\[default: (.*)\]", r"Default: \1.", parameter.help or "")
    if parameter.required:
        meaning += " Required."
    elif parameter.default:
        meaning += f" Default: {parameter.default}."
    return ", ".join(f"`{form}`" for form in forms), meaning


def commands():
    parts = [NOTE, COMMANDS]
    for name, command in typer.main.get_command(app).commands.items():
        rows = [parameter_row(parameter) for parameter in command.params]
        parts += [f"## qarena {name}", inspect.cleandoc(command.help), table(("Argument", "Meaning"), rows)]
    return "\n\n".join(parts) + "\n"


def number(limit):
    return f"{limit:,.12g}" if limit < 10**7 else f"{limit:.2g}".replace("e+0", "e").replace("e+", "e")


def allowed(field):
    """A sentence with a setting's choices or its bounds, if it has any."""
    if get_origin(field.annotation) is Literal:
        return "Allowed: " + ", ".join(f"`{choice}`" for choice in get_args(field.annotation)) + "."
    limits = [(words, getattr(rule, key, None)) for key, words in BOUNDS.items() for rule in field.metadata]
    bounds = [f"{words} {number(limit)}" for words, limit in limits if limit is not None]
    return f"Allowed: {' and '.join(bounds)}." if bounds else ""


def settings_table(fields):
    rows = []
    for name, field in fields.items():
        default = "unset" if field.default is None else f"`{json.dumps(field.default)}`"
        rows.append((f"`{name}`", default, f"{field.description} {allowed(field)}".strip()))
    return table(("Setting", "Default", "Meaning"), rows)


def settings():
    parts, sections = [NOTE, SETTINGS], {}
    for dotted, field in dotted_fields(Recipe).items():
        section, _, name = dotted.rpartition(".")
        sections.setdefault(section or "The top of a recipe", {})[name] = field
    sections |= {f"game, for {name}": dotted_fields(game_named(name).settings) for name in MODULES}
    for title, fields in sections.items():
        parts += [f"## {title}", settings_table(fields)]
    return "\n\n".join(parts) + "\n"


PAGES = {"docs/reference/commands.md": commands, "docs/reference/settings.md": settings}
