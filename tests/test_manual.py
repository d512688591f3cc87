"""The manual is true: its examples run and print what it says, and its generated pages are current."""

import importlib
import inspect
import re

import pytest
from manual import generated
from manual.examples import BLOCK, PAGES, ROOT, agrees, examples, refreshed, run
from robocode.real_game import needs_robocode
from systems.marks import AS_RECORDED


def name(page):
    return page.relative_to(ROOT).as_posix()


def case(page):
    exports = any(".jar" in example.text for example in examples(page))
    return pytest.param(page, id=name(page), marks=[needs_robocode] if exports else [])


@pytest.mark.slow
@pytest.mark.parametrize("page", [case(page) for page in PAGES if examples(page)])
def test_the_examples_run_and_print_what_is_stated(page, tmp_path):
    blocks = examples(page)
    for block, printed in zip(blocks, run(blocks, tmp_path), strict=True):
        advice = f"If this is right, run: python tests/refresh_manual.py {name(page)}"
        if block.output and AS_RECORDED:
            assert agrees(block.output, printed), f"{block.text}\nprinted\n{printed}\n{advice}"


def test_a_stated_output_must_agree_in_every_digit_and_can_be_refreshed():
    stated, printed = "...\nwon  98.5%\n...\n", "It took 3 s.\nwon 100.0%\n"
    assert not agrees(stated, printed)
    assert not agrees("won 100.0%\n", printed)
    assert refreshed(stated, printed) == "...\nwon 100.0%\n...\n"
    assert agrees(refreshed(stated, printed), printed)


@pytest.mark.parametrize("page", generated.PAGES)
def test_the_generated_pages_are_current(page):
    assert (ROOT / page).read_text("utf-8") == generated.PAGES[page](), "Run: python tests/refresh_manual.py"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_commands_can_be_pasted_into_any_shell(page):
    for example in examples(page):
        if example.kind == "sh":
            outside_quotes = re.sub(r'"[^"$%`!\\\n]*"', "", example.text)
            assert not re.findall(r"[^\w\s./:=+-]", outside_quotes), example.text


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def test_the_api_reference_leaves_out_no_function_or_class():
    """The site shows only what has a docstring."""
    modules = [importlib.import_module(each) for page in PAGES for each in re.findall(r"(?m)^::: (.*)", prose(page))]
    exported = [getattr(module, each) for module in modules for each in getattr(module, "__all__", ())]
    definitions = [each for each in exported if inspect.isfunction(each) or inspect.isclass(each)]
    assert definitions
    assert [each.__name__ for each in definitions if not each.__doc__] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_is_in_the_index_and_the_menu():
    pages = {page.relative_to(ROOT / "docs").as_posix() for page in PAGES[1:]}
    assert pages == set(re.findall(r'"([\w/-]+\.md)"', (ROOT / "zensical.toml").read_text("utf-8")))
    assert pages - {"index.md"} == set(re.findall(r"\(([\w/-]+\.md)\)", (ROOT / "docs/index.md").read_text("utf-8")))
