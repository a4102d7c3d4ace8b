"""The report as Chromium lays it out, wide and narrow."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support.processes import PATIENCE_SECONDS
from tests.support.programs import unavailable

ODD = [
    "</script><script>document.title = 'ran'</script>",
    "{{ 7 * 7 }} {% raw %}",
    "\"'><img src=x onerror=alert(1)>",
    "外卖很好吃",
    "</text></svg><h1>",
    "__proto__",
    "a.b[0]\\ &amp;",
]

# The page may run no script, so another one frames it and takes its measure.
INSPECTOR = """<!doctype html><pre></pre>
<iframe src="report.html" style="border: 0; width: WIDTHpx; height: 800px"></iframe>
<script>onload = () => {
    const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
    all("details").forEach(one => one.open = true);
    const boxes = selector => all(selector).map(one => one.getBoundingClientRect());
    document.querySelector("pre").textContent = JSON.stringify({
        title: page.title,
        text: page.body.innerText,
        labels: all("svg text").map(one => one.textContent),
        tags: all("*").map(one => one.localName),
        loaded: frames[0].performance.getEntriesByType("resource").length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        chartWidths: boxes("svg").map(box => box.width),
        leftmost: Math.min(...boxes("svg text").map(box => box.left)),
        smallest: Math.min(...boxes("svg text").map(box => box.height || 99)),
    });
}</script>"""


@pytest.fixture
def inspect(tmp_path):
    """Opens report.html at a width."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        unavailable("needs chromium on the PATH", "SQLNB_REQUIRE_BROWSER")

    def inspected(width):
        inspector = tmp_path / "inspector.html"
        inspector.write_text(INSPECTOR.replace("WIDTH", str(width)))
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--dump-dom",
            "--disable-background-networking",
            "--disable-component-update",
            "--hide-scrollbars",
            "--allow-file-access-from-files",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [browser, *flags, f"--user-data-dir={tmp_path}/{width}", inspector.as_uri()]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS
        )
        found = re.search("<pre>(.+?)</pre>", done.stdout, re.DOTALL)
        assert found, done.stderr
        return json.loads(html.unescape(found[1]))

    return inspected


def test_a_browser_shows_it_offline_with_users_text_as_text(db, inspect, tmp_path):
    rows = dict.fromkeys(ODD[:4], ODD * 6) | {
        "long" * 50: ["x" * 300, "x" * 301, "nul\0bell\a"] * 14,
        "words": ["好吃 good", *["难吃 bad <b>"] * 6] * 6,
        "size": [float(at) for at in range(42)],
        ODD[4]: ODD * 6,
    }
    model = db.fit(ODD[0].split(".")[0], rows, ODD[4], kinds={"words": "text", "size": "gaussian"})
    page = model.report(tmp_path / "report.html", rows).read_text(encoding="utf-8")
    assert not re.search(r"<[^>]*\s(src|href|xlink:href)=", re.sub('"[^"<>]*"', "", page))
    for width in (1280, 360):
        seen = inspect(width)
        assert seen["title"] == f"{model.name}: model report"
        assert all(text in seen["text"] for text in ODD)
        assert {"外卖很好吃", "__proto__", "{{ 7 * 7 }} {% raw %}", "好吃"} <= set(seen["labels"])
        assert not {"script", "img", "link"} & set(seen["tags"]) and seen["tags"].count("h1") == 1
        assert len(seen["chartWidths"]) == 12 and min(seen["chartWidths"]) > 250
        assert (seen["loaded"], seen["overflow"]) == (0, 0)
        assert seen["leftmost"] >= 0 and seen["smallest"] >= 8
