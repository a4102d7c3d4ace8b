"""What each feature says about the classes. The measures are in analyses/report.sql."""

from collections import defaultdict
from dataclasses import dataclass

from sqlnb.display.overview import Class, Overview
from sqlnb.snapshot import Snapshot

MOST_VALUES = 20
MOST_CLASSES = 8
# The features after these get a short table and no chart.
MOST_CHARTED = 12
MOST_TABULATED = 6


@dataclass(frozen=True)
class Reason:
    """A value, or None for a missing cell, and the class that it speaks for."""

    value: str | None
    n: float
    favoured: Class
    strength: float


@dataclass(frozen=True)
class Spread:
    """A Gaussian feature within one class."""

    of: Class
    n: float
    mean: float
    deviation: float


def reasons(snapshot: Snapshot, found: Overview) -> dict[str, list[Reason]]:
    engine, table = snapshot.engine, snapshot.table
    minor = [feature.name for feature in found.features if not feature.has_tokens][MOST_CHARTED:]
    notable = engine.rows(engine.macros.notable_values(table, MOST_VALUES, minor, MOST_TABULATED))
    values = sorted({value for _, _, value, _ in notable})
    rows = engine.rows(engine.macros.favoured_classes(table, values)) if values else []
    verdicts = {(feature, slot, value): verdict for feature, slot, value, *verdict in rows}
    by_feature = defaultdict(list)
    for feature, slot, value, n in notable:
        if verdict := verdicts.get((feature, slot, value)):
            position, strength = verdict
            shown = value if slot == "value" else None
            by_feature[feature].append(Reason(shown, n, found.classes[position - 1], strength))
    return dict(by_feature)


def spreads(snapshot: Snapshot, found: Overview) -> dict[str, list[Spread]]:
    engine = snapshot.engine
    by_feature = defaultdict(list)
    if any(feature.kind == "gaussian" for feature in found.features):
        query = engine.macros.gaussian_spreads(snapshot.table, MOST_CLASSES)
        for feature, position, *moments in engine.rows(query):
            by_feature[feature].append(Spread(found.classes[position - 1], *moments))
    return dict(by_feature)
