"""While this process has a database open, no other can write to it."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import duckdb
import pytest

import sqlnb
from sqlnb.files import write_file
from tests.support.checks import refusal
from tests.support.tables import column

pytest.importorskip("fcntl")

LINKS = ["soft.csv", "hard.csv"]


def is_locked(name):
    command = [sys.executable, "-c", f"import duckdb; duckdb.connect({name!r})"]
    return b"Could not set lock" in subprocess.run(command, capture_output=True, check=False).stderr


def link_to(name):
    Path("soft.csv").symlink_to(name)
    Path("hard.csv").hardlink_to(name)


def test_connecting_again_shares_the_database(empty_folder):
    with sqlnb.connect("shop.duckdb") as first:
        first.sql("create table names (name varchar)")
        link_to("shop.duckdb")
        names = ["shop.duckdb", str(empty_folder / "shop.duckdb"), *LINKS]
        for name in names:
            with sqlnb.connect(name) as second:
                second.sql(f"insert into names values ('{name}')")
        refusal(sqlnb.connect, "shop.duckdb", read_only=True)
        assert column(first.sql("from names"), "name") == names
        assert is_locked("shop.duckdb")


def test_connecting_keeps_the_lock_of_a_connection_that_sqlnb_never_saw(empty_folder):
    with duckdb.connect("shop.duckdb"), sqlnb.connect("shop.duckdb"):
        assert is_locked("shop.duckdb")


def test_no_file_of_an_open_database_is_read_or_written(empty_folder, db):
    db.sql("attach 'shop.duckdb'; create table shop.t as select 1 as y")
    link_to("shop.duckdb")
    Path("log.csv").symlink_to("shop.duckdb.wal")
    with sqlnb.connect() as other:
        for name in ["shop.duckdb", *LINKS]:
            assert "attached" in refusal(sqlnb.connect, name)
        for source in ["./shop.duckdb", "*.duckdb", "log.csv", *LINKS]:
            assert "open database" in refusal(other.fit, "m", source, "y")
        write = partial(write_file, other.engine.connection)
        for name in ["log.csv", *LINKS]:
            assert "open database" in refusal(write, "select 1", name, [])
    assert is_locked("shop.duckdb")


def test_the_programs_own_connections_keep_their_locks(empty_folder, db):
    with duckdb.connect("shop.duckdb"):
        assert "open database" in refusal(db.fit, "m", "*", "y")
        sqlnb.connect("shop.duckdb").close()
        assert is_locked("shop.duckdb")
