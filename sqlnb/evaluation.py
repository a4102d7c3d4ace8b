"""What `evaluate` and `cross_validate` give: metrics and tables, and how they print."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyRelation

from sqlnb.display.tables import (
    Section,
    Summary,
    more_row,
    shown_count,
    shown_name,
)
from sqlnb.engines.base import Engine
from sqlnb.macros import Macros, shown_rows

MOST_CLASSES = 20
MOST_IN_MATRIX = 8
MOST_VALUES = 10


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation[Result = DuckDBPyRelation]:
    """How well a model did. The numbers and the display outlive the connection.

    A metric is None where the rows do not define it, such as `auc` on rows of one class.
    Precision, recall, F1, AUC and average precision are those of the class `positive` or, where
    that is None, the mean over the classes. With `per`, `summary` has a row for each value of that
    column, and all else is still of all the rows.
    """

    rows: int
    accuracy: float | None
    baseline: float | None
    balanced_accuracy: float | None
    top_k_accuracy: float | None
    coverage: float
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None
    average_precision: float | None
    log_loss: float
    brier: float
    calibration_error: float
    cost: float | None
    is_miscalibrated: bool
    positive: str | None
    unseen_rows: int
    unlabelled_rows: int
    # Those of `unseen_rows` whose segment the model lacks.
    unknown_segment_rows: int

    summary: Result
    confusion: Result
    per_class: Result
    calibration: Result
    lift: Result
    roc: Result

    label: str
    weight: str | None
    by: tuple[str, ...]
    per: str | None
    group: str | None
    time: str | None
    is_tuned: bool
    folds: int | None
    _sections: Sequence[Section]

    @property
    def notes(self) -> list[str]:
        """What a reader of these numbers should know, in sentences."""
        found = []
        if self.unlabelled_rows:
            found.append(Macros().unlabelled_notice(self.unlabelled_rows, self.label))
        if self.unknown_segment_rows:
            found.append(unknown_segment_note(self.unknown_segment_rows))
        if unseen := self.unseen_rows - self.unknown_segment_rows:
            where = "their segment" if self.by else "training"
            found.append(f"{shown_rows(unseen)} of a class unseen in {where} counted as wrong.")
        if self.coverage < 1:
            found.append("Accuracy, precision and recall are over the rows that got an answer.")
        # Rows of unseen classes look like overconfidence, which tuning would not correct.
        is_recognised = self.unseen_rows < 0.05 * self.rows
        if self.is_miscalibrated and is_recognised and not self.is_tuned:
            found.append(
                "The probabilities are badly calibrated: they are off by"
                f" {self.calibration_error * 100:.0f} points on average."
                + ("" if self.by else "\nFit with tune=True (--tune) to correct them.")
            )
        return found

    def __repr__(self) -> str:
        return self._shown().text()

    def _repr_html_(self) -> str:
        return self._shown().html()

    def _shown(self) -> Summary:
        return Summary(evaluation_title(self), [shown_metrics(self), *self._sections], self.notes)


def unknown_segment_note(count: int) -> str:
    return f"{shown_rows(count)} of an unknown segment got no answer, and probability 0."


def class_sections[Result](
    engine: Engine[Result], per_class: Result, confusion: Result
) -> list[Section]:
    """The table of classes and, for a few, the confusion matrix."""
    classes = engine.cells(per_class, ["class"], ["n", "precision", "recall", "f1"])
    largest = sorted(classes, key=lambda row: -row[1])[:MOST_CLASSES]
    table = [["class", "n", "precision", "recall", "F1"]] + [
        [shown_name(name), shown_count(n), *(f"{ratio:.3f}" for ratio in ratios)]
        for name, n, *ratios in (classes if len(classes) <= MOST_CLASSES else largest)
    ]
    table += more_row(len(classes) - MOST_CLASSES, 5)
    if len(classes) > MOST_IN_MATRIX:
        return [table]

    cells = engine.cells(confusion, ["actual", "predicted"], ["n"])
    counts = {(actual, predicted): n for actual, predicted, n in cells}
    names = [row[0] for row in classes]
    answers = names + [None] * any(predicted is None for _, predicted in counts)
    matrix = [["actual \\ predicted", *map(shown_name, answers)]] + [
        [shown_name(actual), *(shown_count(counts.get((actual, answer), 0)) for answer in answers)]
        for actual in names
    ]
    return [table, matrix]


def value_section[Result](engine: Engine[Result], summary: Result, per: str) -> Section:
    """The values of `per` that have most rows."""
    styles = {"rows": ",", "accuracy": ".2%", "baseline": ".2%", "auc": ".4f", "log_loss": ".4f"}
    values = engine.cells(summary, [per], [*styles])
    if more := more_row(len(values) - MOST_VALUES, 1 + len(styles)):
        values = heapq.nlargest(MOST_VALUES, values, key=lambda row: row[1])
    table = [[shown_name(per), "rows", "accuracy", "baseline", "ROC AUC", "log-loss"]]
    for value, *numbers in values:
        cells = zip(numbers, styles.values(), strict=True)
        name = "NULL" if value is None else shown_name(value)
        table.append([name, *("" if x is None else format(x, style) for x, style in cells)])
    return table + more


def evaluation_title(evaluation: Evaluation[Any]) -> str:
    how = f"{evaluation.folds}-fold cross-validation" if evaluation.folds else "Evaluation"
    roles = {
        "grouped by": evaluation.group,
        "in order of": evaluation.time,
        "weighted by": evaluation.weight,
    }
    named = "".join(f", {role} {name!r}" for role, name in roles.items() if name)
    return f"{how} of {evaluation.label!r} on {shown_rows(evaluation.rows)}{named}"


def shown_metrics(evaluation: Evaluation[Any]) -> Section:
    of = "mean of classes" if evaluation.positive is None else shown_name(evaluation.positive)
    shown = [
        ("accuracy", evaluation.accuracy, ".2%"),
        ("baseline (commonest class)", evaluation.baseline, ".2%"),
        ("top-k accuracy", evaluation.top_k_accuracy, ".2%"),
        ("coverage", evaluation.coverage if evaluation.coverage < 1 else None, ".2%"),
        ("cost per answer", evaluation.cost, ".4f"),
        (f"ROC AUC ({of})", evaluation.auc, ".4f"),
        (f"average precision ({of})", evaluation.average_precision, ".4f"),
        ("log-loss", evaluation.log_loss, ".4f"),
        ("Brier score", evaluation.brier, ".4f"),
        ("calibration error", evaluation.calibration_error, ".4f"),
    ]
    return [["metric", "value"]] + [
        [name, format(value, style)] for name, value, style in shown if value is not None
    ]
