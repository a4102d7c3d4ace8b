"""What a person at a terminal gets: tables, progress, and Ctrl-C."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

import sqlnb
from tests.support.processes import PATIENCE_SECONDS
from tests.support.rows import TEXTBOOK
from tests.support.tables import catalog, create

pty = pytest.importorskip("pty")

ENDLESS = """
    create view endless as
    select range % 3 as x, range % 2 as y from range(1000000000000000) where hash(range) = 0
"""


@pytest.fixture
def file(tmp_path):
    """A database with the model `m`, and a view that would take days to read."""
    with sqlnb.connect(tmp_path / "shop.duckdb") as db:
        db.fit("m", create(db, "customers", TEXTBOOK), "buys_computer")
        db.sql(ENDLESS)
    return tmp_path / "shop.duckdb"


@contextmanager
def on_a_terminal(*arguments):
    """Runs Python. Yields it, and a function that reads the screen up to some text, or the end."""
    ours, theirs = pty.openpty()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "120"},
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)

    def read(until=None):
        screen, deadline = b"", time.monotonic() + PATIENCE_SECONDS
        with suppress(OSError):
            while not (until and until.encode() in screen):
                assert time.monotonic() < deadline, screen[-500:]
                assert select.select([ours], [], [], PATIENCE_SECONDS)[0], screen[-500:]
                if not (more := os.read(ours, 4096)):
                    break
                screen += more
        return screen.decode(errors="replace")

    try:
        yield child, read
    finally:
        child.kill()
        child.wait()
        os.close(ours)


def contents(file):
    with sqlnb.connect(file) as db:
        return catalog(db), db.sql("from m").fetchall()


def test_a_long_fit_shows_progress_and_ctrl_c_leaves_the_earlier_model(file):
    before = contents(file)
    command = ["-m", "sqlnb", "fit", "m", "endless", "--label", "y", "--db", file]
    with on_a_terminal(*command) as (child, read):
        assert "Fitting m" in read(until="Fitting m")
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in read()
        assert child.wait(PATIENCE_SECONDS) == 130
    assert contents(file) == before


def test_after_ctrl_c_the_database_is_still_usable(file):
    script = f"""if True:
        import sqlnb
        db = sqlnb.connect({str(file)!r})
        try:
            db.fit("m", "endless", "y")
        except KeyboardInterrupt:
            scratch = db.sql("from duckdb_tables() where temporary").fetchall()
            print("scored", len(db.model("m").predict("customers").fetchall()), scratch)
    """
    with on_a_terminal("-c", script) as (child, read):
        assert "Fitting m" in read(until="Fitting m")
        child.send_signal(signal.SIGINT)
        assert "scored 14 []" in read()
        assert child.wait(PATIENCE_SECONDS) == 0


def test_a_terminal_gets_tables_in_which_values_stay_text(file):
    with sqlnb.connect(file) as db:
        db.fit("m", {"x": ["[red]alert", "\x1b[2Jwipe"], "y": ["a", "b"]}, "y")
    with on_a_terminal("-m", "sqlnb", "show", "m", "--db", file) as (_, read):
        screen = read()
    assert all(text in screen for text in ("Priors", "Features", "Conditionals", "[red]alert"))
    assert "\x1b[2J" not in screen
