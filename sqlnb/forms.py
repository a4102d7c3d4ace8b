"""What each form of scoring costs. The wide one is slow to plan, and the long one slow to run."""

from collections.abc import Mapping
from typing import Any

# Planning more Gaussian terms than this, each written out, takes half a minute and gigabytes.
MOST_PARABOLAS = 25_000

# Rough microseconds on DuckDB. They only choose between two ways to the same result.
_WIDE_PER_FEATURE = 3_500
_WIDE_PER_PARABOLA = 100
_LONG_AT_LEAST = 400_000
_LONG_PER_TERM = 1.5
_LONG_PER_CELL_AND_CLASS = 0.15


def parabola_count(description: Mapping[str, Any]) -> int:
    gaussians = sum(feature["kind"] == "gaussian" for feature in description["features"])
    return gaussians * len(description["classes"])


def rows_before_wide_pays(description: Mapping[str, Any]) -> int:
    """How many rows the long form scores in the time that the wide form takes to plan."""
    features, classes = description["features"], len(description["classes"])
    terms = classes * sum(feature["value_count"] for feature in features)
    wide = _WIDE_PER_FEATURE * len(features) + _WIDE_PER_PARABOLA * parabola_count(description)
    spare = max(wide - _LONG_AT_LEAST - _LONG_PER_TERM * terms, 0)
    per_row = _LONG_PER_CELL_AND_CLASS * len(features) * (classes + 1)
    return int(spare and spare / per_row)
