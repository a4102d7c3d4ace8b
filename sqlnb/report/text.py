"""Users' names and values, and numbers, as the page writes them."""

import math
from datetime import datetime, timedelta

from rich.cells import cell_len

CALENDAR_FAMILIES = ("date", "timestamp")


def shown(text: str | None, widest: int = 120) -> str:
    """Visible, and cut to so many narrow letters. The template and Vega do the escaping."""
    if text is None:
        return "(NULL)"
    if not text.strip():
        return repr(text[:widest])
    start = text[: widest + 1]
    visible = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in start)
    if start == text and cell_len(visible) <= widest:
        return visible
    while cell_len(visible) >= widest:
        visible = visible[:-1]
    return visible + "…"


def strength(evidence: float) -> str:
    return "∞" if math.isinf(evidence) else f"{evidence:.2f}"


def amount(x: float, family: str) -> str:
    """A point on a feature's scale, where dates and times are seconds."""
    if family == "time":
        return str(timedelta(seconds=round(x)))
    if family in CALENDAR_FAMILIES and -6e10 < x < 2.5e11:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(x))
        return str(moment.date() if family == "date" else moment)
    return distance(x, "number" if family == "number" else "interval")


def distance(x: float, family: str) -> str:
    if family == "number":
        return f"{x:,.2f}" if 1000 <= abs(x) < 1e15 else f"{x:.4g}"
    return f"{x / 86400:,.1f} days" if abs(x) >= 86400 else f"{x:,.5g} s"
