"""Ways to read a file that a test spells out."""

import itertools
from pathlib import Path

import duckdb
import pytest

from sqlnb.files import Known, loader, read_files


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture(params=["whole", "sampled"])
def read(request, con, tmp_path, monkeypatch):
    """Reads a path, or text or bytes saved for the purpose, into a list for each column.

    Each test runs twice: the result must not depend on how many rows the first look takes in.
    The label is `y` unless `known` says otherwise.
    """
    if request.param == "sampled":
        monkeypatch.setattr(loader, "SAMPLE_ROWS", 1)
    numbers = itertools.count()

    def read(content, known=None, scoring=False, name="data.csv", **options):
        path = content
        if not isinstance(content, Path):
            path = tmp_path / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        if known is None:
            known = {} if scoring else {"y": Known(None, role="label")}
        source = read_files(con, str(path), options, known, scoring, lambda: f'"t{next(numbers)}"')
        result = con.sql(f"from {source}")
        rows = result.fetchall()
        return {name: [row[at] for row in rows] for at, name in enumerate(result.columns)}

    return read


@pytest.fixture
def column(read):
    """Reads cells as one column of a file, and returns their values."""

    def column(*cells, family=None, delimiter=",", **options):
        lines = [f"x{delimiter}y", *(f'"{cell}"{delimiter}a' for cell in cells)]
        if family:
            options |= {"known": {"x": Known(family), "y": Known("text")}, "scoring": True}
        return read("\n".join(lines), **options)["x"]

    return column
