"""From grids of text to one typed table.

The first rows suggest how to read each column. A single pass then converts the whole input and
stops at the first cell that disagrees. Only in that case is all of it stored as text and studied.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import duckdb

from sqlnb.engines.duckdb.statements import attempt, reason
from sqlnb.errors import notices
from sqlnb.files import readings
from sqlnb.files.ambiguities import ambiguity, resolve_ambiguities, warn_of_guesses
from sqlnb.files.chooser import Chooser
from sqlnb.files.columns import Column
from sqlnb.files.grid import Grid
from sqlnb.files.names import cleaned, column_names
from sqlnb.files.options import OTHER_COLUMNS, FileOptions, Known
from sqlnb.files.rows import StrayRows, report_stray_rows
from sqlnb.files.spellings import respell

SAMPLE_ROWS = 4096
_SURPRISE = "sqlnb: unlike the first rows"


class Loader:
    def __init__(
        self,
        con: duckdb.DuckDBPyConnection,
        grids: Sequence[Grid],
        options: FileOptions,
        known: Mapping[str, Known],
        scoring: bool,
    ) -> None:
        self._con, self._scoring = con, scoring
        self._name = grids[0].name + (" and the other files" if len(grids) > 1 else "")
        # One column shows no delimiter, and so says nothing against a decimal point.
        self._delimiter = grids[0].delimiter if len(grids[0].header) > 1 else ","
        self._chooser = Chooser(con, options)
        self._unnamed: list[Column] = []
        self._positions: dict[Grid, dict[Column, int]] = {grid: {} for grid in grids}
        self._columns = self._gather_columns(known)
        header = {
            column.cell: text
            for column, at in self._positions[grids[0]].items()
            if (text := grids[0].header[at]) and text.isprintable()
        }
        # An export writes a row of NULLs as a blank one, and every row is owed a prediction.
        is_labelled = any(column.role == "label" for column in known.values())
        keep_blank = scoring and not is_labelled and not grids[0].is_laid_out
        self._stray = StrayRows([column.cell for column in self._columns], header, keep_blank)
        self._is_tabular = grids[0].has_stray_rows

    def load(self, texts: str, typed: str) -> str:
        """Creates the table `typed`, using `texts` on the way. Returns SQL to put after FROM."""
        is_whole = self._store_texts(texts, SAMPLE_ROWS) < SAMPLE_ROWS
        stray_rows = self._delete_stray_rows(texts)
        self._chooser.set_aside_words(texts, self._columns)
        ambiguous = self._choose_readings(texts)
        needs_every_row = ambiguous or any(map(self._chooser.may_merge_codes, self._columns))
        if is_whole or needs_every_row or not self._convert_in_one_pass(typed):
            if not is_whole:
                self._store_texts(texts)
                stray_rows = self._delete_stray_rows(texts)
                ambiguous = self._choose_readings(texts)
            if ambiguous:
                raise ambiguity(ambiguous)
            report_stray_rows(self._name, stray_rows)
            values = (f"{c.reading.value(c.cell)} as {c.sql}" for c in self._columns)
            self._con.execute(
                f"create or replace temp table {typed} as select {', '.join(values)} from {texts}"
            ).fetchall()
        warn_of_guesses(self._columns, self._delimiter)
        texts_known = [
            column
            for column in self._columns
            if column.reading in (readings.TEXT, readings.AS_IT_IS)
            and column.known
            and (column.known.values or column.known.role == "label")
        ]
        respell(self._con, typed, texts_known, all(grid.can_mean_na for grid in self._positions))
        kept = [column.sql for column in self._columns if self._is_kept(typed, column)]
        # Counting names its source for each column, and a select list would be bound each time.
        return (
            typed if len(kept) == len(self._columns) else f"(select {', '.join(kept)} from {typed})"
        )

    def _gather_columns(self, known: Mapping[str, Known]) -> list[Column]:
        """The columns of all the files, matched by name."""
        columns: dict[str, Column] = {}
        for grid, positions in self._positions.items():
            for at, name in enumerate(column_names(grid.name, grid.header, known)):
                key = name if name in known else cleaned(name).lower()
                if key not in columns:
                    cell = f"c{len(columns)}"
                    others = known.get(OTHER_COLUMNS) if grid.header[at].strip() else None
                    column = Column(name, cell, known.get(name, others))
                    columns[key] = column
                    if any(map(str.strip, grid.header)) and not grid.header[at].strip():
                        self._unnamed.append(column)
                positions[columns[key]] = at
        for column in columns.values():
            places = [(grid, at[column]) for grid, at in self._positions.items() if column in at]
            column.locate = partial(self._locate, places)
            nested_types = {grid.nested_types[at] for grid, at in places if at in grid.nested_types}
            families = {grid.families.get(at) for grid, at in places}
            if nested_types:
                sql_type = nested_types.pop() if len(nested_types) == 1 else "JSON"
                column.fallback = readings.nested(sql_type)
            else:
                column.own_family = families.pop() if len(families) == 1 else None
                self._chooser.offer(column, self._scoring)
            if len(places) < len(self._positions) and column not in self._unnamed:
                lacking = next(grid for grid, at in self._positions.items() if column not in at)
                notices.warning(
                    "%s has no column %r, so it is empty there.", lacking.name, column.name
                )
        return list(columns.values())

    def _locate(self, places: Sequence[tuple[Grid, int]], cell: str) -> str:
        return next(filter(None, (grid.locate(at, cell) for grid, at in places)), self._name)

    def _choose_readings(self, texts: str) -> Column | None:
        self._chooser.rule_out(texts, self._columns)
        self._chooser.keep_codes_apart(texts, self._columns)
        ambiguous = resolve_ambiguities(self._columns, self._delimiter)
        self._chooser.find_short_years(texts, self._columns)
        return ambiguous

    def _delete_stray_rows(self, texts: str) -> dict[str, int]:
        return self._stray.delete(self._con, texts) if self._is_tabular else {}

    def _store_texts(self, texts: str, limit: int | None = None) -> int:
        """Fills a table with the cells as they are, and returns the number of rows."""
        stored = 0
        for grid in self._positions:
            if limit is None:
                stored += self._store(texts, grid, "*")
            elif stored < limit:
                stored += self._store(texts, grid, "*", f"limit {limit}")
        return stored

    def _convert_in_one_pass(self, typed: str) -> bool:
        """False if some cell or row is not as the first rows promised."""
        stop = f"error('{_SURPRISE}')"
        surprises = [self._stray.suspect] if self._is_tabular else []
        surprises += [
            is_short(column.cell)
            for column in self._columns
            if (is_short := column.reading.has_short_year) and not column.short_year
        ]
        check = f"where case when {' or '.join(surprises)} then {stop} else true end"
        values = ", ".join(f"{c.reading.value_or(c.cell, stop)} as {c.sql}" for c in self._columns)
        try:
            for grid in self._positions:
                self._store(typed, grid, values, check if surprises else "")
        except _Surprise:
            return False
        return True

    def _store(self, table: str, grid: Grid, values: str, clauses: str = "") -> int:
        """Stores one file's rows. The first file starts the table afresh."""
        positions = self._positions[grid]
        is_first = grid is next(iter(self._positions))
        action = f"create or replace temp table {table} as" if is_first else f"insert into {table}"
        cells = ", ".join(
            f"#{positions[c] + 1} as {c.cell}" if c in positions else f"null::varchar as {c.cell}"
            for c in self._columns
        )
        while True:
            query = f"select {values} from (select {cells} from ({grid.cells})) {clauses}"
            try:
                return int(attempt(self._con, query, action)[0][0])
            except (duckdb.InvalidInputException, duckdb.NotImplementedException) as error:
                if reason(error) == _SURPRISE:
                    raise _Surprise from None
                if not grid.repair():
                    raise

    def _is_kept(self, typed: str, column: Column) -> bool:
        """Spreadsheets leave columns with neither a name nor a value."""
        if column.known or column not in self._unnamed:
            return True
        has_value = f"not {readings.is_blank(f'cast({column.sql} as varchar)')}"
        if not self._con.execute(f"select 1 from {typed} where {has_value} limit 1").fetchall():
            return False
        notices.warning("A column of %s has values but no name; it is %r.", self._name, column.name)
        return True


class _Surprise(Exception):
    pass
