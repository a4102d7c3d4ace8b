"""The options that several commands share.

Each group is a function whose parameters are the flags, and whose result is the keywords that
the Python interface takes.
"""

import csv
import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from typer import Argument, Option

from sqlnb.cli import databases
from sqlnb.cli.completion import model_names, one_of
from sqlnb.errors import Error

type Keywords = dict[str, Any]
type Command = Callable[..., None]

DEFAULT_DATABASE = databases.DEFAULT

Name = Annotated[
    str, Argument(metavar="NAME", help="The model's name.", autocompletion=model_names)
]
Rows = Annotated[
    str, Argument(metavar="SOURCE", help="A table, a view, a file or glob, or - for stdin.")
]
Label = Annotated[str, Option(metavar="COLUMN", help="The column to predict.")]
Db = Annotated[str, Option(metavar="FILE|URL", help="A DuckDB file, or a postgresql:// URL.")]


def flag(metavar: str, help: str, *names: str, offers: Sequence[str] = ()) -> Any:
    return Option(
        *names, metavar=metavar, help=help, show_default=False, autocompletion=one_of(*offers)
    )


def fitting(
    features: Annotated[list[str] | None, flag("COLUMN", "Use only these columns.")] = None,
    exclude: Annotated[list[str] | None, flag("COLUMN", "Leave these columns out.")] = None,
    by: Annotated[list[str] | None, flag("COLUMN", "Fit a model for each value of these.")] = None,
    kind: Annotated[
        list[str] | None, flag("COLUMN=KIND", "categorical, binned, gaussian, text or tokens.")
    ] = None,
    numeric: Annotated[
        str | None,
        flag(
            "KIND",
            "For numbers: binned (default), gaussian or categorical.",
            offers=["binned", "gaussian", "categorical"],
        ),
    ] = None,
    bins: Annotated[list[str] | None, flag("COLUMN=EDGES", "Upper edges, as in age=30,40.")] = None,
    alpha: Annotated[
        float | None, flag("NUMBER", "Smoothing (default 1, less over 32 values).")
    ] = None,
    priors: Annotated[
        list[str] | None, flag("CLASS=P", "A probability for each class, or 'uniform'.")
    ] = None,
    weight: Annotated[str | None, flag("COLUMN", "A column of row weights.")] = None,
    missing: Annotated[
        str | None,
        flag("RULE", "skip (default), or value to learn from gaps.", offers=["skip", "value"]),
    ] = None,
    text_model: Annotated[
        str | None,
        flag(
            "MODEL",
            "multinomial (default), bernoulli or complement.",
            offers=["multinomial", "bernoulli", "complement"],
        ),
    ] = None,
    ngrams: Annotated[int | None, flag("N", "Also count phrases of up to N words.")] = None,
    min_count: Annotated[int | None, flag("N", "Ignore tokens seen fewer times.")] = None,
    tune: Annotated[bool, Option("--tune", help="Learn weights, pairs and calibration.")] = False,
) -> Keywords:
    return {
        "features": listed(features),
        "exclude": listed(exclude),
        "by": listed(by),
        "kinds": assigned(kind, "--kind", "COLUMN=KIND", str),
        "numeric": numeric,
        "bins": assigned(bins, "--bins", "COLUMN=30,40", _edges),
        "alpha": alpha,
        "priors": (
            "uniform"
            if priors == ["uniform"]
            else assigned(listed(priors), "--priors", "CLASS=0.3, or uniform", float)
        ),
        "weight": weight,
        "missing": missing,
        "text_model": text_model,
        "ngrams": ngrams,
        "min_count": min_count,
        "tune": tune,
    }


def reading(
    encoding: Annotated[str | None, flag("NAME", "The file's encoding, such as cp1252.")] = None,
    delimiter: Annotated[str | None, flag("CHARACTER", "One character, tab or space.")] = None,
    decimal: Annotated[str | None, flag("MARK", "The decimal mark: . or ,")] = None,
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether a row holds the names.", show_default=False),
    ] = None,
    skip: Annotated[int | None, flag("N", "Lines above the table.")] = None,
    sheet: Annotated[str | None, flag("NAME", "The sheet, by name or number.")] = None,
    date_format: Annotated[str | None, flag("FORMAT", "Such as %d/%m/%Y.")] = None,
) -> Keywords:
    return dict(locals())


