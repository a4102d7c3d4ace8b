"""Fills the page's template."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from sqlnb.display.overview import Overview
from sqlnb.display.tables import shown_count
from sqlnb.engines.base import Engine
from sqlnb.evaluation import Evaluation, evaluation_title, shown_metrics
from sqlnb.report import charts, performance, text
from sqlnb.report.evidence import MOST_CHARTED, MOST_CLASSES, Reason, Spread

MOST_RANKED = 20


def rendered(
    engine: Engine,
    name: str,
    found: Overview,
    reasons: Mapping[str, Sequence[Reason]],
    spreads: Mapping[str, Sequence[Spread]],
    evaluation: Evaluation[Any] | None,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        shown=text.shown,
        strength=text.strength,
        amount=text.amount,
        distance=text.distance,
        counted=shown_count,
    )
    classes = found.largest_classes(MOST_CLASSES)
    colour = charts.colours(classes)
    # A class of interest gets its line even if it is a small one.
    positive = [one.name for one in found.classes if evaluation and one.key == evaluation.positive]
    lines = {one: colour.get(one, charts.GREY) for one in positive} or colour
    return environment.get_template("page.html").render(
        name=name,
        model=found,
        classes=classes,
        colour=colour,
        ranked=found.features[:MOST_RANKED],
        reasons=reasons,
        spreads=spreads,
        charts=charts,
        most_charted=MOST_CHARTED,
        judged=evaluation
        and {
            "title": evaluation_title(evaluation),
            "metrics": shown_metrics(evaluation)[1:],
            "notes": evaluation.notes,
            "lines": lines,
            "figures": performance.figures(engine, evaluation, lines),
        },
    )
