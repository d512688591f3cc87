"""The manual's examples run. Blocks marked sh, python and toml count; those marked console need more than qarena."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from robocode.real_game import needs_robocode

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    return [(kind, text) for kind, text in BLOCK.findall(page.read_text("utf-8")) if "pip install" not in text]


def case(page):
    return pytest.param(page, id=page.name, marks=[needs_robocode] * (".jar" in str(examples(page))))


@pytest.mark.parametrize("page", [case(page) for page in PAGES if examples(page)])
def test_the_examples_run(page, here):
    shutil.copytree(ROOT / "examples", here / "examples")
    steps = ["import subprocess, pathlib"]
    for kind, text in examples(page):
        if kind == "sh":
            steps.append(f"subprocess.run(['sh', '-ec', {text!r}], check=True)")
        elif kind == "python":
            steps.append(text)
        elif named := re.match(r"# (\S+\.toml)\n", text):
            steps.append(f"pathlib.Path({named[1]!r}).write_text({text!r})")
    (here / "page.py").write_text("\n".join(steps), "utf-8")
    headless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run([sys.executable, "page.py"], env=headless | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
