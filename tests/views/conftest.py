import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import qarena

HOSTILE = "=1+1 <img src=x onerror=alert(1)> &amp; $\\frac$ \"'"


@pytest.fixture(scope="session")
def tank(tmp_path_factory):
    out = tmp_path_factory.mktemp("tank") / "pupil"
    return qarena.train("tank-classic", vs=["Fire", "Walls"], rounds=300, settings={"evaluation_rounds": 50}, out=out)


@pytest.fixture(scope="session")
def sweep(tmp_path_factory):
    out, settings = tmp_path_factory.mktemp("sweep") / "sweep", {"evaluation_rounds": 50}
    return qarena.sweep("gridworld", {"learner.alpha": [0.1, 0.5]}, rounds=250, settings=settings, out=out)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A grid run in which every name that users choose looks like a formula, HTML and TeX."""
    folder = tmp_path_factory.mktemp("hostile")
    (folder / "task.py").write_text(
        "from qarena import Choice\n"
        "from qarena.tasks.gridworld import Settings, act, allowed, reward, state\n"
        f"NAME = {HOSTILE + '</script>'!r}\n"
        "STATE = {NAME: Choice([NAME, '@b']), 'column': Choice(3)}\n"
        "ACTIONS = ['up', NAME, 'down', 'left']\n"
    )
    settings, out = {"name": HOSTILE, "evaluation_rounds": 10}, folder / "=cmd&amp;'"
    return qarena.train("gridworld", task=folder / "task.py", rounds=200, settings=settings, out=out)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("These tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML from a file. The test fails if the page logs anything, opens a dialog or asks for anything."""
    page, trouble, path = browser.new_page(), [], tmp_path / "page.html"
    for event in ("console", "pageerror"):
        page.on(event, lambda happening: trouble.append(happening))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))

    def opened(html, width=1280):
        path.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []
