"""The manual's examples run, each page's in order in one folder. `hurry/` cuts their long trainings short."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import numpy as np
import pytest
from robocode.real_game import needs_robocode

from qarena.core.settings import validated
from qarena.lab.recipes import Recipe
from qarena.lab.training.setup import Setup

TESTS = Path(__file__).parent
ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n((?s:.*?))^```|(?<=\n\n)((?:    .*\n)+)", re.MULTILINE)
NOT_EXAMPLES = ("java", "text")
NEEDS_MORE = re.compile(r"pip install|benchmarks/|dask scheduler")
"""`.ci/run` installs qarena. The others take long, or need a cluster or another project's packages."""
USERS_FILES = {"duel.battle": "legacy-keys.battle", "LUT.txt": "lut-flat-header.txt"}


def examples(page):
    """Each block's language and text. An indented block is an example if it starts with a command."""
    for kind, text, indented in BLOCK.findall(page.read_text("utf-8")):
        if indented:
            kind, text = "sh" if indented.split()[0] in ("qarena", "python") else "text", textwrap.dedent(indented)
        if kind not in NOT_EXAMPLES and not NEEDS_MORE.search(text):
            yield kind, text


def edits(diff):
    """A program that makes a diff's changes, each in the one place that fits."""
    name, _, hunks = diff.removeprefix("--- ").partition("\n")
    steps = [f"file = pathlib.Path({name!r})"]
    for hunk in hunks.split("@@\n"):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != other) for other in "+-")
        steps += [f"before, after = file.read_text().split({old!r})", f"file.write_text(before + {new!r} + after)"]
    return "\n".join(steps)


def as_python(kind, text):
    match kind:
        case "python":
            return text
        case "sh" | "console":
            return f"subprocess.run(['sh', '-ec', {text!r}], check=True)"
        case "diff":
            return edits(text)
        case "toml":
            validated(Recipe, tomllib.loads(text))
            named = re.match(r"# (\S+\.toml)\n", text)
            return f"pathlib.Path({named[1]!r}).write_text({text!r})" if named else ""
    pytest.fail(f"Nothing runs a block marked {kind!r}.")


@pytest.fixture
def clone(here):
    """What a reader's folder holds: parts of the repository, and the files of their own that pages speak of."""
    shutil.copytree(ROOT / "examples", here / "examples")
    shutil.copytree(TESTS / "data/tanks/traces", here / "tests/data/tanks/traces")
    for name, source in USERS_FILES.items():
        shutil.copy(TESTS / "data/inputs" / source, here / name)
    np.savez(here / "learned.npz", **Setup.of("tank-classic", {}).new_learner().arrays)
    return here


def case(page):
    return pytest.param(page, id=page.name, marks=[needs_robocode] * (".jar" in str(list(examples(page)))))


@pytest.mark.parametrize("page", [case(page) for page in PAGES if any(examples(page))])
def test_the_examples_run(page, clone):
    steps = ["import subprocess, pathlib", *(as_python(kind, text) for kind, text in examples(page))]
    (clone / "page.py").write_text("\n".join(steps), "utf-8")
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    for name, first in (("PATH", Path(sys.executable).parent), ("PYTHONPATH", TESTS / "hurry")):
        environment[name] = os.pathsep.join([str(first), *filter(None, [os.environ.get(name)])])
    done = subprocess.run([sys.executable, "page.py"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)
