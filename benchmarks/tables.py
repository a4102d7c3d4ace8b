"""Saved results as the Markdown tables of docs/speed.md."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from benchmarks import report
from benchmarks.cases import GROUPS, OTHERS, STANDARD
from benchmarks.data import Shape
from benchmarks.jobs.interfaces import INTERFACES
from benchmarks.timing import Result

Cases = Mapping[str, Sequence[Result]]

INTERFACE_NAMES = ("Python", "Command line", "dbt", "Stored macros", "Estimator")
SOURCES = {"parquet": "Parquet file", "csv": "CSV file", "arrow": "Arrow table"}


def sections(cases: Cases) -> dict[str, Cases]:
    """The cases that time a fit and a scoring against the script, under their headings."""
    names = {
        "Standard shapes": list(STANDARD),
        "Other shapes": [name for name, shape in OTHERS.items() if shape.source == "table"],
        "Files and frames": [name for name, shape in OTHERS.items() if shape.source != "table"],
        "PostgreSQL": GROUPS["postgres"],
        "Spark": GROUPS["spark"],
    }
    found = {title: _among(cases, of_section) for title, of_section in names.items()}
    return {title: of_section for title, of_section in found.items() if of_section}


def title(case: str) -> str:
    shape = (STANDARD | OTHERS).get(case)
    return _described(shape) if shape else case.split("-", 1)[-1].capitalize()


def markdown(cases: Cases) -> str:
    parts = []
    shown = {"interfaces"}
    for heading, of_section in sections(cases).items():
        timed = [result for results in of_section.values() for result in results]
        parts += [f"## {heading}", _by_job(of_section, title), report.summary(timed)]
        shown.update(of_section)
    if "interfaces" in cases:
        parts += ["## Every feature through every interface", _by_interface(cases["interfaces"])]
    families: dict[str, dict[str, Sequence[Result]]] = {}
    for case, results in cases.items():
        if case not in shown:
            families.setdefault(case.split("-")[0], {})[case] = results
    for of_family in families.values():
        parts += [f"## {', '.join(of_family)}", _by_job(of_family, "`{}`".format, notes=True)]
    return "\n\n".join(filter(None, parts))


def _among(cases: Cases, names: Iterable[str]) -> Cases:
    return {name: cases[name] for name in names if name in cases}


def _described(shape: Shape) -> str:
    if shape.source != "table":
        return SOURCES.get(shape.source, f"{shape.source} frame")
    if shape.kind in ("text", "chinese"):
        return f"{shape.kind.capitalize()}, {shape.words[0]} to {shape.words[1]} words"
    if shape.rows_per_value:
        return f"{shape.rows // shape.rows_per_value:,} values"
    size = f"{shape.features} features" if shape.features != 20 else f"{shape.classes:,} classes"
    if shape.features != 20 and shape.classes != 2:
        size += f", {shape.classes:,} classes"
    return f"{shape.kind.capitalize()}, {size}"


def _by_job(cases: Cases, name: Callable[[str], str], notes: bool = False) -> str:
    def rows() -> Iterator[dict[str, str]]:
        for case, results in cases.items():
            for result in results:
                ours, theirs = (result.peak_bytes.get(side) for side in ("sqlnb", "script"))
                is_wrong = result.agrees is False
                yield {
                    "Case": name(case) if result is results[0] else "",
                    "Rows": f"{result.rows:,}",
                    "Job": result.job,
                    "sqlnb": _seconds(result.median("sqlnb")),
                    "Script": _seconds(result.median("script")),
                    "Arrays": _seconds(result.median("arrays")),
                    "Floor": _seconds(result.median("floor")),
                    "Faster than the script": times(report.speedup(result, "script")),
                    "Than arrays": times(report.speedup(result, "arrays")),
                    "Peak MB": f"{ours / 1e6:,.0f}" if ours else "",
                    "Of the script's": f"{ours / theirs:.0%}" if ours and theirs else "",
                    "Note": "DISAGREE: " * is_wrong + result.agreement * (notes or is_wrong),
                }

    return _table(list(rows()))


def _by_interface(results: Sequence[Result]) -> str:
    cells: dict[str, dict[str, list[str]]] = {}
    for result in sorted(results, key=lambda result: result.rows):
        feature, interface = result.job.split("/")
        seconds = _seconds(result.median("sqlnb"))
        cells.setdefault(feature, {}).setdefault(interface, []).append(seconds)
    rows = [
        {"Feature": feature}
        | {
            name: " / ".join(timed.get(interface, []))
            for interface, name in zip(INTERFACES, INTERFACE_NAMES, strict=True)
        }
        for feature, timed in cells.items()
    ]
    sizes = " / ".join(f"{rows:,}" for rows in sorted({result.rows for result in results}))
    return f"Seconds for {sizes} rows.\n\n{_table(rows)}"


def times(ratio: float | None) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1}f}×" if ratio else ""


def _seconds(seconds: float | None) -> str:
    return f"{seconds:.{4 if seconds < 0.02 else 2 if seconds < 10 else 1}f}" if seconds else ""


def _table(rows: Sequence[Mapping[str, str]]) -> str:
    """Without the columns that are empty."""
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [names, ["---"] * len(names), *([row[name] for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
