"""Killed, interrupted, out of disk or locked out: a database holds the old state or the new."""

import re
import shutil
import signal
import time

import duckdb
import pytest

import sqlnb
from tests.support import EXAMPLES
from tests.support.checks import refusal
from tests.support.command import printed
from tests.support.processes import PATIENCE_SECONDS, error, finish, run, start
from tests.support.tables import catalog

pytest.importorskip("resource")

# In the words of DuckDB, or of the system.
NO_ROOM = "disk|File too large"
WRITES = {
    "fit": ["fit", "m", "many", "--label", "y", "--kind", "x=categorical"],
    "update": ["update", "m", "many"],
    "replace": ["predict", "m", "many", "--into", "scores", "--replace"],
    "append": ["predict", "m", "many", "--into", "scores", "--append"],
}
READS = [
    ["models"],
    ["show", "m"],
    ["predict", "m", "few"],
    ["explain", "m", "few"],
    ["evaluate", "m", "few"],
    ["drift", "m", "few"],
    ["sql", "predict", "m", "few"],
]


def state(file):
    with sqlnb.connect(file) as db:
        db.model("m")
        digests = [
            db.sql(f"select count(*), sum(hash(t)) from {table} t").fetchall()
            for table in ("m", "m_priors", "scores")
        ]
        return catalog(db), digests


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The model `m` of `few` rows, their `scores`, and `many` rows that take a while to store."""
    file = tmp_path_factory.mktemp("original") / "shop.duckdb"
    with sqlnb.connect(file) as db:
        db.sql("""
            create view many as select md5(range::varchar) as x, range % 2 as y from range(150000);
            create table few as from many limit 8
        """)
        db.fit("m", "few", "y", kinds={"x": "categorical"}).predict("few", into="scores")
    return file


@pytest.fixture
def file(original, tmp_path):
    return shutil.copy(original, tmp_path / "shop.duckdb")


@pytest.fixture(scope="module", params=WRITES)
def write(request, original, tmp_path_factory):
    """A command, and the states before it and after it has run undisturbed."""
    file = shutil.copy(original, tmp_path_factory.mktemp("undisturbed") / "shop.duckdb")
    old = state(file)
    printed(*WRITES[request.param], "--db", file)
    new = state(file)
    assert new != old
    return WRITES[request.param], old, new


def stored_bytes(file):
    try:
        return sum(path.stat().st_size for path in file.parent.glob(f"{file.name}*"))
    except FileNotFoundError:
        return None


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_signal_while_bytes_are_being_written(file, write, sent):
    command, old, new = write
    size, deadline = stored_bytes(file), time.monotonic() + PATIENCE_SECONDS
    child = start(*command, "--db", file)
    while stored_bytes(file) == size:
        assert time.monotonic() < deadline
        time.sleep(0.0005)
    child.send_signal(sent)
    status, _, _ = finish(child)
    assert state(file) in ([new] if status == 0 else [old, new])


def test_a_full_disk(file, write):
    command, old, new = write
    status, _, notices = run(*command, "--db", file, file_limit=file.stat().st_size + 1000)
    assert state(file) == (old if status else new), notices
    assert not status or re.search(NO_ROOM, notices.splitlines()[-1])


@pytest.mark.parametrize("limit", [5000, 20_000])
def test_a_full_disk_leaves_no_new_database(tmp_path, limit):
    command = ["fit", "m", EXAMPLES / "customers.csv", "--label", "churned"]
    assert re.search(NO_ROOM, error(*command, "--db", tmp_path / "new.duckdb", file_limit=limit))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_full_disk_leaves_the_earlier_output(file, name):
    output = file.with_name(name)
    output.write_text("earlier")
    assert name in error("predict", "m", "many", "--db", file, "-o", output, file_limit=100_000)
    assert output.read_text() == "earlier"
    assert set(file.parent.iterdir()) == {file, output}


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_behind_standard_output_is_an_error(file, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with file.with_name("out.csv").open("wb") as output:
        error("predict", "m", "few", "--db", file, stdout=output, file_limit=100)


@pytest.mark.parametrize("command", [WRITES["fit"], WRITES["update"], ["drop", "m"], ["models"]])
def test_a_locked_file_is_named_and_left_alone(file, command):
    before = state(file)
    with duckdb.connect(file):
        message = error(*command, "--db", file)
    assert "Another process has the database open" in message
    assert file.name in message
    assert state(file) == before


@pytest.mark.parametrize("command", READS, ids=lambda command: command[0])
def test_reading_works_beside_another_reader_and_changes_no_byte(file, command):
    before = file.read_bytes()
    with duckdb.connect(file, read_only=True):
        status, output, notices = run(*command, "--db", file)
    assert (status, bool(output)) == (0, True), notices
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("command", [READS[0], READS[2], WRITES["update"], WRITES["append"]])
def test_only_fit_creates_a_database(empty_folder, command):
    assert "no database" in refusal(printed, *command)
    assert not list(empty_folder.iterdir())


def test_a_full_disk_does_not_stop_a_command_that_writes_nothing(tmp_path, monkeypatch):
    # The compiled macros are cached there.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    status, output, _ = run("sql", "macros", file_limit=100)
    assert status == 0 and "nb_fit" in output
