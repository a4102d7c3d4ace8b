"""A model in a few lines, for a terminal or a notebook."""

from sqlnb.display.overview import Overview, overview
from sqlnb.display.tables import Section, Summary, more_row, shown_count, shown_name
from sqlnb.macros import shown_rows
from sqlnb.snapshot import Snapshot

MOST_CLASSES = 10
MOST_FEATURES = 20


def summary(snapshot: Snapshot) -> Summary:
    found, name = overview(snapshot), snapshot.name
    title = f"{found.method} model {name!r} of {found.label!r}, from {shown_rows(found.rows)}"
    if not found.segments:
        return Summary(title, [_classes(found), _features(found)], found.notes)
    title += f" in {found.segment_count:,} segment{'s' * (found.segment_count > 1)}"
    return Summary(title, [_segments(found), _classes(found), _features(found)], found.notes)


def _segments(found: Overview) -> Section:
    header = [*map(shown_name, found.segments[0].values), "rows"]
    rows = [
        [*map(shown_name, one.values.values()), shown_count(one.rows)] for one in found.segments
    ]
    return [header, *rows, *more_row(found.segment_count - len(rows), len(header))]


def _classes(found: Overview) -> Section:
    shown = found.largest_classes(MOST_CLASSES)
    rows = [[shown_name(one.name), shown_count(one.n), f"{one.prior:.3f}"] for one in shown]
    return [["class", "n", "prior"], *rows, *more_row(len(found.classes) - len(shown), 3)]


def _features(found: Overview) -> Section:
    rows = [
        [shown_name(feature.name), feature.kind, f"{feature.importance:.3f}"]
        for feature in found.features[:MOST_FEATURES]
    ]
    return [["feature", "kind", "importance"], *rows, *more_row(len(found.features) - len(rows), 3)]
