"""Draws the chart of docs/speed.md from saved results, and prints that page's tables."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import altair as alt

from benchmarks import report, saved, tables
from benchmarks.data import CACHE
from sqlnb.report.charts import PALETTE

CHART = Path(__file__).parents[1] / "docs/speed.svg"
TARGETS = {
    "Standard shapes": {4: "target: each", 10: "target: mean"},
    "Other shapes": {2: "target"},
    "Files and frames": {2: "target"},
}
TITLES = {"Spark": "Spark, against MLlib"}
# The page shows through, so this must be legible on white and on black.
GREY = "#747d87"


def publish(results: Sequence[Path], chart: Path) -> None:
    cases = saved.load(results)
    if ratios := _ratios(cases):
        _chart(ratios).save(chart)
    print(tables.markdown(cases))


def _ratios(cases: tables.Cases) -> dict[str, list[dict[str, Any]]]:
    found = {
        heading: [
            {"shape": tables.title(case), "job": result.job, "x": x, "text": tables.times(x)}
            for case, results in of_section.items()
            for result in results
            if result.job in ("fit", "score") and (x := report.speedup(result, "script"))
        ]
        for heading, of_section in tables.sections(cases).items()
    }
    return {heading: rows for heading, rows in found.items() if rows}


def _chart(ratios: dict[str, list[dict[str, Any]]]) -> Any:
    every = [row["x"] for rows in ratios.values() for row in rows]
    low, high = min(*every, 1) / 1.7, max(*every, 10) * 1.5
    axis = alt.Axis(
        values=[x for x in (0.1, 0.2, 0.5, 1, 2, 4, 10, 20, 50, 100) if low <= x <= high],
        labelExpr="datum.value + '×'",
        title=None,
    )
    x = alt.X("x:Q", scale=alt.Scale(type="log", domain=[low, high], nice=False), axis=axis)
    panels = [_panel(heading, rows, x) for heading, rows in ratios.items()]
    text = {"labelColor": GREY, "labelFontSize": 12}
    return (
        alt.vconcat(*panels, spacing=18)
        .properties(title=alt.Title("Times faster than a scikit-learn script", fontSize=16))
        .configure(background="transparent", font="Helvetica, Arial, sans-serif")
        .configure_view(stroke=None)
        .configure_title(color=GREY, anchor="start")
        .configure_axis(grid=False, domain=False, ticks=False, labelLimit=250, **text)
        .configure_axisY(labelPadding=8, minExtent=160)
        .configure_legend(orient="top", title=None, **text)
    )


def _panel(heading: str, rows: list[dict[str, Any]], x: alt.X) -> Any:
    """Bars start where sqlnb and the script are level."""
    jobs = alt.Chart(alt.Data(values=rows)).encode(
        x=x, y=alt.Y("shape:N", sort=None, title=None), yOffset="job:N"
    )
    colour = alt.Color("job:N", scale=alt.Scale(range=PALETTE[:2]))
    bars = jobs.mark_bar().encode(x2=alt.datum(1), color=colour)
    figures = [
        jobs.mark_text(align=align, dx=dx, fontSize=11, color=GREY)
        .encode(text="text:N")
        .transform_filter(side)
        for align, dx, side in (("left", 4, "datum.x >= 1"), ("right", -4, "datum.x < 1"))
    ]
    marks = {1: "script"} | TARGETS.get(heading, {})
    lines = alt.Chart(alt.Data(values=[{"x": at, "text": text} for at, text in marks.items()]))
    rules = lines.mark_rule(color=GREY, strokeDash=[3, 3], opacity=0.5).encode(x=x)
    names = lines.mark_text(y=-8, fontSize=11, color=GREY).encode(x=x, text="text:N")
    return alt.layer(rules, names, bars, *figures).properties(
        title=alt.Title(TITLES.get(heading, heading), fontSize=13, offset=-10),
        width=520,
        height=alt.Step(13),
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.publish", description=__doc__)
    parser.add_argument(
        "results",
        nargs="*",
        type=Path,
        default=[CACHE / "speed.json"],
        help="files that benchmarks.speed saved; for a case in several, the last one counts",
    )
    parser.add_argument("--chart", type=Path, default=CHART, help="an .svg or .png file")
    given = parser.parse_args()
    publish(given.results, given.chart)


if __name__ == "__main__":
    main()
