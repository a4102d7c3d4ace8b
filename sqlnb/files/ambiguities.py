"""Columns that can be read in two ways: settling which, or telling the user."""

import re
from collections.abc import Sequence

from sqlnb.errors import Error, notices
from sqlnb.files import readings
from sqlnb.files.columns import CODE, Column


def resolve_ambiguities(columns: Sequence[Column], delimiter: str | None) -> Column | None:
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
            "Set date_format (--date-format) to '%d/%m/%Y' or '%m/%d/%Y'."
        )
    return Error(
        f"{cell}, and nothing shows whether that is a fraction or thousands. "
        "Set decimal (--decimal) to '.' or ','."
    )


def warn_of_guesses(columns: Sequence[Column], delimiter: str | None) -> None:
    shown = _conventions_shown(columns)
    for column in columns:
        if column.short_year:
            cell, date = column.short_year
            notices.warning(
                "%s. Its year has two digits, and it is read as %s. If that is wrong, write years"
                " with four digits, or give a date_format (--date-format) such as '%%y/%%m/%%d'.",
                *(column.describe(cell), date),
            )
        elif column.settled and column.settled.convention == "." and "." not in shown:
            cell = column.ambiguous_cell
            is_usual = "." in cell and delimiter == "," and "," not in shown
            if not is_usual and column.own_family != "number":
                notices.warning(
                    "%s. '.' was taken as the decimal mark. If that is wrong, set decimal"
                    " (--decimal) to ','.",
                    column.describe(cell),
                )
        elif column.reading is readings.TEXT and not column.known and column.ruled_out:
            # Text that is mostly markers is not a column of numbers gone wrong.
            miss = column.nearest_miss
            mostly_fits = miss.share < column.ruled_out[readings.ONLY_MARKERS].share / 2
            if mostly_fits and not re.fullmatch(CODE, miss.example):
                notices.warning(
                    "%s, so it is read as text, though most of it is numbers or dates.",
                    column.describe(miss.example),
                )
