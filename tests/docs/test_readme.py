import re

import pytest

from app.engine.durations import format_duration, parse_duration
from app.engine.namespace import Namespace
from app.engine.settings import settings_of
from tests.support.pages import ROOT, run_page

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])


def test_its_examples_print_what_it_says(start_server, tmp_path):
    *_, own_workflow = run_page("README.md", start_server("--demo"), tmp_path)
    assert re.findall(r'"body":"(\w+)"', own_workflow) == ["You", "said", "hi"]


def test_it_links_to_every_page_of_the_manual():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def value_of(text):
    if text in ("true", "false"):
        return text == "true"
    if text[-1] in "smhd":
        return format_duration(parse_duration(text))
    number, _, unit = text.replace(",", "").partition(" ")
    return int(number) * 1024 ** ["", "KiB", "MiB", "GiB"].index(unit)


def test_the_limits_page_has_every_setting_once_with_its_default():
    page = (ROOT / "docs/limits.md").read_text()
    rows = re.findall(r"^\| `(\w+\.\w+)` \| ([^|]+) \|", page, re.MULTILINE)
    listed = [(name, value_of(default)) for name, default in rows]
    assert sorted(listed) == sorted(settings_of(Namespace(name="any")).items())
