"""A model in a few lines, for a terminal or a notebook."""

from html import escape
from typing import TYPE_CHECKING, Any

from sqlnb.display.overview import Overview, overview
from sqlnb.display.tables import Section, aligned_lines, shown_count, shown_name, shown_rows
from sqlnb.errors import Error

if TYPE_CHECKING:
    from sqlnb.model import Model

MOST_CLASSES = 10
MOST_FEATURES = 20


def model_text(model: "Model[Any]") -> str:
    title, sections, notes = _described(model)
    return "\n\n".join([title, *map(aligned_lines, sections), *notes])


def model_html(model: "Model[Any]") -> str:
    title, sections, notes = _described(model)
    parts = [f"<p><b>{escape(title)}</b></p>"]
    for section in sections:
        parts.append("<table>")
        for at, cells in enumerate(section):
            tag = "td" if at else "th"
            parts += ["<tr>", *(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells), "</tr>"]
        parts.append("</table>")
    parts += [f"<p>{escape(note)}</p>" for note in notes]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _described(model: "Model[Any]") -> tuple[str, list[Section], list[str]]:
    try:
        with model.snapshot("Reading") as snapshot:
            found = overview(snapshot)
    except Error as error:
        # Printing must not fail because the database is closed or the model is gone.
        return repr(model), [], [str(error)]
    title = f"{found.method} model {model.name!r} of {found.label!r}, from {shown_rows(found.rows)}"
    return title, [_classes(found), _features(found)], found.notes


def _classes(found: Overview) -> Section:
    shown = found.largest_classes(MOST_CLASSES)
    rows = [[shown_name(one.name), shown_count(one.n), f"{one.prior:.3f}"] for one in shown]
    return [["class", "n", "prior"], *rows, *_more(len(found.classes) - len(shown))]


def _features(found: Overview) -> Section:
    rows = [
        [shown_name(feature.name), feature.kind, f"{feature.importance:.3f}"]
        for feature in found.features[:MOST_FEATURES]
    ]
    return [["feature", "kind", "importance"], *rows, *_more(len(found.features) - len(rows))]


def _more(count: int) -> Section:
    return [[f"and {count:,} more", "", ""]] if count else []
