"""Reading a page or a figure as a person sees it."""

from xml.etree import ElementTree

from playwright.sync_api import expect


def watched(visit, replay, *size):
    page = visit(replay.html, *size)
    expect(page.locator("#clock")).to_contain_text(f"step 0 of {len(replay.recording.frames) - 1}")
    return page


def step_of(page):
    return int(page.inner_text("#clock").split()[-3])


def number(text):
    return float(text.split()[0].rstrip("°,").replace("\N{MINUS SIGN}", "-"))


def column(page, table, place):
    return page.locator(f"#{table} tr > :nth-child({place})").all_inner_texts()


def boxes(page, selector):
    """Where each visible element is, with `left`, `right`, `top`, `bottom`, `width` and `height`."""
    found = page.locator(f"{selector}:visible").evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")
    assert found
    return found


def texts(figure):
    return [node.text for node in ElementTree.fromstring(figure.image("svg")).iter("{http://www.w3.org/2000/svg}text")]
