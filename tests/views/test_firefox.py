"""The pages in Debian's Firefox, opened as files. What does not depend on the browser is tested in Chromium."""

import base64
import io

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from views.browsers import start_firefox


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def firefox(folder):
    """It has the window of a phone."""
    with start_firefox(folder) as driver:
        driver.browsing_context.set_viewport(driver.current_window_handle, {"width": 390, "height": 844})
        yield driver


def find(firefox, selector):
    return firefox.find_element(By.CSS_SELECTOR, selector)


def wait(firefox, condition):
    WebDriverWait(firefox, 60, 0.1).until(lambda _: condition())


def test_a_replay_plays_and_explains(firefox, folder, duel):
    firefox.get(duel.save(folder / "replay.html").as_uri())
    wait(firefox, lambda: find(firefox, "#clock").text)
    assert find(firefox, "#choice").text == duel.recording.logs[0].decisions[0].choice
    field = Image.open(io.BytesIO(find(firefox, "canvas").screenshot_as_png)).convert("RGB")
    assert len(field.getcolors(10**6)) > 50
    assert firefox.execute_script("return document.documentElement.scrollWidth") <= 390

    find(firefox, "[aria-label='Next event']").click()
    assert "hits" in find(firefox, "#call").text
    ActionChains(firefox).send_keys(Keys.SPACE).perform()  # the button has the focus, and must not be pressed again
    assert find(firefox, "#play").text == "Pause"
    ActionChains(firefox).send_keys(Keys.END).perform()
    assert find(firefox, "#call").text == duel.recording.outcome


def test_a_report_shows_saves_and_prints(firefox, folder, sweep_report):
    firefox.get(sweep_report.save(folder / "report.html").as_uri())
    assert " ".join(find(firefox, "#finding").text.split()) == sweep_report.finding
    assert firefox.execute_script("return document.documentElement.scrollWidth") <= 390
    assert firefox.execute_script("return [...document.images].every((image) => image.naturalWidth > 0)")

    find(firefox, "[data-name=wins] [data-save=png]").click()
    saved = folder / "wins.png"
    wait(firefox, lambda: saved.exists() and b"IEND" in saved.read_bytes())
    assert (0x00, 0x72, 0xB2) in {colour for _, colour in Image.open(saved).convert("RGB").getcolors(10**6)}
    assert base64.b64decode(firefox.print_page()).startswith(b"%PDF")
