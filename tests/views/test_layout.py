"""The pages on paper, on a phone, in the dark and to a screen reader."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from views.reading import boxes, watched

A4_WIDTH = 688  # in pixels, within the margins
FINGER = 44


def test_a_printed_report_has_every_column_on_few_pages(visit, tank_report):
    page = visit(tank_report.html, A4_WIDTH)
    page.emulate_media(media="print", color_scheme="dark")
    assert max(box["right"] for box in boxes(page, ":is(td, th, img)")) <= A4_WIDTH
    first, second, *_ = boxes(page, "img")
    assert first["top"] == second["top"]
    style = page.evaluate("({ ...getComputedStyle(document.documentElement) })")
    assert (style["printColorAdjust"], style["backgroundColor"]) == ("exact", "rgb(255, 255, 255)")
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 4


def test_a_phone_shows_the_results_first_and_its_buttons_fit_a_finger(visit, sweep_report):
    page = visit(sweep_report.html, 390, 844)
    assert all(box["right"] <= 390 and box["bottom"] <= 844 for box in boxes(page, "#results :is(th, b)"))
    assert min(min(box["width"], box["height"]) for box in boxes(page, ":is(button, select)")) >= FINGER
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(("width", "height", "least"), [(1366, 650, 32), (844, 390, FINGER), (360, 640, FINGER)])
def test_the_field_and_all_controls_are_in_view(visit, duel, width, height, least):
    page = watched(visit, duel, width, height)
    controls, (field,) = boxes(page, ":is(#play, #speed, .stepper button)"), boxes(page, "canvas")
    assert len(controls) == 8
    assert all(box["right"] <= width and box["bottom"] <= height and box["height"] >= least for box in controls)
    assert field["height"] > 0.35 * height


def test_both_pages_have_a_dark_theme_and_distinct_names_for_their_buttons(visit, sweep_report, duel):
    for view in (sweep_report, duel):
        page = visit(view.html, 1000, 1000)
        page.emulate_media(color_scheme="dark")
        shades = np.array(Image.open(io.BytesIO(page.screenshot())).convert("L"))
        assert 0 < (shades > 200).mean() < 0.05
        names = page.locator("button").evaluate_all("all => all.map(each => each.ariaLabel ?? each.textContent)")
        assert len(names) == len(set(names)) > 5


def test_the_menu_and_the_maps_agree_after_going_back(visit, tank_report, tmp_path):
    page = visit(tank_report.html)
    page.select_option("#pair", index=2)
    (tmp_path / "other.html").write_text("<link rel=icon href='data:,'>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert page.locator(".pair img:visible").first.get_attribute("alt") == f"Policy over {page.input_value('#pair')}"
