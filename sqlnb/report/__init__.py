"""One HTML page on a model. It holds no script and loads nothing: its charts are drawn here."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
lazy import resource

from sqlnb import extras
from sqlnb.display.overview import overview
from sqlnb.errors import Error
from sqlnb.evaluation import Evaluation
from sqlnb.files.drafts import draft_of
from sqlnb.snapshot import Snapshot
lazy from sqlnb.report.evidence import reasons, spreads
lazy from sqlnb.report.page import rendered

# vl-convert's JavaScript engine reserves this much, and aborts the process if it cannot.
ADDRESS_SPACE = 70 * 2**30


def write(
    snapshot: Snapshot,
    path: str | os.PathLike[str],
    source: object,
    options: Mapping[str, Any],
    evaluate: Callable[..., Evaluation[Any]],
) -> Path:
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    if not name.lower().endswith((".html", ".htm")) or "\0" in name:
        given = f", not {name!r}" if name else ""
        raise Error(f"A report needs the path of a file that ends in .html{given}.")
    for option, value in options.items():
        if source is None and value is not None:
            raise Error(f"{option} applies to labelled rows. Give those too, or leave it out.")
    _check_charts_can_be_drawn()
    inputs = [os.fspath(source)] if isinstance(source, str | os.PathLike) else []
    with draft_of(name, inputs) as draft:
        evaluation = None if source is None else evaluate(source, **options)
        found = overview(snapshot)
        text = rendered(
            snapshot.engine,
            snapshot.name,
            found,
            reasons(snapshot, found),
            spreads(snapshot, found),
            evaluation,
        )
        draft.write_text(text, encoding="utf-8")
    return Path(name).expanduser()


def _check_charts_can_be_drawn() -> None:
    extras.require("report", "A report")
    if sys.platform == "linux" and 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < ADDRESS_SPACE:
        raise Error(
            f"Drawing charts reserves {ADDRESS_SPACE >> 30} GB of address space, though it uses"
            " little. Write the report in a process that `ulimit -v` does not limit."
        )
