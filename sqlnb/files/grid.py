"""What every format but Parquet becomes before it is given types: rows of text cells."""

import csv
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sqlnb.engines.duckdb.statements import path_literal
from sqlnb.files.paths import scratch_file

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
    is_laid_out = True
    """Whether a person arranged it, so that a blank row is spacing and not a row of NULLs."""
    can_mean_na = False
    """Whether missing values are written in a way of their own, so that the text NA is meant."""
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


def select_csv(path: Path, width: int, settings: str) -> str:
    """A strict read that guesses nothing. An empty cell is NULL, unless it is quoted."""
    columns = ", ".join(f"'field{at}': 'VARCHAR'" for at in range(width))
    return f"""
        select * from read_csv(
            {path_literal(path)}, columns = {{{columns}}}, {settings},
            quote = '"', escape = '"', allow_quoted_nulls = false, auto_detect = false,
            strict_mode = true, hive_partitioning = false, compression = 'none')"""


def select_rows(rows: Iterable[Sequence[str]], width: int, scratch: Path) -> str:
    """Hands rows that Python has parsed to DuckDB."""
    path = scratch_file(scratch)
    with path.open("w", encoding="utf-8", newline="") as file:
        # DuckDB takes the first line break for the line end, even one inside quotes.
        file.write("header\r\n")
        longest = max(map(csv.writer(file).writerow, rows), default=0)
    line_bytes = max(4 * longest, _DUCKDB_LINE_BYTES)
    # Parallel reading guesses where rows start, and can give up on cells of many lines.
    settings = f"header = true, delim = ',', max_line_size = {line_bytes}, parallel = false"
    return select_csv(path, width, settings)
