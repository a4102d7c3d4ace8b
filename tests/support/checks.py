"""Ways to compare results, and to expect a refusal."""

import numpy as np
import pytest

import sqlnb
from tests.support.tables import fetched


def assert_close(actual, expected):
    """Equal to 1e-9, with the same shape and no NaN."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9, equal_nan=False)


def assert_same(actual, expected):
    """Two relations have the same columns, and the same rows in the same order, to 1e-9."""
    assert actual.columns == expected.columns
    ours, theirs = actual.fetchall(), expected.fetchall()
    assert len(ours) == len(theirs) > 0
    for our_row, their_row in zip(ours, theirs, strict=True):
        # pytest.approx is slow, and most rows do not need it.
        assert our_row == their_row or list(our_row) == [
            pytest.approx(cell, rel=1e-9, abs=1e-9) if isinstance(cell, float) else cell
            for cell in their_row
        ]


def assert_same_cells(ours, theirs, tolerance=1e-9, ordered=False):
    """Rows have the same cells, of the same types, and numbers agree to the tolerance."""

    def place(row):
        rounded = [round(cell, 4) + 0.0 for cell in row if isinstance(cell, float)]
        return repr([cell for cell in row if not isinstance(cell, float)]), repr(rounded)

    if not ordered:
        ours, theirs = sorted(ours, key=place), sorted(theirs, key=place)
    assert len(ours) == len(theirs) > 0
    for our_row, their_row in zip(ours, theirs, strict=True):
        assert list(our_row) == [
            pytest.approx(cell, rel=tolerance, abs=tolerance) if isinstance(cell, float) else cell
            for cell in their_row
        ]
        assert list(map(type, our_row)) == list(map(type, their_row)), our_row


def assert_same_rows(actual, expected, tolerance=1e-9, ordered=False):
    assert actual.columns == expected.columns
    assert_same_cells(fetched(actual), fetched(expected), tolerance, ordered)


def refusal(call, *args, **options):
    """The message with which a call is refused, which must be one line."""
    with pytest.raises(sqlnb.Error) as caught:
        call(*args, **options)
    message = str(caught.value)
    assert "\n" not in message
    assert "nb__" not in message
    return message
