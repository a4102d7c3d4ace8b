"""Every link in the manual leads to a file, and to a heading if it names one."""

import re
from collections import Counter

import pytest

from tests.support import ROOT
from tests.support.pages import BLOCK, PAGES


def prose(file):
    return BLOCK.sub("", file.read_text(encoding="utf-8"))


def anchors(file):
    """As GitHub makes them: without punctuation, and numbered if a heading repeats."""
    seen = Counter()
    for heading in re.findall(r"^#+ +(.*)", prose(file), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(file):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = file.parent / path if path else file
        return target.exists() and (not anchor or anchor in anchors(target))

    return [
        link
        for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(file))
        if not leads_somewhere(link)
    ]


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md", "examples/README.md"])
def test_links_lead_somewhere(page):
    assert broken_links(ROOT / page) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "a.md").write_text("# dbt's `fit`, twice\n## Same\n## Same\n```sh\n# code\n```\n")
    good = ["a.md", "a.md#dbts-fit-twice", "a.md#same-1", "#own", "https://example.com/#x"]
    bad = ["c.md", "a.md#own", "a.md#code", "a.md#same-2", "#same"]
    (tmp_path / "b.md").write_text("# Own\n" + " ".join(f"[x]({link})" for link in good + bad))
    assert broken_links(tmp_path / "b.md") == bad
