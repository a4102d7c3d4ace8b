"""A mistyped URL is not taken for a file, whose name a message would repeat."""

from pathlib import Path

import pytest

import sqlnb
from sqlnb.addresses import is_remote
from tests.cli.test_commands import run
from tests.support import refusal


@pytest.mark.parametrize(
    "address",
    [
        "postgresql//analyst:hush@localhost/shop",
        "postgresql:/analyst:hush@localhost/shop",
        "postgresql:/shop?password=hush",
        "analyst:hush@localhost",
        "POSTGRESQL://analyst:hush@localhost/shop",
        Path("postgresql://analyst:hush@localhost/shop"),
    ],
    ids=str,
)
def test_its_password_is_not_shown(address, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Cannot open that address" in refusal(sqlnb.connect, address)
    assert "hush" not in refusal(run, "models", "--db", str(address))
    assert "hush" not in refusal(db.fit, "m", address, "y")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "path", [":memory:", "postgres/shop.duckdb", "/home/me@work/a.duckdb", r"C:\me@work\a.duckdb"]
)
def test_a_path_stays_a_path(path):
    assert not is_remote(path)
