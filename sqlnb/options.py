"""The keyword options of the public methods, for type checkers and editors.

The macros check the values. None stands for an option's default.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from sqlnb.files import FileOptions


class FitOptions(FileOptions, total=False):
    features: Iterable[str] | None
    exclude: Iterable[str] | None
    by: str | Iterable[str] | None
    kinds: Mapping[str, str] | None
    numeric: str | None
    bins: Mapping[str, Iterable[Any]] | None
    alpha: float | None
    priors: str | Mapping[Any, float] | None
    weight: str | None
    missing: str | None
    text_model: str | None
    ngrams: int | None
    min_count: int | None
    tune: bool | None


class DecisionOptions(TypedDict, total=False):
    threshold: float | Mapping[Any, float] | None
    costs: Mapping[Any, Any] | None
    min_confidence: float | None
    top_k: int | None


class JudgingOptions(DecisionOptions, total=False):
    positive: object
    per: str | None


class PredictOptions(DecisionOptions, FileOptions, total=False):
    pass


class ExplainOptions(FileOptions, total=False):
    keep: Iterable[str] | None
    prior: bool


class EvaluateOptions(JudgingOptions, FileOptions, total=False):
    weight: str | Literal[False] | None


class CrossValidateOptions(FitOptions, JudgingOptions, total=False):
    seed: int | None
    group: str | None
    time: str | None
