"""Rows that stand among the data without being data."""

import logging
from collections.abc import Mapping, Sequence

import duckdb

from sqlnb.files.readings import is_blank
from sqlnb.macros import literal

log = logging.getLogger("sqlnb")

_TOTALS = "'Total', 'TOTAL', 'total', 'Total:', 'Totals', 'Grand Total', 'Summe', '合计', '总计'"


class StrayRows:
    """Blank rows, copies of the header in files that were joined, and a closing row of totals."""

    def __init__(self, cells: Sequence[str], header: Mapping[str, str]) -> None:
        """`header` gives the text above each column of cells that has a name."""
        first = self._first = cells[0]
        self._blank = f"""case
            when {is_blank(first)} then {is_blank(f"concat({', '.join(cells)})")} end"""
        copies = [f"{cell} = {literal(text)}" for cell, text in header.items()]
        # With one column, a value may well equal the name.
        self._header = " and ".join(copies[:20]) if len(copies) > 1 else "false"
        self._totals = f"""case
            when {first} in ({_TOTALS})
            then list_count([{", ".join(f"nullif({cell}, '')" for cell in cells)}]) < {len(cells)}
            end"""

    @property
    def suspect(self) -> str:
        """Whether a row may be one of them."""
        return f"({self._blank}) or ({self._header}) or ({self._totals})"

    def delete(self, con: duckdb.DuckDBPyConnection, table: str) -> dict[str, int]:
        """Returns how many went, by kind."""
        conditions = {
            "blank row": self._blank,
            "repeated header": self._header,
            "closing row of totals": f"""{self._totals}
                and rowid = (select max(rowid) from {table})
                and (select count(*) from {table} where {self._first} in ({_TOTALS})) = 1""",
        }
        if not con.execute(f"select 1 from {table} where {self.suspect} limit 1").fetchall():
            return {}
        return {
            kind: con.execute(f"delete from {table} where {condition}").fetchall()[0][0]
            for kind, condition in conditions.items()
        }


def report_stray_rows(name: str, counts: Mapping[str, int], scoring: bool) -> None:
    for kind, count in counts.items():
        if count:
            # Whoever scores a file may expect a result for every line of it.
            level = logging.INFO if kind == "blank row" and not scoring else logging.WARNING
            log.log(level, "Left out %d %s%s in %s.", count, kind, "s" * (count > 1), name)
