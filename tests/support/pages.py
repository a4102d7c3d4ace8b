"""The manual's pages, and the blocks of code in them."""

import re

from tests.support import ROOT

PAGES = [
    "README.md",
    *sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/*.md")),
]
BLOCK = re.compile(
    r"^(?: *<!-- (?P<marker>not run|printed) -->\n)?"
    r" *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
