"""Runs the examples in README.md and docs/*.md.

Each page runs top to bottom in a fresh folder that holds a copy of examples/. Each recipe
runs by itself, after the opening of its page.

- ```python blocks share one namespace.
- ```sh blocks each run in `bash -e -o pipefail`, with the sqlnb command on PATH. Close a database
  file in Python before a command opens it.
- ```sql blocks run on the page's `db` if a Python block has made one, else on sqlnb.duckdb.
- Blocks in any other language are not run.

A comment on the line above a block changes this:

    <!-- not run -->    The block installs something, or needs a server.
    <!-- printed -->    The block is output: the last Python or sh block must have printed it.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

import duckdb
import pytest

from tests.support import ROOT
from tests.support.pages import BLOCK, PAGES

RECIPES = "docs/recipes.md"


def headings(text):
    return re.findall(r"^## (.*)", text, re.MULTILINE)


class Reader:
    """Follows one page, in the current folder."""

    def __init__(self, page):
        self.page = page
        self.names = {"__name__": "__main__"}
        self.printed = ""
        self.selected = {}

    def follow(self, section=None):
        """Runs every block, or those of one section and those above the first heading."""
        text = (ROOT / self.page).read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            above = headings(text[: block.start()])
            if section and above and above[-1] != section:
                continue
            code = textwrap.dedent(block["code"])
            # Padding makes an error's line number the page's.
            padded = "\n" * text.count("\n", 0, block.start("code")) + code
            if block["marker"] == "printed":
                assert code.strip() in self.printed
            elif not block["marker"] and block["language"] in ("python", "sh", "sql"):
                getattr(self, block["language"])(padded)

    def python(self, code):
        with redirect_stdout(io.StringIO()) as stdout:
            exec(compile(code, ROOT / self.page, "exec"), self.names)
        self.printed = stdout.getvalue()

    def sh(self, code):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", code],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{code.strip()}\n{done.stderr}"
        self.printed = done.stderr + done.stdout

    def sql(self, code):
        if "db" in self.names:
            result = self.names["db"].sql(code)
            self.selected[code] = [] if result is None else result.fetchall()
        else:
            with duckdb.connect("sqlnb.duckdb") as connection:
                self.selected[code] = connection.execute(code).fetchall()


@pytest.fixture
def follow(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def followed(page, section=None):
        reader = Reader(page)
        reader.follow(section)
        return reader

    return followed


@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("README.md", RECIPES)])
def test_examples_run(page, follow):
    follow(page)


@pytest.mark.parametrize("recipe", headings((ROOT / RECIPES).read_text(encoding="utf-8")))
def test_recipe_runs_by_itself(recipe, follow):
    follow(RECIPES, recipe)


def test_readme_runs_and_its_join_equals_predict(follow):
    reader = follow("README.md")
    [joined] = [rows for query, rows in reader.selected.items() if "SUM(LN(" in query]
    model = reader.names["db"].model("churn")
    scores = model.predict("examples/new_customers.csv").select("id, p_no, p_yes").fetchall()
    predicted = {(id, "no"): p for id, p, _ in scores} | {(id, "yes"): p for id, _, p in scores}

    assert len(joined) == 10
    assert {(id, name): p for id, name, p in joined} == pytest.approx(predicted, abs=1e-9)
