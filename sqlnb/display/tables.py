"""Small tables as text and as HTML, and the names and counts in their cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from rich.cells import cell_len

# A row of headings, then rows of cells.
type Section = Sequence[Sequence[str]]

LONGEST_NAME = 24


@dataclass(frozen=True)
class Summary:
    title: str
    sections: Sequence[Section]
    notes: Sequence[str]

    def text(self) -> str:
        return "\n\n".join([self.title, *map(aligned, self.sections), *self.notes])

    def html(self) -> str:
        parts = [f"<p><b>{escape(self.title)}</b></p>"]
        for head, *body in self.sections:
            rows = "".join(_html_row("td", cells) for cells in body)
            parts.append(
                f"<table><thead>{_html_row('th', head)}</thead><tbody>{rows}</tbody></table>"
            )
        parts += [f"<p>{escape(note)}</p>" for note in self.notes]
        # Without these classes, a notebook would typeset what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def aligned(section: Section, gap: int = 2) -> str:
    """The first column is set to the left, and the others to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*section, strict=True)]

    def line(cells: Sequence[str]) -> str:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        numbers = [pad + cell for pad, cell in zip(pads[1:], cells[1:], strict=True)]
        return (" " * gap).join([cells[0] + pads[0], *numbers]).rstrip()

    return "\n".join(map(line, section))


def more_row(count: int, width: int) -> list[list[str]]:
    """The row that ends a table which was cut short, if it was."""
    return [[f"and {count:,} more", *[""] * (width - 1)]] if count > 0 else []


def shown_name(name: str | None) -> str:
    if name is None:
        return "(no answer)"
    short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
    return short if short.isprintable() and short else repr(short)


def shown_count(n: float) -> str:
    return f"{n:,.0f}" if n == round(n) or n >= 1000 else f"{n:.4g}"
