"""Rows that stand among the data without being data."""

import logging
from collections.abc import Mapping, Sequence

import duckdb

from sqlnb.errors import notices
from sqlnb.files.readings import is_blank
from sqlnb.macros import literal

_TOTALS = "'Total', 'TOTAL', 'total', 'Total:', 'Totals', 'Grand Total', 'Summe', '合计', '总计'"


class StrayRows:
    """Blank rows, copies of the header in files that were joined, and a closing row of totals."""

    def __init__(self, cells: Sequence[str], header: Mapping[str, str], keep_blank: bool) -> None:
        """`header` gives the text above each named column of cells.

        With `keep_blank`, only a run of blank rows at the end is stray.
        """
        first = self._first = cells[0]
        self._keep_blank = keep_blank
        whole_row = f"concat({', '.join(cells)})"
        self._blank = f"case when {is_blank(first)} then {is_blank(whole_row)} else false end"
        # Each of the joined files may begin with a byte order mark.
        copies = [
            f"({cell} = {literal(text)} or {cell} = chr(65279) || {literal(text)})"
            for cell, text in header.items()
        ]
        # With one or two columns, a row of data may well equal the header.
        self._header = " and ".join(copies[:20]) if len(copies) > 2 else "false"
        filled = ", ".join(f"nullif({cell}, '')" for cell in cells)
        self._totals = f"""case
            when {first} < 'A' or strlen({first}) not between 5 and 11 then false
            when contains([{_TOTALS}], {first}) then list_count([{filled}]) < {len(cells)} end"""

    @property
    def suspect(self) -> str:
        """Whether a row may be one of them."""
        return f"({self._blank}) or ({self._header}) or ({self._totals})"

    def delete(self, con: duckdb.DuckDBPyConnection, table: str) -> dict[str, int]:
        """Returns how many went, by kind."""
        if not con.execute(f"select 1 from {table} where {self.suspect} limit 1").fetchall():
            return {}
        last = f"(select max(rowid) from {table})"
        last_filled = f"(select max(rowid) from {table} where not {self._blank})"
        closing_run = f"rowid > {last_filled} and {last} > {last_filled} + 1"
        conditions = {
            "blank row": closing_run if self._keep_blank else self._blank,
            "repeated header": self._header,
            "row of totals": f"""{self._totals} and rowid = {last}
                and (select count(*) from {table} where {self._first} in ({_TOTALS})) = 1""",
        }
        return {
            kind: con.execute(f"delete from {table} where {condition}").fetchall()[0][0]
            for kind, condition in conditions.items()
        }


def report_stray_rows(name: str, counts: Mapping[str, int]) -> None:
    for kind, count in counts.items():
        if count:
            level = logging.INFO if kind == "blank row" else logging.WARNING
            notices.log(level, "Left out %d %s%s in %s.", count, kind, "s" * (count > 1), name)
