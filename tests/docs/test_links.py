import re

import pytest

from tests.support.pages import ROOT, blocks_of

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")])
# A page may leave `app/` out of a path.
SOURCE_FOLDERS = ["", "app"]
SOURCE_PATH = re.compile(
    r"`((?:app|sdk|sql|tests|scripts|bench|examples|routers|services|store|engine)/[\w./-]*)`"
)


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page_of_the_manual_once():
    _, table = (ROOT / "README.md").read_text().split("## Manual")
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", table)
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_what_a_page_links_to_or_names_exists(page):
    prose = prose_of(page)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    written_by_the_reader = {block.markers.get("file") for block in blocks_of(page.read_text())}
    for path in set(SOURCE_PATH.findall(prose)) - written_by_the_reader:
        assert any((ROOT / folder / path).exists() for folder in SOURCE_FOLDERS), path
