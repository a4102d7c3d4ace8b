"""A mistyped URL is not taken for a file, whose name a message would repeat."""

from pathlib import Path

import pytest

import sqlnb
from sqlnb.addresses import is_remote
from tests.support.checks import refusal
from tests.support.command import (
    printed,
)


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
def test_its_password_is_not_shown(address, db, empty_folder):
    assert "Cannot open that address" in refusal(sqlnb.connect, address)
    assert "hush" not in refusal(printed, "models", "--db", str(address))
    assert "hush" not in refusal(db.fit, "m", address, "y")
    assert list(empty_folder.iterdir()) == []


@pytest.mark.parametrize(
    "path", [":memory:", "postgres/shop.duckdb", "/home/me@work/a.duckdb", r"C:\me@work\a.duckdb"]
)
def test_a_path_stays_a_path(path):
    assert not is_remote(path)
