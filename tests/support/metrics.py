"""scikit-learn's metrics, as the oracle of an evaluation."""

import numpy as np
import pytest
from sklearn import metrics

from tests.support.checks import assert_close
from tests.support.tables import column


def assert_equals_scikit_learn(found, y, answers, p, classes, w=None):
    y, weighted = np.array(y), {"sample_weight": w}
    is_binary = len(classes) == 2
    averaging = {"pos_label": classes[1]} if is_binary else {"average": "macro"}
    against_rest = [(y == classes[k], p[:, k]) for k in ([1] if is_binary else range(len(classes)))]
    expected = {
        "rows": len(y),
        "accuracy": metrics.accuracy_score(y, answers, **weighted),
        "baseline": max(np.average(y == name, weights=w) for name in classes),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, answers, **weighted),
        "precision": metrics.precision_score(y, answers, **averaging, **weighted),
        "recall": metrics.recall_score(y, answers, **averaging, **weighted),
        "f1": metrics.f1_score(y, answers, **averaging, **weighted),
        "log_loss": metrics.log_loss(y, p, labels=classes, **weighted),
        "brier": metrics.brier_score_loss(y, p, labels=classes, **weighted),
        "auc": metrics.roc_auc_score(y, p[:, 1] if is_binary else p, multi_class="ovr", **weighted),
        "average_precision": np.mean(
            [metrics.average_precision_score(*pair, **weighted) for pair in against_rest]
        ),
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected, abs=1e-9)

    matrix = np.zeros((len(classes), len(classes)))
    for actual, predicted, n in found.confusion.fetchall():
        matrix[classes.index(actual), classes.index(predicted)] = n
    assert_close(matrix, metrics.confusion_matrix(y, answers, **weighted))
    assert column(found.per_class, "class") == classes
    assert_close(
        [column(found.per_class, name) for name in ("precision", "recall", "f1", "n")],
        metrics.precision_recall_fscore_support(y, answers, **weighted),
    )