def writing(
    output: Annotated[
        str | None, flag("FILE", "Write a CSV, TSV, Parquet, JSON or xlsx file.", "--output", "-o")
    ] = None,
    escape_formulas: Annotated[
        bool, Option(help="In a CSV or TSV file, put ' before text that a spreadsheet would run.")
    ] = True,
) -> Keywords:
    return dict(locals())


def showing(
    keep: Annotated[
        list[str] | None, flag("COLUMN", "Carry only these input columns (default all).")
    ] = None,
    probabilities: Annotated[
        list[str] | None, flag("CLASS", "Give a probability for these classes only.")
    ] = None,
    no_probabilities: Annotated[
        bool, Option("--no-probabilities", help="Give only prediction and confidence.")
    ] = False,
) -> Keywords:
    if probabilities and no_probabilities:
        raise Error("Choose either --probabilities or --no-probabilities.")
    return {"keep": listed(keep), "probabilities": listed(probabilities) or not no_probabilities}


def deciding(
    threshold: Annotated[
        str | None,
        flag("[CLASS=]P", "Answer CLASS (default: the last of two) from this probability on."),
    ] = None,
    costs: Annotated[
        list[str] | None,
        flag("TRUE[:ANSWER]=COST", "What a mistake costs (default 1).", "--costs", "--cost"),
    ] = None,
    min_confidence: Annotated[float | None, flag("P", "Give no answer below this.")] = None,
    top_k: Annotated[int | None, flag("N", "Also give the next best answers.")] = None,
) -> Keywords:
    limit: Any = None
    if threshold is not None:
        named = threshold if "=" in threshold else f"={threshold}"
        limit = assigned([named], "--threshold", "0.3 or CLASS=0.3", float) or {}
        limit = limit.get("", limit)
    priced = assigned(costs, "--costs", "TRUE=5 or TRUE:ANSWER=5", float) or {}
    return {
        "threshold": limit,
        "costs": {_true_and_answer(classes): cost for classes, cost in priced.items()} or None,
        "min_confidence": min_confidence,
        "top_k": top_k,
    }


def _true_and_answer(classes: str) -> str | tuple[str, ...]:
    """Double quotes protect a colon."""
    parts = next(csv.reader([classes], delimiter=":")) if ":" in classes else [classes]
    return parts[0] if len(parts) == 1 else tuple(parts)


_GROUPS: dict[str, Callable[..., Keywords]] = {
    group.__name__: group for group in (fitting, reading, writing, showing, deciding)
}


def with_groups(command: Command) -> Command:
    """A parameter named after a group becomes that group's flags, and gets their keywords."""
    own = inspect.signature(command).parameters
    flags = {name: inspect.signature(_GROUPS[name]).parameters for name in own if name in _GROUPS}

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name in flags:
            keywords = _GROUPS[name](**{flag: given.pop(flag) for flag in flags[name]})
            given[name] = {key: value for key, value in keywords.items() if value is not None}
        command(**given)

    parameters = [parameter for name, parameter in own.items() if name not in flags]
    parameters += [parameter for group in flags.values() for parameter in group.values()]
    run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    )
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def listed(given: list[str] | None) -> list[str] | None:
    """A flag may be repeated, or hold a list with commas, where double quotes protect a comma."""
    if not given:
        return None
    return [
        name for item in given for name in (next(csv.reader([item])) if "," in item else [item])
    ]


def assigned(
    given: list[str] | None, name: str, example: str, read: Callable[[str], Any]
) -> Keywords | None:
    """Repeated NAME=VALUE flags. The last = counts, so a name may hold one."""
    pairs = {}
    for item in given or []:
        try:
            key, value = item.rsplit("=", 1)
            pairs[key] = read(value)
        except ValueError:
            raise Error(f"Write {name} as {example}, not {item!r}.") from None
    return pairs or None


def _edges(text: str) -> list[float | str]:
    """Numbers, or else dates and times, which stay text."""
    try:
        return [float(edge) for edge in text.split(",")]
    except ValueError:
        return [edge.strip() for edge in text.split(",")]
