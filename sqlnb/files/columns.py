"""Choosing how to read each column: the first reading that fits every one of its cells."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import duckdb

from sqlnb.errors import Error
from sqlnb.files import readings
from sqlnb.files.options import FileOptions, Known
from sqlnb.files.readings import Reading
from sqlnb.macros import quoted

log = logging.getLogger("sqlnb")

_MANY_CELLS = 30_000
_RIVALS = {".": ",", "day": "month"}
_CODE = r"\s*[+-]?(0\d+|\d{20,})\s*"


@dataclass(frozen=True)
class Misfits:
    """The cells of a column that one reading cannot read."""

    share: float
    example: str


@dataclass(eq=False)
class Column:
    name: str
    cell: str
    """Its name in the tables of cells, where a user's name could hide `rowid`."""
    known: Known | None
    own_family: str | None = None
    """What the file's format says it holds, as JSON and spreadsheets do."""
    locate: Callable[[str], str] = str
    """Says where in the files a cell is."""
    candidates: list[Reading] = field(default_factory=list)
    fallback: Reading | None = None
    """For when no candidate fits. Without one, that is an error."""
    ruled_out: dict[Reading, Misfits] = field(default_factory=dict)
    quick_enough: set[Reading] = field(default_factory=set)
    """The readings whose quick form has read every cell."""
    settled: Reading | None = None
    """The one chosen from two that fit."""

    @property
    def sql(self) -> str:
        """Its name in the typed table."""
        return quoted(self.name)

    @property
    def fitting(self) -> list[Reading]:
        """The first candidate left, and its rival if that is left too."""
        left = [reading for reading in self.candidates if reading not in self.ruled_out]
        rival = _RIVALS.get(left[0].convention or "") if left else None
        return left[:1] + [
            reading for reading in left[1:2] if rival and reading.convention == rival
        ]

    @property
    def reading(self) -> Reading:
        reading = self.settled or next(iter(self.fitting), self.fallback)
        assert reading
        return reading.quick_only() if reading in self.quick_enough else reading

    @property
    def nearest_miss(self) -> Misfits:
        return min(self.ruled_out.values(), key=lambda misfits: misfits.share)

    @property
    def ambiguous_cell(self) -> str:
        """A cell that ruled out the reading before the rivals, which takes no side."""
        before = self.candidates[self.candidates.index(self.fitting[0]) - 1]
        return self.ruled_out[before].example

    def describe(self, cell: str) -> str:
        shown = cell if len(cell) <= 60 else cell[:57] + "..."
        return f"Column {self.name!r} has {shown!r} on {self.locate(cell)}"


class Chooser:
    """Narrows down the readings of a file's columns."""

    def __init__(self, con: duckdb.DuckDBPyConnection, options: FileOptions) -> None:
        self._con = con
        decimal, date_format = options.get("decimal"), options.get("date_format")
        self._has_date_format = bool(date_format)
        formatted = readings.formatted(date_format)
        numbers = readings.numbers(decimal)
        dates, timestamps = readings.dates(date_format), readings.timestamps(date_format)
        self._inferred = [
            *(readings.ONLY_MARKERS, *formatted, *numbers, *dates, *timestamps, readings.TIME)
        ]
        self._by_family = {
            "number": readings.numbers(decimal, codes=True),
            "boolean": [readings.BOOLEAN],
            "date": [*formatted, *dates, *map(readings.at_midnight, timestamps)],
            "timestamp": [*formatted, *timestamps],
            "time": [readings.TIME],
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
            "time": [readings.TIME],
        }

    def offer(self, column: Column, scoring: bool) -> None:
        """Gives a column its candidates."""
        known = column.known
        if known is None and scoring:
            column.candidates, column.fallback = self._carried[column.own_family], readings.AS_IT_IS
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
        is_code = "false" if self._has_date_format else f"regexp_full_match(cell, '{_CODE}')"
        wordy = self._con.execute(f"""
            select position from ({distinct_cells(table, inferred)})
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
                raise Error(f"{column.describe(cell)}, which is not {wanted}. Mend it{hint}.")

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
                from ({distinct_cells(table, columns)}))
            group by position
        """).fetchall()
        return [
            (columns[position], Misfits(share, example) if share else None, is_quick)
            for position, share, example, is_quick in found
        ]


def distinct_cells(table: str, columns: Sequence[Column]) -> str:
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


def settle_rivals(columns: Sequence[Column], delimiter: str | None) -> Column | None:
    """Chooses for each column that fits two readings. Returns one that stays ambiguous, if any."""
    shown = _conventions_shown(columns)
    for column in columns:
        column.settled = None
        if len(column.fitting) < 2:
            continue
        first = column.fitting[0]
        is_number = first.convention == "."
        agreeing = [reading for reading in column.fitting if reading.convention in shown]
        if is_number and (delimiter == "," or column.own_family == "number"):
            column.settled = first
        elif len(agreeing) == 1:
            column.settled = agreeing[0]
        elif is_number and delimiter != ";" and "." in column.ambiguous_cell:
            column.settled = first
        else:
            return column
    return None


def _conventions_shown(columns: Sequence[Column]) -> set[str | None]:
    return {column.fitting[0].convention for column in columns if len(column.fitting) == 1}


def ambiguity(column: Column) -> Error:
    cell = column.describe(column.ambiguous_cell)
    if column.fitting[0].convention == "day":
        return Error(
            f"{cell}, and nothing shows whether the day or the month comes first. "
            "Give date_format='%d/%m/%Y' or '%m/%d/%Y'."
        )
    return Error(
        f"{cell}, and nothing shows whether that is a fraction or thousands. "
        "Give decimal='.' or decimal=','."
    )


def warn_of_doubts(columns: Sequence[Column], delimiter: str | None) -> None:
    shown = _conventions_shown(columns)
    for column in columns:
        if column.settled and column.settled.convention == "." and "." not in shown:
            cell = column.ambiguous_cell
            is_usual = "." in cell and delimiter == "," and "," not in shown
            if not is_usual and column.own_family != "number":
                log.warning(
                    "%s. '.' was taken as the decimal mark; if it is ',', give decimal=','.",
                    column.describe(cell),
                )
        elif column.reading is readings.TEXT and not column.known and column.ruled_out:
            # Text that is mostly markers is not a column of numbers gone wrong.
            miss = column.nearest_miss
            mostly_fits = miss.share < column.ruled_out[readings.ONLY_MARKERS].share / 2
            if mostly_fits and not re.fullmatch(_CODE, miss.example):
                log.warning(
                    "%s, so it is read as text, though most of it is numbers or dates.",
                    column.describe(miss.example),
                )
