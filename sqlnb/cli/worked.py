"""Sets a row's calculation out as a textbook would."""

import math
from collections.abc import Sequence
from decimal import MIN_EMIN, Context, Decimal

from sqlnb.cli.output import printable
from sqlnb.display.tables import aligned
from sqlnb.verbs.explanation import Calculation, Step

MOST_CLASSES = 4


def laid_out(calculations: Sequence[Calculation]) -> str:
    if len(calculations) == 1:
        return _page(calculations[0])
    return "\n\n".join(f"Row {at}\n{_page(one)}" for at, one in enumerate(calculations, 1))


def _page(worked: Calculation) -> str:
    if not worked.classes:
        return "Verdict: none, because the model does not have this row's segment."
    shown = sorted(range(len(worked.classes)), key=lambda at: -worked.posteriors[at])[:MOST_CLASSES]
    table = [["", *(f"{worked.label} = {worked.classes[at]}" for at in shown)]]
    for line in worked.lines:
        table.append([_title(line[0]), *(_entry(line[at]) for at in shown)])
    table.append(["Posterior (joint / sum)", *(_decimal(worked.posteriors[at]) for at in shown)])
    lines = [aligned([[printable(cell) for cell in row] for row in table], gap=3)]
    if hidden := len(worked.classes) - len(shown):
        lines.append(f"Less likely classes, not shown: {hidden:,}")
    return "\n".join([*lines, "", printable(_verdict(worked))])


def _title(step: Step) -> str:
    if step.step == "factor":
        said = "is missing" if step.value is None else f"= {step.value}"
        return f"  P({step.feature} {said} | class)"
    return {
        "prior": "Prior",
        "calibration": "Calibration",
        "likelihood": "Likelihood (their product)",
        "joint": "Joint (prior x likelihood)",
    }[step.step]


def _entry(step: Step) -> str:
    if step.step == "calibration":
        return f"x {_from_logarithm(step.evidence)}"
    if step.step in ("likelihood", "joint"):
        return _from_logarithm(step.evidence)
    if step.p is None:
        return "no evidence" if step.evidence == 0 else _from_logarithm(step.evidence)
    fraction = None
    if step.above is not None and step.below is not None:
        fraction = f"{_count(step.above)}/{_count(step.below)}"
    if step.step == "prior":
        return f"{fraction} = {_decimal(step.p)}" if fraction else _decimal(step.p)
    factor = _from_logarithm(step.evidence)
    if step.mean is not None and step.variance is not None:
        return f"N({step.mean:.4g}, sd {math.sqrt(step.variance):.4g}){_power(step)} = {factor}"
    if step.value == "(absent words)":
        return factor
    base = fraction or _decimal(step.p)
    return f"({base}){_power(step)} = {factor}" if _power(step) else f"{base} = {factor}"


def _power(step: Step) -> str:
    power = f"^{step.exponent:.4g}"
    return "" if power == "^1" else power


def _verdict(worked: Calculation) -> str:
    if worked.confidence is None:
        return "Verdict: none, because every class is ruled out. Fit with alpha above 0."
    if worked.prediction is None:
        return f"Verdict: none, because {_decimal(worked.confidence)} is too low a confidence."
    answer = f"{worked.label} = {worked.prediction}"
    return f"Verdict: {answer}, with probability {_decimal(worked.confidence)}"


def _count(n: float) -> str:
    return f"{n:.0f}" if n >= 1e6 else f"{n:.6g}"


def _decimal(number: float | Decimal) -> str:
    if number == 0:
        return "0"
    return f"{number:.4f}" if 0.001 <= number < 1e6 else f"{number:.3e}"


def _from_logarithm(logarithm: float) -> str:
    """A long document's likelihood is too small for a float."""
    if math.isfinite(logarithm) and abs(logarithm) > 1e6:
        return f"exp({logarithm:.4g})"
    return _decimal(Context(Emin=MIN_EMIN).exp(Decimal(logarithm)))
