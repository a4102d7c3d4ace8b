"""From what scikit-learn's callers pass to what sqlnb takes."""

# scikit-learn, SciPy and pyarrow ship no types.
# mypy: disable-error-code="import-untyped, import-not-found"

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from sqlnb.errors import Error

_SPARSE_COLUMN = "x"


class InputError(Error, ValueError):
    """Bad input. scikit-learn's callers expect a ValueError, and sqlnb's a sqlnb.Error."""


@contextmanager
def input_errors() -> Iterator[None]:
    try:
        yield
    except (Error, ValueError) as error:
        raise InputError(str(error)) from error


def checked(X: Any) -> Any:
    """`X` as a pandas frame, an Arrow table, or a sparse or dense matrix."""
    if isinstance(X, pd.DataFrame | pa.Table):
        return X
    if hasattr(X, "to_arrow") and hasattr(X, "columns"):
        return X.to_arrow()
    # NumPy would turn the numbers of a mixed list into strings.
    dtype = object if isinstance(X, list | tuple) else None
    return check_array(X, accept_sparse="csr", dtype=dtype, ensure_all_finite=False)


def encoded(y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes and each row's position among them.

    Labels such as "a" and "A" would give clashing p_ columns, and positions cannot.
    """
    labels = column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise InputError("Input y contains NaN or None. Leave out the rows without a label.")
    # Strings are always classes, and sorting them all to find that out is slow.
    if pd.api.types.infer_dtype(labels) != "string":
        check_classification_targets(labels)
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}. Give two or more.")
    return classes.astype(labels.dtype), codes


def weights(sample_weight: ArrayLike) -> NDArray[np.float64]:
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim != 1:
        raise InputError("sample_weight must be one-dimensional, with a number for each row.")
    if not weights.any():
        raise InputError("Every sample_weight is zero. Give some rows a weight above zero.")
    return weights


def with_column(rows: Any, name: str, values: NDArray[Any]) -> tuple[Any, str]:
    """`rows` with one more column, and its name: `name`, lengthened until it is free."""
    if len(values) != len(rows):
        raise InputError(f"X has {len(rows)} rows and {name} has {len(values)}. Make them equal.")
    is_arrow = isinstance(rows, pa.Table)
    taken = {column.lower() for column in (rows.column_names if is_arrow else rows.columns)}
    while name in taken:
        name += "_"
    if is_arrow:
        return rows.append_column(name, pa.array(values)), name
    return rows.assign(**{name: values}), name


def token_counts(X: Any) -> pa.Table:
    """A matrix as one map a row, from a column's position to its count."""
    counts = sparse.csr_array(X, dtype=float, copy=True)
    counts.sum_duplicates()
    positions = pa.array(counts.indices).cast(pa.string())
    maps = pa.MapArray.from_arrays(counts.indptr, positions, counts.data)
    return pa.table({_SPARSE_COLUMN: maps})


def priors_by_code(priors: Any, classes: NDArray[Any]) -> dict[int, Any]:
    names = classes.tolist()
    if isinstance(priors, Mapping | pd.Series):
        if set(priors.keys()) == set(names):
            return {code: priors[name] for code, name in enumerate(names)}
    elif np.shape(priors) == classes.shape:
        return dict(enumerate(priors))
    raise InputError(f"priors must give one probability for each of the classes {names}.")
