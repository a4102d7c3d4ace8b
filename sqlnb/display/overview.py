"""The classes and features of a model, as its display and its report both show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlnb.snapshot import Snapshot

MOST_NAMED = 5


@dataclass(frozen=True)
class Class:
    position: int
    key: str
    name: str
    n: float
    prior: float


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str
    family: str
    value_count: int
    importance: float
    has_tokens: bool


@dataclass(frozen=True)
class Segment:
    # The value of each column in `by`, as it is shown.
    values: Mapping[str, str]
    rows: int


@dataclass(frozen=True)
class Overview:
    method: str
    label: str
    rows: int
    classes: Sequence[Class]
    # The most important first.
    features: Sequence[Feature]
    # The largest few, if the model has any.
    segments: Sequence[Segment]
    segment_count: int
    notes: list[str]

    def largest_classes(self, most: int) -> list[Class]:
        """In the model's order."""
        largest = sorted(self.classes, key=lambda one: -one.n)[:most]
        return sorted(largest, key=lambda one: one.position)


def overview(snapshot: Snapshot) -> Overview:
    engine, description, table = snapshot.engine, snapshot.description, snapshot.table
    largest = engine.rows(engine.macros.largest_segments(table, MOST_NAMED))
    _, _, segment_count, rows = largest[0]
    by = description["by"]
    by_names = [column["name"] for column in by]
    segments = [
        Segment(dict(zip(by_names, engine.macros.shown_values(by, key), strict=True)), size)
        for key, size, *_ in (largest if by else [])
    ]
    priors = engine.rows(engine.macros.mean_priors(table))
    classes = [
        Class(position, known["key"], known["text"], n, p)
        for position, (known, (n, p)) in enumerate(
            zip(description["classes"], priors, strict=True), 1
        )
    ]
    ranked = engine.held(engine.macros.mean_importances(table))
    names = ["feature", "kind", "reason", "importance", "gives_away"]
    columns = [dict(zip(names, row, strict=True)) for row in engine.cells(ranked, [], names)]
    used = {feature["name"]: feature for feature in description["features"]}
    token_kinds = engine.macros.kinds_holding("tokens")
    features = [
        Feature(
            column["feature"],
            column["kind"],
            known["family"],
            known["value_count"],
            column["importance"],
            column["kind"] in token_kinds,
        )
        for column in columns
        if (known := used.get(column["feature"]))
    ]
    ignored = [f"{c['feature']!r} ({c['reason']})" for c in columns if c["kind"] == "ignored"]
    telling = [repr(column["feature"]) for column in columns if column["gives_away"]]
    weight = description["settings"].get("weight")
    notes = [
        *_sentence(engine.macros.leak_warning(), telling),
        *_sentence("Rows are weighted by", [repr(weight)] if weight else []),
        *_sentence("Counted in pairs:", [repr(pair["name"]) for pair in description["pairs"]]),
        *_sentence("Left out:", ignored),
    ]
    if by:
        notes.append("Each segment has its own model. Priors and importances are means over rows.")
    method = "Tuned naive Bayes" if description["is_tuned"] else "Naive Bayes"
    label = description["settings"]["label"]
    return Overview(method, label, rows, classes, features, segments, segment_count, notes)


def _sentence(opening: str, items: Sequence[str]) -> list[str]:
    more = f" and {len(items) - MOST_NAMED:,} more" if len(items) > MOST_NAMED else ""
    return [f"{opening} {', '.join(items[:MOST_NAMED])}{more}."] if items else []
