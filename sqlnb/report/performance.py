"""The charts of an evaluation."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup

from sqlnb.display.tables import shown_count
from sqlnb.engines.base import Engine
from sqlnb.evaluation import Evaluation
from sqlnb.report import charts
from sqlnb.report.evidence import MOST_CLASSES

DIAGONAL = [(0.0, 0.0), (1.0, 1.0)]


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    # None where the rows do not define it.
    chart: Markup | None


def figures[Result](
    engine: Engine[Result], evaluation: Evaluation[Result], colour: Mapping[str, str]
) -> list[Figure]:
    """`colour` holds the classes that get a line."""

    def lines(table: Result, axes: list[str], dot: float) -> list[tuple[str, float, float, float]]:
        rows = engine.cells(table, ["class"], axes)
        return [(colour[name], x, y, dot) for name, x, y in rows if name in colour]

    roc = lines(evaluation.roc, ["false_positive_rate", "true_positive_rate"], dot=0)
    lift = lines(evaluation.lift, ["decile", "lift"], dot=0.15)
    bands = engine.cells(evaluation.calibration, [], ["predicted", "observed", "n"])
    ink = charts.GREY if evaluation.positive is None else next(iter(colour.values()))
    fullest = max(n for _, _, n in bands)
    calibration = [(ink, x, y, n / fullest) for x, y, n in bands]
    claim = "the likeliest class" if evaluation.positive is None else repr(evaluation.positive)
    rates = ("false positive rate", "true positive rate")
    tenths = ("tenth of the rows, likeliest first", "lift")
    return [
        _confusion(engine.cells(evaluation.confusion, ["actual", "predicted"], ["n"])),
        Figure(
            "ROC",
            "Rows found against false alarms, as the threshold falls. Dashed is chance.",
            charts.curves(roc, rates, DIAGONAL) if roc else None,
        ),
        Figure(
            "Calibration",
            f"How often {claim} came true. Dashed is ideal, and larger dots hold more rows.",
            charts.curves(calibration, ("predicted", "observed"), DIAGONAL),
        ),
        Figure(
            "Lift",
            "How much commoner the class is in each tenth than in all the rows.",
            charts.curves(lift, tenths, [(1, 1), (10, 1)]) if lift else None,
        ),
    ]


def _confusion(rows: list[tuple[str, str | None, float]]) -> Figure:
    counts = {
        (actual, "(no answer)" if answer is None else answer): n for actual, answer, n in rows
    }
    sizes: dict[str, float] = defaultdict(float)
    for (actual, _), n in counts.items():
        sizes[actual] += n
    names = list(dict.fromkeys([*sizes, *(answer for _, answer in counts)]))
    largest = sorted(names, key=lambda name: -sizes[name])[:MOST_CLASSES]
    answers = [name for name in names if name in largest]
    cells = [
        (actual, answer, shown_count(n := counts.get((actual, answer), 0)), n / sizes[actual])
        for actual in answers
        if sizes[actual]
        for answer in answers
    ]
    cut = f" These are the {len(answers)} largest classes." if len(names) > len(answers) else ""
    caption = "Rows by their class and the answer, shaded by their share of the class."
    return Figure("Confusion", caption + cut, charts.confusion(cells))
