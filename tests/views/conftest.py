import pytest
from playwright.sync_api import sync_playwright
from views.browsers import start_chromium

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
def duel(tank):
    return qarena.watch(tank, "Fire")


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    settings = {"game.half_seconds": 5, "evaluation_rounds": 20}
    return qarena.train("soccer-team", rounds=4, settings=settings, out=tmp_path_factory.mktemp("team") / "team")


@pytest.fixture(scope="session")
def goals_and_match(team):
    """The first short match that has a goal."""
    for seed in range(20):
        rules = {"seed": seed, "settings": {"game.half_seconds": 40}}
        goals = [player["goals"] for player in qarena.play(team, "scripted", rounds=1, **rules)["players"]]
        if any(goals):
            return goals, qarena.watch(team, "scripted", **rules)
    return pytest.fail("Nobody scores.")


@pytest.fixture(scope="session")
def match(goals_and_match):
    return goals_and_match[1]


@pytest.fixture(scope="session")
def sweep_report(sweep):
    return qarena.report(sweep)


@pytest.fixture(scope="session")
def tank_report(tank):
    return qarena.report(tank, features=["distance", "bearing", "hit_wall"])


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
        "STATE_MEANINGS = ACTION_MEANINGS = {NAME: NAME}\n"
    )
    settings, out = {"name": HOSTILE, "evaluation_rounds": 10}, folder / "=cmd&amp;'"
    return qarena.train("gridworld", task=folder / "task.py", rounds=200, settings=settings, out=out)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield start_chromium(playwright)


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML from a file. The test fails if the page logs anything, opens a dialog or asks for anything."""
    page, trouble, path = browser.new_page(), [], tmp_path / "page.html"
    for event in ("console", "pageerror"):
        page.on(event, lambda happening: trouble.append(happening))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or trouble.append(request))

    def opened(html, width=1280, height=800):
        path.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []
