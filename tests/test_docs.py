"""The manual holds together: its links lead somewhere, and its index lists every page."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
INDEX = ROOT / "docs/README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
KIT_READMES = sorted(ROOT.glob("sample_bots/kits/*/README.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL, *KIT_READMES]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings: a repeated one gets -1, -2 and so on."""
    found = set()
    for heading in re.findall(r"(?m)^#+ (.+)$", prose(page)):
        plain = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = plain, 0
        while anchor in found:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        found.add(anchor)
    return found


def relative_links(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if "://" not in link]


def target(page, link):
    path = link.partition("#")[0]
    return (page.parent / path).resolve() if path else page


def resolves(page, link):
    file, anchor = target(page, link), link.partition("#")[2]
    return file.exists() and (not anchor or anchor in anchors(file))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_anchor_resolves(page):
    assert [link for link in relative_links(page) if not resolves(page, link)] == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A bot's `log`\n```sh\n# A comment\n```\n"
        "[good](page.md#a-bots-log) [good](#a-bots-log) [bad](#a-comment) [`bad`](gone.md)\n"
    )
    assert [link for link in relative_links(page) if not resolves(page, link)] == ["#a-comment", "gone.md"]


def test_every_page_that_the_code_or_a_kit_names_exists():
    sources = [path for path in (ROOT / "arena").rglob("*") if path.suffix in (".py", ".html", ".js", ".proto")]
    named = [
        (str(source.relative_to(ROOT)), page)
        for source in [*sources, *KIT_READMES]
        for page in re.findall(r"docs/[\w/-]+\.md", source.read_text(encoding="utf-8"))
    ]
    assert named
    assert [(source, page) for source, page in named if not (ROOT / page).is_file()] == []


def test_the_index_lists_every_page():
    listed = {target(INDEX, link) for link in relative_links(INDEX)}
    assert [page for page in MANUAL if page != INDEX and page not in listed] == []


def test_every_module_that_the_architecture_page_names_exists():
    page = (ROOT / "docs/contributors/architecture.md").read_text(encoding="utf-8")
    modules = set(re.findall(r"[\w/]+\.py\b", page))
    assert modules
    assert {name for name in modules if not (ROOT / "arena" / name).is_file() and not (ROOT / name).is_file()} == set()
