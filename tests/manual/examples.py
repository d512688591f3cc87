"""Run the examples of a page as a reader would, in order and in one folder. docs/how-to/extend.md has the rules."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qarena.core.settings import validated
from qarena.lab.recipes import Recipe
from qarena.lab.training.setup import Setup

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
DATA = ROOT / "tests/data"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```output\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
NOT_RUN = ("bash", "bat", "java", "text")
USERS_FILES = {"duel.battle": "legacy-keys.battle", "LUT.txt": "lut-flat-header.txt"}
NEXT_BLOCK = "--- the next block ---\n"


class Example(NamedTuple):
    kind: str
    text: str
    output: str | None
    output_span: tuple[int, int]


def examples(page):
    found = []
    for block in BLOCK.finditer(page.read_text("utf-8")):
        kind, text, output = block.groups()
        if kind == "bash" and output:  # it installs qarena first, which the tests' Python already has
            kind, text = "sh", text.rpartition(".venv/bin/")[2]
        if kind not in NOT_RUN:
            found.append(Example(kind, text, output, block.span(3)))
    return found


def edits(diff):
    """A program that makes a diff's changes, each in the one place that fits."""
    name, _, hunks = diff.removeprefix("--- ").partition("\n")
    steps = [f"file = pathlib.Path({name!r})"]
    for hunk in hunks.split("@@\n"):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != other) for other in "+-")
        steps += [f"before, after = file.read_text().split({old!r})", f"file.write_text(before + {new!r} + after)"]
    return "\n".join(steps)


def saved(text):
    """A program that saves a block whose first line names a file, or else nothing."""
    named = re.match(r"# (\S+\.(toml|py))\n", text)
    return f"pathlib.Path({named[1]!r}).write_text({text!r})" if named else ""


def as_python(example):
    match example.kind:
        case "python":
            return saved(example.text) or example.text
        case "sh":
            commands = [shlex.split(line) for line in example.text.splitlines()]
            starts = {"qarena": [sys.executable, "-m", "qarena"], "python": [sys.executable]}
            return "\n".join(f"subprocess.run({starts[name] + rest!r}, check=True)" for name, *rest in commands)
        case "diff":
            return edits(example.text)
        case "toml":
            validated(Recipe, tomllib.loads(example.text))
            return saved(example.text)
    raise ValueError(f"Nothing runs a block marked {example.kind!r}.")


def furnish(folder):
    """Give a folder what a reader's holds: parts of the clone, and the files of their own that pages speak of."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copytree(DATA / "tanks/traces", folder / "tests/data/tanks/traces")
    shutil.copytree(DATA / "royale/traces/samples", folder / "tests/data/royale/traces/samples")
    for name, source in USERS_FILES.items():
        shutil.copy(DATA / "inputs" / source, folder / name)
    np.savez(folder / "learned.npz", **Setup.of("tank-classic", {}).new_learner().arrays)


def run(blocks, folder):
    """What each block prints. Trainings are cut short once no stated output depends on them."""
    furnish(folder)
    steps = ["import os, pathlib, subprocess"]
    for number, block in enumerate(blocks):
        if not any(later.output for later in blocks[number:]):
            steps.append("os.environ['MANUAL_HURRY'] = 'yes'")
        steps += [as_python(block), f"print(end={NEXT_BLOCK!r})"]
    (folder / "page.py").write_text("\n".join(steps), "utf-8")
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    paths = [str(HERE / "hurry"), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment |= {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1", "COLUMNS": "100"}
    command = [sys.executable, "-u", "page.py"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return re.sub(r" +\n", "\n", done.stdout).split(NEXT_BLOCK)[:-1]


def pattern(output, numbers=re.escape):
    """A stated output as a regular expression, with a group for each part between lines of `...`."""
    return r"(?:.*\n)*?".join(f"({numbers(part)})" for part in re.split(r"(?m)^\.\.\.\n", output))


def agrees(output, printed):
    return re.fullmatch(pattern(output), printed) is not None


def refreshed(output, printed):
    """The stated output with the numbers that were printed. If more than numbers has changed, it is all replaced."""

    def any_numbers(part):
        return r"[-+ \d.,]*".join(map(re.escape, re.split(r"[-+ \d.,]+", part)))

    found = re.fullmatch(pattern(output, any_numbers), printed)
    return "...\n".join(found.groups()) if found else printed
