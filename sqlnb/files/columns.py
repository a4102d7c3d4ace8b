"""One column of a file, and what is known so far about how to read it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlnb.files.options import Known
from sqlnb.files.readings import Reading
from sqlnb.macros import quoted

_RIVALS = {".": ",", "day": "month"}
# Digits that are no number: they have a leading zero, or are too many.
CODE = r"\s*[+-]?(0\d+|\d{20,})\s*"


@dataclass(frozen=True)
class Misfits:
    """The cells of a column that one reading cannot read."""

    share: float
    example: str


@dataclass(eq=False)
class Column:
    name: str
    cell: str
    """Its name in the tables of cells, where a user's name could hide `rowid`."""
    known: Known | None
    own_family: str | None = None
    """What the file's format says it holds, as JSON and spreadsheets do."""
    locate: Callable[[str], str] = str
    """Says where in the files a cell is."""
    candidates: list[Reading] = field(default_factory=list)
    fallback: Reading | None = None
    """For when no candidate fits. Without one, that is an error."""
    ruled_out: dict[Reading, Misfits] = field(default_factory=dict)
    quick_enough: set[Reading] = field(default_factory=set)
    """The readings whose quick form has read every cell."""
    settled: Reading | None = None
    """The one chosen from two that fit."""
    short_year: tuple[str, str] | None = None
    """A cell with a two-digit year, and the date that it is read as."""

    @property
    def sql(self) -> str:
        """Its name in the typed table."""
        return quoted(self.name)

    @property
    def fitting(self) -> list[Reading]:
        """The first candidate left, and its rival if that is left too."""
        left = [reading for reading in self.candidates if reading not in self.ruled_out]
        rival = _RIVALS.get(left[0].convention or "") if left else None
        return left[:1] + [
            reading for reading in left[1:2] if rival and reading.convention == rival
        ]

    @property
    def reading(self) -> Reading:
        reading = self.settled or next(iter(self.fitting), self.fallback)
        assert reading
        return reading.quick_only() if reading in self.quick_enough else reading

    @property
    def nearest_miss(self) -> Misfits:
        return min(self.ruled_out.values(), key=lambda misfits: misfits.share)

    @property
    def ambiguous_cell(self) -> str:
        """A cell that ruled out the reading before the rivals, which takes no side."""
        before = self.candidates[self.candidates.index(self.fitting[0]) - 1]
        return self.ruled_out[before].example

    def describe(self, cell: str) -> str:
        shown = cell if len(cell) <= 60 else cell[:57] + "..."
        return f"Column {self.name!r} has {shown!r} on {self.locate(cell)}"
