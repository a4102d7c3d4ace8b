"""What every format but Parquet becomes before it is given types: rows of text cells."""

import csv
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sqlnb.files.paths import path_literal, scratch_file
from sqlnb.macros import literal

_DUCKDB_LINE_BYTES = 2_000_000


class Grid(ABC):
    """One file as text."""

    name: str
    header: list[str]
    cells: str
    """A SELECT with one text column for each in `header`."""
    delimiter: str | None = None
    has_stray_rows = True
    """Whether blank rows and totals can stand among the data."""
    families: Mapping[int, str] = {}
    """The family that the format itself gives a column, by position."""
    nested_types: Mapping[int, str] = {}
    """The type of each column whose cells are JSON lists or objects, by position."""

    @abstractmethod
    def locate(self, position: int, cell: str) -> str | None:
        """Where a cell first occurs in a column, such as 'line 41 of a.csv'."""

    def repair(self) -> bool:
        """Replaces `cells` after DuckDB has refused them. False if there is nothing to try."""
        return False


def select_csv(
    path: Path,
    width: int,
    delimiter: str = ",",
    has_header: bool = False,
    line_bytes: int = _DUCKDB_LINE_BYTES,
) -> str:
    """A strict read that guesses nothing. An empty cell is NULL, unless it is quoted."""
    columns = ", ".join(f"'field{at}': 'VARCHAR'" for at in range(width))
    return f"""
        select * from read_csv(
            {path_literal(path)}, columns = {{{columns}}}, header = {has_header},
            delim = {literal(delimiter)}, quote = '"', escape = '"', allow_quoted_nulls = false,
            auto_detect = false, strict_mode = true, hive_partitioning = false,
            compression = 'none', max_line_size = {line_bytes})"""


def select_rows(rows: Iterable[Sequence[str]], width: int, scratch: Path) -> str:
    """Hands rows that Python has parsed to DuckDB."""
    path = scratch_file(scratch)
    with path.open("w", encoding="utf-8", newline="") as file:
        longest = max(map(csv.writer(file).writerow, rows), default=0)
    return select_csv(path, width, line_bytes=max(4 * longest, _DUCKDB_LINE_BYTES))
