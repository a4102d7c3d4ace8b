"""Small tables as text, and the names and counts in their cells."""

import unicodedata
from collections.abc import Sequence

# A row of headings, then rows of cells.
Section = Sequence[Sequence[str]]

LONGEST_NAME = 24


def aligned_lines(section: Section) -> str:
    widths = [max(map(shown_width, column)) for column in zip(*section, strict=True)]

    def line(cells: Sequence[str]) -> str:
        gaps = [
            " " * (width - shown_width(cell)) for cell, width in zip(cells, widths, strict=True)
        ]
        numbers = [gap + cell for gap, cell in zip(gaps[1:], cells[1:], strict=True)]
        return "  ".join([cells[0] + gaps[0], *numbers]).rstrip()

    return "\n".join(map(line, section))


def shown_width(cell: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in cell)


def shown_name(name: str | None) -> str:
    if name is None:
        return "(no answer)"
    short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
    return short if short.isprintable() and short else repr(short)


def shown_count(n: float) -> str:
    return f"{n:,.0f}" if n == round(n) or n >= 1000 else f"{n:.4g}"


def shown_rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
