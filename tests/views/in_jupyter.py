"""Both pages inside a real Jupyter notebook. This takes long, so only `.ci/run` names it: pytest does not find it."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

CELLS = (
    "import qarena\nrun = qarena.train('gridworld', rounds=250)\nqarena.report(run)",
    "qarena.watch(run)",
)
OFFLINE = ("--LabApp.extension_manager=readonly", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
PATIENCE_SECONDS = 180


@pytest.fixture
def notebook(here):
    """The address of a notebook with these cells, on a server that listens on loopback only."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel), "a.ipynb"
    )
    own = {f"JUPYTER_{kind}_DIR": str(here / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    own["JUPYTER_TOKEN"] = secrets.token_hex()
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", *OFFLINE]
    with subprocess.Popen(command, env=os.environ | own) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not list(here.glob("RUNTIME/jpserver-*.html")):  # it is written after the .json
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            address = json.loads(next(here.glob("RUNTIME/jpserver-*.json")).read_text())["url"]
            yield f"{address}notebooks/a.ipynb?token={own['JUPYTER_TOKEN']}"
        finally:
            server.terminate()


def test_a_notebook_shows_a_report_and_plays_a_replay(browser, notebook, here):
    page = browser.new_page(viewport={"width": 1280, "height": 2100})
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    page.goto(notebook)
    page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]", state="attached")
    page.locator(".jp-Cell .cm-content").first.click()
    for _ in CELLS:
        page.keyboard.press("Shift+Enter")
    report, replay = (page.locator(".jp-OutputArea iframe").nth(number).content_frame for number in range(2))
    assert report.locator("#finding").inner_text().startswith("The robot has learned.")
    with page.expect_download() as started:
        report.get_by_label("Save Reward as CSV").click()
    assert started.value.path().read_text().startswith("run,seeds,round,reward")

    replay.get_by_text("Chosen at step 0").click()
    page.screenshot(path=here / "notebook.png")
    page.keyboard.press("Space")
    expect(replay.locator("#call")).to_contain_text("wins", timeout=1000 * PATIENCE_SECONDS)
