"""The default smoothing, which shrinks where values are many."""

import numpy as np
import pyarrow as pa
import pytest

from tests.support.checks import assert_close, assert_same
from tests.support.rows import mixed_rows
from tests.support.tables import column


def purchases(small_classes=1):
    """A thousand merchants of one large class, and one merchant for each small one."""
    merchants = [f"m{at}" for at in range(1000)] * 5
    small = [str(at) for at in range(small_classes)] * 10
    return {
        "merchant": merchants + [f"netflix{at}" for at in small],
        "y": ["big"] * 5000 + [f"tv{at}" for at in small],
    }


@pytest.mark.parametrize(
    ("tune", "small_classes"), [(False, 1), (False, 30), (True, 1), (True, 30)]
)
def test_unanimous_evidence_wins(db, tune, small_classes):
    model = db.fit("m", purchases(small_classes), "y", tune=tune)
    assert column(model.predict({"merchant": ["netflix0", "m7"]}), "prediction") == ["tv0", "big"]


@pytest.mark.parametrize("kind", ["categorical", "text"])
def test_each_class_has_its_own_pseudo_count(db, kind):
    model = db.fit("m", purchases(), "y", kinds={"merchant": kind})
    alpha = np.minimum(1, 2 * np.array([5000, 10]) / 5010 + 32 / 1001)
    expected = (np.array([0, 10]) + alpha) / (np.array([5000, 10]) + alpha * 1001)
    assert_close(column(model.conditionals.filter("value = 'netflix0'"), "p"), expected)


def test_a_given_alpha_holds_for_every_feature(db):
    model = db.fit("m", purchases(), "y", alpha=1)
    found = column(model.conditionals.filter("value = 'netflix0'"), "p")
    assert_close(found, [1 / 6001, 11 / 1011])


@pytest.mark.parametrize("text_model", ["bernoulli", "complement"])
def test_32_values_and_the_other_text_models_get_1(db, text_model):
    rows = mixed_rows().append_column("many", pa.array([f"v{at % 32}" for at in range(300)]))
    rows = rows.filter((np.arange(300) < 60) | (np.array(rows["y"]) != "c00"))
    default, textbook = (
        db.fit("m", rows, "y", text_model=text_model, alpha=alpha).conditionals
        for alpha in (None, 1)
    )
    assert_same(default, textbook)
