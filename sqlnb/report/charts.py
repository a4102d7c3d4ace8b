"""The report's charts, as SVG that fits a phone. Users' text enters only as data."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import vl_convert
from markupsafe import Markup

from sqlnb.display.overview import Class, Feature
from sqlnb.report.evidence import Reason, Spread
from sqlnb.report.text import CALENDAR_FAMILIES, shown

# Paul Tol's colours, which readers with colour blindness can tell apart.
PALETTE = ["#0077bb", "#ee7733", "#009988", "#cc3311", "#33bbee", "#aa3377", "#999933", "#332288"]
GREY = "#66707a"
WIDTH = 280
LABEL_WIDTH = 140
BAR_WIDTH = 175
LABEL_LETTERS = 24

type Rows = list[dict[str, Any]]

_CONFIG = {
    "aria": False,
    "background": None,
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontWeight": "normal",
        "titleColor": GREY,
        "gridColor": "#eceff2",
        "domain": False,
        "ticks": False,
        "labelPadding": 5,
    },
}
_COLOUR = alt.Color("colour:N", scale=None)


def colours(classes: Sequence[Class]) -> dict[str, str]:
    return {one.name: PALETTE[at] for at, one in enumerate(classes)}


def importance(features: Sequence[Feature]) -> Markup:
    rows = [{"name": feature.name, "x": feature.importance} for feature in features]
    axis = alt.Axis(format=".1~%", tickCount=4)
    x = alt.X("x:Q", title="share of uncertainty removed", axis=axis)
    return _svg(_by_row(rows).mark_bar(color=GREY).encode(x=x))


def evidence(reasons: Sequence[Reason], colour: Mapping[str, str], two_sided: bool) -> Markup:
    """With two classes, evidence for the first points left. With more, each bar names its class."""
    finite = [reason.strength for reason in reasons if math.isfinite(reason.strength)]
    longest = max([*finite, 0.5]) * (1 if len(finite) == len(reasons) else 1.3)
    rows = [
        {
            "name": reason.value,
            "x": min(reason.strength, longest)
            * (-1 if two_sided and reason.favoured.position == 1 else 1),
            "colour": colour.get(reason.favoured.name, GREY),
            "note": ("∞ " if math.isinf(reason.strength) else "")
            + ("" if two_sided or reason.strength < 1e-9 else shown(reason.favoured.name, 12)),
        }
        for reason in reasons
    ]
    scale = alt.Scale(domain=[-longest, longest] if two_sided else [0, longest * 1.7], nice=False)
    axis = alt.Axis(tickCount=5, labelExpr="abs(datum.value)")
    base = _by_row(rows).encode(x=alt.X("x:Q", title="evidence (log odds)", scale=scale, axis=axis))
    notes = base.mark_text(align="left", dx=3, fontSize=10).encode(text="note:N")
    return _svg(base.mark_bar().encode(color=_COLOUR) + notes)


def spread(spreads: Sequence[Spread], colour: Mapping[str, str], family: str) -> Markup:
    is_calendar = family in CALENDAR_FAMILIES
    unit = 1000 if is_calendar else 1
    rows = [
        {
            "name": one.of.name,
            "x": one.mean * unit,
            "low": (one.mean - one.deviation) * unit,
            "high": (one.mean + one.deviation) * unit,
            "colour": colour.get(one.of.name, GREY),
        }
        for one in spreads
    ]

    def x(field: str) -> alt.X:
        return alt.X(
            field,
            type="temporal" if is_calendar else "quantitative",
            scale=alt.Scale(type="utc") if is_calendar else alt.Scale(zero=False),
            axis=alt.Axis(tickCount=3, format="%Y-%m-%d" if is_calendar else alt.Undefined),
            title="mean ± standard deviation",
        )

    base = _by_row(rows).encode(color=_COLOUR)
    ranges = base.mark_bar(opacity=0.4).encode(x=x("low"), x2="high")
    return _svg(ranges + base.mark_tick(thickness=3, opacity=1).encode(x=x("x")))


def confusion(cells: Sequence[tuple[str, str, str, float]]) -> Markup:
    """Each cell is the actual class, the answer, a caption, and its share of the actual class."""
    names = list(dict.fromkeys([cell[0] for cell in cells] + [cell[1] for cell in cells]))
    keys = {name: _key(at, name, 12) for at, name in enumerate(names)}
    rows = [
        {"y": keys[actual], "x": keys[answer], "caption": caption, "share": share}
        for actual, answer, caption, share in cells
    ]
    angle = -45 if len(names) > 3 else 0
    base = _chart(rows).encode(
        x=alt.X("x:O", title="predicted", axis=_named_axis(labelAngle=angle)),
        y=alt.Y("y:O", title="actual", axis=_named_axis()),
    )
    shade = alt.Color(
        "share:Q", legend=None, scale=alt.Scale(domain=[0, 1], range=["#f1f6fa", "#08519c"])
    )
    ink = alt.condition("datum.share > 0.55", alt.value("white"), alt.value("black"))
    captions = base.mark_text(fontSize=14 if len(names) <= 4 else 9)
    cells_and_captions = base.mark_rect(stroke="white").encode(color=shade) + captions.encode(
        text="caption:N", color=ink
    )
    return _svg(cells_and_captions.properties(width=WIDTH - 40, height=200))


def curves(
    points: Sequence[tuple[str, float, float, float]],
    titles: tuple[str, str],
    chance: Sequence[tuple[float, float]],
) -> Markup:
    """A line for each colour among `points`, over the dashed line `chance`.

    A point is a colour, x, y and the size of its dot, from 0 to 1.
    """
    rows = [
        {"colour": colour, "x": x, "y": y, "at": at, "area": 160 * size}
        for at, (colour, x, y, size) in enumerate(points)
    ]
    ends = [x for x, _ in chance]
    place: dict[str, Any] = {
        "x": alt.X("x:Q", title=titles[0], scale=alt.Scale(domain=ends), axis={"tickCount": 5}),
        "y": alt.Y("y:Q", title=titles[1], axis={"tickCount": 5}),
    }
    guide = _chart([{"x": x, "y": y} for x, y in chance])
    dashes = guide.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1).encode(**place)
    base = _chart(rows).encode(**place, color=_COLOUR)
    dots = base.mark_circle(opacity=1).encode(size=alt.Size("area:Q", scale=None))
    lines = base.mark_line(strokeWidth=1.5).encode(order="at:Q")
    return _svg(
        (dashes + lines + dots.transform_filter("datum.area > 0")).properties(
            width=WIDTH, height=200
        )
    )


def _chart(rows: Rows) -> Any:
    return alt.Chart(alt.InlineData(values=rows))


def _by_row(rows: Rows) -> Any:
    """A chart with a line of its own for each row, in order, labelled with the row's `name`."""
    keyed = [row | {"name": _key(at, row["name"], LABEL_LETTERS)} for at, row in enumerate(rows)]
    y = alt.Y("name:O", title=None, axis=_named_axis(minExtent=LABEL_WIDTH))
    return _chart(keyed).encode(y=y).properties(width=BAR_WIDTH, height=alt.Step(18))


def _key(at: int, name: str | None, letters: int) -> str:
    """The number keeps names in order, and apart where they are cut to the same letters."""
    return f"{at:03}{shown(name, letters)}"


def _named_axis(**options: Any) -> alt.Axis:
    return alt.Axis(labelExpr="substring(datum.value, 3)", labelLimit=0, **options)


def _svg(chart: Any) -> Markup:
    specification = chart.to_dict(validate=False) | {"config": _CONFIG}
    return Markup(vl_convert.vegalite_to_svg(specification, allowed_base_urls=[]))
