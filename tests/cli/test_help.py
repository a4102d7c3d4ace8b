"""Help, the version, and completion in a real shell."""

import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from typer.main import get_command

import sqlnb
from sqlnb.cli import app
from tests.support import ROOT
from tests.support.command import invoked, printed
from tests.support.rows import TEXTBOOK


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands(get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_the_command_accepts(name):
    example = re.search(rf"Example: sqlnb {name}\b(.*)\n\Z", printed(*name.split(), "--help"))
    assert example
    # A usage error would be raised here.
    COMMANDS[name].make_context(name, shlex.split(example[1].split(" > ")[0]))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_lists_the_command(name):
    assert f"`sqlnb {name}" in (ROOT / "docs/command-line.md").read_text(encoding="utf-8")


def test_a_missing_option_is_named():
    assert "Missing option '--label'" in invoked("fit", "m", "rows.csv").output


def test_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert printed("--version") == f"sqlnb {project['version']}\n"


def test_completion_in_bash(tmp_path):
    with sqlnb.connect(tmp_path / "sqlnb.duckdb") as db:
        db.fit("buys", TEXTBOOK, "buys_computer")
    offered = {
        "cr": "cross-validate",
        "sql ma": "macros",
        "fit m rows.csv --min": "--min-count",
        "fit m rows.csv --text-model b": "bernoulli",
        "predict b": "buys",
        "predict --db absent.duckdb b": "",
    }
    script = """
        eval "$(sqlnb --show-completion; true)"
        for line; do
            COMP_WORDS=(sqlnb $line) COMP_CWORD=$(wc -w <<< "$line")
            "$(complete -p sqlnb | sed 's/.*-F //; s/ .*//')" sqlnb
            echo "${COMPREPLY[*]}"
        done
    """
    path = os.pathsep.join([os.path.split(sys.executable)[0], os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", script, "bash", *offered],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.splitlines(), done.stderr) == (list(offered.values()), "")
