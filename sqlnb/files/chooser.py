"""Choosing how to read each column: the first reading that fits every one of its cells."""

from collections.abc import Iterator, Sequence

import duckdb

from sqlnb.errors import Error
from sqlnb.files import readings
from sqlnb.files.columns import CODE, Column, Misfits
from sqlnb.files.options import FileOptions
from sqlnb.files.readings import Reading, calendar, numeric

_MANY_CELLS = 30_000


class Chooser:
    """Narrows down the readings of a file's columns."""

    def __init__(self, con: duckdb.DuckDBPyConnection, options: FileOptions) -> None:
        self._con = con
        decimal, date_format = options.get("decimal"), options.get("date_format")
        self._has_date_format = bool(date_format)
        formatted = calendar.formatted(date_format)
        numbers = numeric.numbers(decimal)
        self._fractions = numbers[1:]
        dates, timestamps = calendar.dates(date_format), calendar.timestamps(date_format)
        self._inferred = [
            *(readings.ONLY_MARKERS, *formatted, *numbers, *dates, *timestamps, calendar.TIME)
        ]
        self._by_family = {
            "number": numeric.numbers(decimal, codes=True),
            "boolean": [readings.BOOLEAN],
            "date": [*formatted, *dates, *map(calendar.at_midnight, timestamps)],
            "timestamp": [*formatted, *timestamps],
            "time": [calendar.TIME],
            "interval": [readings.INTERVAL],
            "list": readings.LISTS,
        }
        exact_numbers = [readings.exactly("bigint"), readings.exactly("double")]
        self._carried: dict[str | None, list[Reading]] = {
            None: exact_numbers,
            "text": [],
            "number": numbers[:3],
            "boolean": [readings.BOOLEAN],
            "timestamp": [dates[0], timestamps[0]],
            "time": [calendar.TIME],
        }

    def offer(self, column: Column, scoring: bool) -> None:
        """Gives a column its candidates."""
        known = column.known
        if known is None and scoring:
            column.candidates, column.fallback = self._carried[column.own_family], readings.AS_IT_IS
        elif known and known.role == "key" and known.family in (None, "number"):
            dates = [] if known.family else [readings.exactly("date")]
            column.candidates, column.fallback = [readings.INTEGER_KEY, *dates], readings.TEXT
        elif known and known.family in self._by_family:
            column.candidates = self._by_family[known.family]
        elif known and (known.values or known.role == "prose"):
            column.fallback = readings.AS_IT_IS
        else:
            column.fallback = readings.TEXT
            if not known or not (known.family or known.role == "label"):
                column.candidates = self._inferred
            elif not known.family:
                column.candidates = [readings.ONLY_MARKERS, readings.INTEGER_LABEL]

    def set_aside_words(self, table: str, columns: Sequence[Column]) -> None:
        """Spares the columns that are plainly text from being tried as every number and date."""
        inferred = [column for column in columns if column.candidates is self._inferred]
        if not inferred:
            return
        has_digit = r"regexp_matches(cell, '[0-9０-９]|(?i)^\s*[+-]?inf')"
        # With a format such as %d%m%Y, what looks like a code may be a date.
        is_code = "false" if self._has_date_format else f"regexp_full_match(cell, '{CODE}')"
        wordy = self._con.execute(f"""
            select position from ({_distinct_cells(table, inferred)})
            where not {readings.is_missing("cell")}
            group by position
            having 2 * sum(n) filter (not {has_digit}) > sum(n) or bool_or({is_code})
        """).fetchall()
        for (position,) in wordy:
            inferred[position].candidates = []

    def rule_out(self, table: str, columns: Sequence[Column]) -> None:
        """Tries readings on a table of cells until each column has one that fits, or none."""
        fits: set[tuple[Column, Reading]] = set()

        def untried() -> Iterator[tuple[Column, Reading]]:
            pairs = ((column, reading) for column in columns for reading in column.fitting)
            return (pair for pair in pairs if pair not in fits)

        [(rows,)] = self._con.execute(f"select count(*) from {table}").fetchall()
        while pairs := list(untried()):
            reading = pairs[0][1]
            tried = [column for column, candidate in pairs if candidate is reading]
            fits.update((column, reading) for column in tried)
            if rows * len(tried) > _MANY_CELLS:
                # A misfit is slow to tell, and a wrong reading shows in a few rows.
                spread = f"(from {table} where rowid % 31 = 0)"
                for column, misfits, _ in self._misfits(spread, tried, reading):
                    if misfits and misfits.share > 0.5:
                        column.ruled_out[reading] = misfits
                tried = [column for column in tried if reading not in column.ruled_out]
            for column, misfits, is_quick in self._misfits(table, tried, reading):
                if misfits:
                    column.ruled_out[reading] = misfits
                if is_quick and reading.quick:
                    column.quick_enough.add(reading)
                else:
                    column.quick_enough.discard(reading)

        for column in columns:
            if column.known and not column.fitting and not column.fallback:
                family = column.known.family
                option = {"number": "decimal", "date": "date_format", "timestamp": "date_format"}
                hint = f", or give `{option[family]}`" if family in option else ""
                cell = column.nearest_miss.example
                wanted = "an interval" if family == "interval" else f"a {family}"
                raise Error(f"{column.describe(cell)}, which is not {wanted}. Fix it{hint}.")

    def may_merge_codes(self, column: Column) -> bool:
        """As numbers, the categories 401.1 and 401.10 would be one."""
        is_category = column.known is not None and column.known.role == "category"
        is_fraction = any(reading in self._fractions for reading in column.fitting)
        return is_category and is_fraction and column.own_family != "number"

    def keep_codes_apart(self, table: str, columns: Sequence[Column]) -> None:
        for column in filter(self.may_merge_codes, columns):
            if self._con.execute(f"""
                select 1 from ({_distinct_cells(table, [column])})
                where not {readings.is_missing("cell")}
                group by {column.reading.value("cell")}
                having count(distinct {readings.clean("cell")}) > 1 limit 1
            """).fetchall():
                column.candidates = []

    def find_short_years(self, table: str, columns: Sequence[Column]) -> None:
        for column in columns:
            column.short_year = None
            if is_short := column.reading.has_short_year:
                found = self._con.execute(f"""
                    select cell, cast({column.reading.value("cell")} as varchar)
                    from (select {column.cell} from {table} where {is_short(column.cell)} limit 1)
                        as short (cell)
                """).fetchall()
                column.short_year = found[0] if found else None

    def _misfits(
        self, table: str, columns: Sequence[Column], reading: Reading
    ) -> list[tuple[Column, Misfits | None, bool]]:
        """Each filled column's misfits, and whether the quick form read all its cells."""
        if not columns:
            return []
        found = self._con.execute(f"""
            select position, sum(n) filter (misfit) / sum(n), min(cell) filter (misfit),
                count(*) filter (slow) = 0
            from (
                select *, {reading.quick_only().misfit("cell")} as slow,
                    case when slow then {reading.misfit("cell")} end as misfit
                from ({_distinct_cells(table, columns)}))
            group by position
        """).fetchall()
        return [
            (columns[position], Misfits(share, example) if share else None, is_quick)
            for position, share, example, is_quick in found
        ]


def _distinct_cells(table: str, columns: Sequence[Column]) -> str:
    # In long form a reading is compiled once, however many columns there are.
    return f"""
        select position, cell, count(*) as n
        from (
            select
                unnest(range({len(columns)})) as position,
                unnest([{", ".join(column.cell for column in columns)}]) as cell
            from {table})
        where cell <> ''
        group by all"""
