"""Where a side finds its rows and keeps what it makes."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.data import FRAMES, Shape
from sqlnb.macros import literal

EXAMPLES = "data.examples"


@dataclass(frozen=True)
class Workspace:
    shape: Shape
    data: Path
    # Lasts for all the jobs of one case, so that scoring finds the model that fitting stored.
    folder: Path

    def database(self, side: str) -> Path:
        return self.folder / f"{side}.duckdb"

    def connect(self, side: str) -> duckdb.DuckDBPyConnection:
        """The side's own DuckDB file. Processes can share the rows only by attaching them."""
        connection = duckdb.connect(self.database(side))
        connection.execute("set enable_progress_bar = false")
        if self.data.suffix == ".duckdb":
            connection.execute(f"attach {literal(str(self.data))} as data (read_only)")
        return connection

    def source(self, connection: duckdb.DuckDBPyConnection) -> object:
        """The rows as a user would hold them: a table's name, a file's path or a frame."""
        if self.shape.source == "polars":
            return connection.table(EXAMPLES).pl()
        if self.shape.source in FRAMES:
            table = connection.table(EXAMPLES).to_arrow_table()
            return table.to_pandas() if self.shape.source == "pandas" else table
        return EXAMPLES if self.shape.source == "table" else str(self.data)
