"""An evaluation in words and small tables, for a terminal or a notebook."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlnb.display.tables import (
    Section,
    Summary,
    left_out,
    more_row,
    shown_count,
    shown_name,
    shown_rows,
)
from sqlnb.engines.base import Engine, Result

if TYPE_CHECKING:
    from sqlnb.verbs.evaluation import Evaluation


MOST_CLASSES = 20
MOST_IN_MATRIX = 8


def summary(evaluation: "Evaluation[Any]", sections: Sequence[Section]) -> Summary:
    tables = [shown_metrics(evaluation), *sections]
    return Summary(evaluation_title(evaluation), tables, notes(evaluation))


def notes(evaluation: "Evaluation[Any]") -> list[str]:
    found = []
    if evaluation.unlabelled_rows:
        found.append(left_out(evaluation.unlabelled_rows, evaluation.label))
    if evaluation.unseen_rows:
        found.append(
            f"{shown_rows(evaluation.unseen_rows)} of a class unseen in training counted as wrong."
        )
    if evaluation.coverage < 1:
        found.append("Accuracy, precision and recall are over the rows that got an answer.")
    # Rows of unseen classes look like overconfidence, which tuning would not mend.
    is_recognised = evaluation.unseen_rows < 0.05 * evaluation.rows
    if evaluation.is_miscalibrated and is_recognised and not evaluation.is_tuned:
        found.append(
            "The probabilities are badly calibrated: they are off by"
            f" {evaluation.calibration_error * 100:.0f} points on average.\n"
            "Fit with tune=True (--tune) to correct them."
        )
    return found


def class_sections(engine: Engine[Result], per_class: Result, confusion: Result) -> list[Section]:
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


def evaluation_title(evaluation: "Evaluation[Any]") -> str:
    how = f"{evaluation.folds}-fold cross-validation" if evaluation.folds else "Evaluation"
    weighted = f", weighted by {evaluation.weight!r}" if evaluation.weight else ""
    return f"{how} of {evaluation.label!r} on {shown_rows(evaluation.rows)}{weighted}"


def shown_metrics(evaluation: "Evaluation[Any]") -> Section:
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
