"""Making one value of cells that are spelled slightly differently."""

from collections.abc import Sequence

import duckdb

from sqlnb.errors import notices
from sqlnb.files.columns import Column
from sqlnb.files.readings import clean

_NO_VALUES = "select cast(null as varchar) where false"
_PROBES_AT_ONCE = 50
# Fewer than among numbers, since `none` and `-` are common classes.
_NO_LABEL = r"\?|NA|N/A|n/a|n\.a\.|<NA>|NaN|nan|NULL|null|\\N|#(N/A|NAME\?|[A-Z/0]+!)"


def respell(
    con: duckdb.DuckDBPyConnection, table: str, columns: Sequence[Column], can_mean_na: bool
) -> None:
    """Respells the columns that hold a cell which the model does not."""
    probes = [
        f"""(select {at} from (select {column.sql} as cell from {table})
            anti join ({_values(column)}) as spellings (spelling) on cell = spelling
            where cell is not null limit 1)"""
        for at, column in enumerate(columns)
    ]
    for batch in range(0, len(probes), _PROBES_AT_ONCE):
        query = " union all ".join(probes[batch : batch + _PROBES_AT_ONCE])
        for (at,) in sorted(con.execute(query).fetchall()):
            _respell(con, table, columns[at])
            if (known := columns[at].known) and known.role == "label":
                _clear_markers(con, table, columns[at], can_mean_na)


def _values(column: Column) -> str:
    return (column.known and column.known.values) or _NO_VALUES


def _clear_markers(
    con: duckdb.DuckDBPyConnection, table: str, label: Column, can_mean_na: bool
) -> None:
    """A marker is no class, unless the model has it, or it is like the others: NA beside EU."""
    markers = con.execute(f"""
        with
        in_model as (from ({_values(label)}) as spellings (class)),
        classes as (select {label.sql} as class from {table} union from in_model)
        select class from classes anti join in_model using (class)
        where regexp_full_match(class, '{_NO_LABEL}') and not case class
            when 'NA' then {can_mean_na} or exists (
                from classes
                where regexp_full_match(class, '[A-Z]{{2,5}}')
                    and not regexp_full_match(class, '{_NO_LABEL}|YES|NO|TRUE|FALSE'))
            when '?' then exists (from classes where class in ('.', ',', '!'))
            else false end
        order by class""").fetchall()
    for (marker,) in markers:
        notices.warning("In column %r, %r is read as no label.", label.name, marker)
        con.execute(
            f"update {table} set {label.sql} = null where {label.sql} = ?", [marker]
        ).fetchall()


def _respell(con: duckdb.DuckDBPyConnection, table: str, column: Column) -> None:
    """Gives each cell the model's spelling: an exact match, else cleaned, else in any case.

    Failing that, a code that a spreadsheet stripped of its leading zeros gets them back.
    A cell that the model lacks is cleaned, and if it is a label takes its commonest spelling.
    """
    assert column.known
    is_label = column.known.role == "label"
    is_loose = column.known.role != "key"
    folded = (
        r"regexp_replace(lower(cleaned), '([\pL\pN])\.$', '\1')" if is_label else "lower(cleaned)"
    )
    commonest = f"first(cleaned) over (partition by {folded} order by n desc, cleaned)"
    unmatched = commonest if is_label else "cleaned"
    changes = f"""
        with
        in_model as (
            select spelling, {clean("spelling")} as cleaned
            from ({_values(column)}) as spellings (spelling)
            group by spelling),
        in_file as (
            select *, sum(cells) over (partition by cleaned) as n
            from (
                select cell, count(*) as cells, {clean("cell")} as cleaned
                from (select {column.sql} as cell from {table})
                anti join in_model on cell = spelling
                where cell is not null
                group by cell)),
        by_cleaned as (
            select cleaned, min(spelling) as spelling from in_model group by cleaned),
        by_case as (
            select {folded} as lowered, min(spelling) as spelling
            from in_model group by all having count(distinct cleaned) = 1),
        by_digits as (
            select ltrim(cleaned, '0') as digits, min(spelling) as spelling
            from in_model where regexp_full_match(cleaned, '0+[1-9][0-9]*')
            group by all having count(distinct cleaned) = 1),
        matched as (
            select cell, cleaned, n,
                coalesce(by_cleaned.spelling, by_case.spelling, by_digits.spelling) as spelling
            from in_file
            left join by_cleaned using (cleaned)
            left join by_case on {folded} = lowered and {is_loose}
            left join by_digits on cleaned = digits and {is_loose})
        select * from (
            select cell, cleaned, coalesce(spelling, {unmatched}) as meant
            from matched)
        where cell is distinct from meant"""
    [(count, example)] = con.execute(f"""
        select count(*), min([cleaned, meant]) filter (meant <> cleaned)
        from ({changes})""").fetchall()
    if example:
        notices.warning(
            "In column %r, spellings are merged: %r is read as %r.", column.name, *example
        )
    if count:
        con.execute(f"""
            update {table} as typed set {column.sql} = changes.meant
            from ({changes}) as changes where typed.{column.sql} = changes.cell""").fetchall()
