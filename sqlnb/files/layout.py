"""Where the header and the data start in a text file or a sheet."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlnb.errors import Error, notices
from sqlnb.files.names import folded, unnamed
from sqlnb.files.options import FileOptions
from sqlnb.files.readings import MISSING_MARKERS

HEAD_ROWS = 50
"""How many rows at the top of a file decide its layout."""

_MOST_SUBHEADERS = 3
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")
_NUMBER_OR_DATE = re.compile(r"\W*(\d[\W\detz]*|inf|infinity)")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    @cached_property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def count_names(self, folded_names: set[str]) -> int:
        return len(folded_names.intersection(map(folded, self.cells)))


@dataclass(frozen=True)
class Layout:
    first: Row
    """The header, or the first row of data where there is no header."""
    has_header: bool
    known_names: int
    titles: int
    subheaders: list[Row]
    """Further lines of the header, such as units or a survey's questions."""
    below: list[Row]

    @property
    def data_line(self) -> int:
        """No record that starts above this line is data."""
        return [self.first, *self.subheaders][-1].line + self.has_header

    @property
    def header(self) -> list[str]:
        return self.first.cells if self.has_header else [""] * len(self.first.cells)


def find_layout(
    name: str, head: Sequence[Row], options: FileOptions, known: Collection[str]
) -> Layout:
    """The layout that the first rows suggest. `head` has no blank rows."""
    if not head:
        raise Error(f"{name} is empty{' after the lines to skip' if options.get('skip') else ''}.")
    wanted = {folded(column) for column in known}
    start = 0 if "skip" in options else _first_table_row(head, wanted)
    first = head[start]
    known_names = first.count_names(wanted)
    by_position = {unnamed(at) for at in range(len(first.cells))}
    # Asking only for names such as column4 says that the file has none of its own.
    has_header = options.get("header", bool(known_names or not wanted or wanted - by_position))
    below = list(head[start + 1 :])
    counts = range(_MOST_SUBHEADERS, 0, -1) if has_header and "header" not in options else []
    count = next((n for n in counts if all(_heads(row, below[n:], first) for row in below[:n])), 0)
    return Layout(first, has_header, known_names, start, below[:count], below[count:])


def accept_layout(name: str, layout: Layout, options: FileOptions) -> None:
    """Tells the user what was assumed, and refuses a header that looks like data."""
    first = layout.first
    guessed = layout.has_header and not layout.known_names and "header" not in options
    if guessed and any(_NUMBER.fullmatch(cell) for cell in first.cells):
        raise Error(
            f"Line {first.line} of {name} looks like data and has none of the column names "
            f"wanted. If the file has no header, give header=False (--no-header): its columns "
            f"are then {unnamed(0)} to {unnamed(len(first.cells) - 1)}. Otherwise give "
            "header=True (--header)."
        )
    if layout.titles:
        notices.log(
            logging.INFO if layout.known_names else logging.WARNING,
            "The table in %s starts on line %d; the lines above it are left out (see `skip`).",
            name,
            first.line,
        )
    if layout.subheaders:
        notices.warning(
            "Left out line %s of %s, as more of the header. If that is data, give header=True"
            " (--header).",
            " and line ".join(str(row.line) for row in layout.subheaders),
            name,
        )


def _first_table_row(head: Sequence[Row], wanted: set[str]) -> int:
    # A title may be a column's name too, but it stands alone on its line.
    scores = [(row.count_names(wanted), row.filled > 1) for row in head]
    best = scores.index(max(scores))
    # A wanted name may also be a value, such as y, in a file that lacks the column.
    if scores[best][0] and (
        _is_below_titles(head, best)
        or _heads(head[best], head[best + 1 :], head[0], evidence=scores[best][0])
    ):
        return best
    widest = max(row.filled for row in head)
    comments = (at for at, row in enumerate(head) if not _is_comment(row))
    start = next(comments, 0)
    for at in range(start, len(head)):
        if _is_below_titles(head, at) and head[at].filled > widest / 2:
            return at
    return start


def _is_below_titles(head: Sequence[Row], at: int) -> bool:
    """Whether what is above a row is set apart from it, as data above data would not be."""
    after_gap = at > 0 and head[at].line > head[at - 1].line + 1
    spans_lines = at > 0 and any("\n" in cell for cell in head[at - 1].cells)
    return (after_gap and not spans_lines) or all(
        row.filled < head[at].filled or _is_comment(row) for row in head[:at]
    )


def _heads(row: Row, below: Sequence[Row], above: Row, evidence: int = 0) -> bool:
    """Whether a row describes the columns below it: none of its cells is like their data.

    One odd cell could be a mistake in a row of data, so it takes several, or nothing else.
    `evidence` is what speaks for it already.
    """
    is_units = len(row.cells) > 1
    for at, cell in enumerate(cell.strip().lower() for cell in row.cells):
        if cell in MISSING_MARKERS:
            continue
        column = ("".join(other.cells[at : at + 1]).strip().lower() for other in below)
        data = [other for other in column if other not in MISSING_MARKERS]
        if cell in data or _NUMBER_OR_DATE.fullmatch(cell):
            return False
        is_above_numbers = len(data) > 2 and all(map(_NUMBER_OR_DATE.fullmatch, data))
        is_units &= is_above_numbers
        if is_above_numbers:
            evidence += 2
        elif len(data) > 3 * len(set(data)):
            # A question is longer than its answers, and a merged name fills both its rows.
            is_name = [cell] == [name.strip().lower() for name in above.cells[at : at + 1]]
            evidence += 2 if is_name else len(cell) > max(map(len, data))
    return evidence >= (2 if is_units else 3)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ")
