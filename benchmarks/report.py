"""The table that a run prints, row by row, and its summary."""

import statistics

from benchmarks.timing import Result

COLUMNS = {
    "Case": 20,
    "Job": 24,
    "Rows": 9,
    "sqlnb s": 7,
    "Script s": 8,
    "Arrays s": 8,
    "Floor s": 7,
    "× script": 8,
    "× arrays": 8,
    "sqlnb MB": 8,
    "Script MB": 9,
    "Agreement": 26,
}


def header() -> str:
    return f"{_line(list(COLUMNS))}\n{_line(['-' * width for width in COLUMNS.values()])}"


def row(case: str, result: Result) -> str:
    seconds = [result.median(side) for side in ("sqlnb", "script", "arrays", "floor")]
    ratios = [speedup(result, side) for side in ("script", "arrays")]
    peaks = [result.peak_bytes.get(side) for side in ("sqlnb", "script")]
    return _line(
        [
            case,
            result.job,
            f"{result.rows:,}",
            *(f"{s:.{4 if s < 0.1 else 2}f}" if s else "" for s in seconds),
            *(f"{ratio:.2f}" if ratio else "" for ratio in ratios),
            *(f"{peak / 1e6:,.0f}" if peak else "" for peak in peaks),
            ("DISAGREE: " if result.agrees is False else "") + result.agreement,
        ]
    )


def speedup(result: Result, side: str) -> float | None:
    ours, theirs = result.median("sqlnb"), result.median(side)
    return theirs / ours if ours and theirs else None


def summary(results: list[Result]) -> str:
    ratios = [ratio for result in results if (ratio := speedup(result, "script"))]
    if not ratios:
        return ""
    mean = statistics.geometric_mean(ratios)
    return f"Against the script: geometric mean {mean:.2f}×, lowest {min(ratios):.2f}×."


def _line(cells: list[str]) -> str:
    padded = (cell.ljust(width) for cell, width in zip(cells, COLUMNS.values(), strict=True))
    return f"| {' | '.join(padded)} |"
