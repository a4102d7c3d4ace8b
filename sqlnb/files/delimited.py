"""CSV and its kin.

Python reads the first rows to find the layout, and DuckDB reads the rest. DuckDB is kept strict,
since its lenient modes lose rows silently. What it refuses, Python parses instead, which either
names the line at fault or hands over a regular copy.
"""

import csv
import mmap
import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

from sqlnb.errors import Error, notices
from sqlnb.files.encoding import wrong_encoding
from sqlnb.files.grid import Grid, select_csv, select_rows
from sqlnb.files.layout import HEAD_ROWS, Layout, Row, accept_layout, find_layout
from sqlnb.files.options import FileOptions
from sqlnb.files.paths import first_bytes, scratch_file
from sqlnb.macros import literal

# A tie goes to the earlier one: "1,5;2,5" is more likely two numbers than three.
_DELIMITERS = "\t;|, "
_LONGEST_CELL = 1 << 26
# A thread reads a quarter of a buffer. If that is less than a row group, its rows are copied twice.
_LARGE_BUFFER = 64_000_000
_QUOTED_ROWS = re.compile(rb'"(?<=[\t\n]")[^"\n]*\n[^"\t]*\t')


@dataclass(frozen=True)
class _Quoting:
    strict: bool = True
    padded: bool = False
    """Spaces may stand outside the quotes."""
    escape: str | None = None
    quote: str | None = '"'


_LENIENT = _Quoting(strict=False, padded=True)


class DelimitedGrid(Grid):
    delimiter: str

    def __init__(
        self, name: str, path: Path, options: FileOptions, known: Collection[str], scratch: Path
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.name, self._path, self._scratch = name, path, scratch
        self.delimiter, self._layout = self._find_delimiter(options, known)
        accept_layout(name, self._layout, options)
        self.header = self._layout.header
        self.is_laid_out = self._layout.titles > 0
        if self.delimiter == "\t":
            self._warn_of_swallowed_rows()
        self._quoting: _Quoting | None = None  # Set once Python has parsed the whole file.
        # DuckDB would take a line break in the first row for the file's line end.
        is_wrapped = any("\n" in cell or "\r" in cell for cell in self._layout.first.cells)
        is_irregular = is_wrapped or self._layout.subheaders or self.delimiter == " "
        if is_irregular or self._has_padded_quotes():
            self.repair()
        else:
            settings = f"header = {self._layout.has_header}, delim = {literal(self.delimiter)}"
            if path.stat().st_size > _LARGE_BUFFER // 2:
                settings += f", buffer_size = {_LARGE_BUFFER}"
            table = self._without_titles()
            if _quotes_all_text(table):
                settings += ", nullstr = ['', 'NA']"
                self.can_mean_na = True
            self.cells = select_csv(table, len(self.header), settings)

    def locate(self, position: int, cell: str) -> str | None:
        for line, cells in self._body(self._quoting or _LENIENT):
            if cells[position].strip() == cell.strip():
                return f"line {line} of {self.name}"
        return None

    def repair(self) -> bool:
        if self._quoting:
            return False
        quotings = [_Quoting(padded=True), _Quoting(escape="\\")]
        if not self._has_padded_quotes():
            quotings.insert(0, _Quoting())
        if self.delimiter == "\t":
            quotings.append(_Quoting(quote=None))
        errors = []
        for quoting in quotings:
            try:
                rows = (cells for _, cells in self._body(quoting))
                self.cells = select_rows(rows, len(self.header), self._scratch)
            except Error as error:
                errors.append(error)
            else:
                self._quoting, self.can_mean_na = quoting, False
                return True
        raise errors[0]

    def _find_delimiter(self, options: FileOptions, known: Collection[str]) -> tuple[str, Layout]:
        hint = re.match(rb'"?sep=([ -~\t])"?[\r\n]', first_bytes(self._path))
        skip = options.get("skip", 1 if hint else 0)
        layouts = {}
        for delimiter in options.get("delimiter", hint[1].decode() if hint else _DELIMITERS):
            rows = (Row(*record) for record in self._records(delimiter, _LENIENT, skip))
            head = list(islice((row for row in rows if row.filled), HEAD_ROWS))
            layouts[delimiter] = find_layout(self.name, head, options, known)
        return max(layouts.items(), key=lambda item: _plausibility(*item))

    def _warn_of_swallowed_rows(self) -> None:
        """Many TSV files quote nothing, and there two stray quotes make one cell of many rows."""
        with (
            self._path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            if found := _QUOTED_ROWS.search(text):
                notices.warning(
                    "Line %d of %s opens a quote that runs on into what looks like another row."
                    ' If it is part of the text, quote the cell and write it as "".',
                    text[: found.start()].count(b"\n") + 1,
                    self.name,
                )

    def _has_padded_quotes(self) -> bool:
        """Whether spaces come before opening quotes, which DuckDB would keep as text."""
        skip = self._layout.first.line - 1
        kept = islice(self._records(self.delimiter, _Quoting(strict=False), skip), HEAD_ROWS)
        skipped = self._records(self.delimiter, _LENIENT, skip)
        return any(
            [cell.strip() for cell in with_spaces] != [cell.strip() for cell in without_spaces]
            for (_, with_spaces), (_, without_spaces) in zip(kept, skipped, strict=False)
        )

    def _without_titles(self) -> Path:
        # DuckDB's own `skip` counts neither lines nor rows once a title holds a quote.
        if self._layout.first.line == 1:
            return self._path
        copy = scratch_file(self._scratch)
        with (
            self._path.open(encoding="latin-1", newline="") as file,
            copy.open("w", encoding="latin-1", newline="") as target,
        ):
            for _ in range(self._layout.first.line - 1):
                file.readline()
            shutil.copyfileobj(file, target)
        return copy

    def _body(self, quoting: _Quoting) -> Iterator[tuple[int, list[str]]]:
        """The rows of data, each as wide as the header."""
        width = len(self.header)
        named = max((at + 1 for at, name in enumerate(self.header) if name.strip()), default=width)
        records = self._records(self.delimiter, quoting, self._layout.first.line - 1)
        data_line = self._layout.data_line
        for line, cells in dropwhile(lambda record: record[0] < data_line, records):
            if len(cells) != width:
                if len(cells) < named and not "".join(cells).strip():
                    continue
                if len(cells) < named or "".join(cells[width:]).strip():
                    raise Error(
                        f"Line {line} of {self.name} has {len(cells)} field"
                        f"{'s' * (len(cells) > 1)}, but line {self._layout.first.line} has {width}."
                        f" Fix the line, or give `delimiter` (now {self.delimiter!r}) or `skip`."
                    )
                cells = (cells + [""] * width)[:width]
            yield line, cells

    def _records(
        self, delimiter: str, quoting: _Quoting, skip: int
    ) -> Iterator[tuple[int, list[str]]]:
        """Each record after `skip` lines, with the number of the line on which it starts."""
        with self._path.open(encoding="utf-8", newline="") as file:
            lines: Iterator[str] = islice(file, skip, None)
            if delimiter == " ":
                lines = (text.strip(" \r\n") + "\n" for text in lines)
            elif quoting.padded:
                after_quote = re.compile(f'" +(?={re.escape(delimiter)}|\r?$)')
                lines = (after_quote.sub('"', text) for text in lines)
            reader = csv.reader(
                lines,
                delimiter=delimiter,
                strict=quoting.strict,
                skipinitialspace=quoting.padded or delimiter == " ",
                escapechar=quoting.escape,
                quotechar=quoting.quote,
                quoting=csv.QUOTE_MINIMAL if quoting.quote else csv.QUOTE_NONE,
            )
            line = skip + 1
            try:
                for cells in reader:
                    yield line, cells
                    line = skip + reader.line_num + 1
            except UnicodeError:
                raise wrong_encoding(self.name, "utf-8") from None
            except csv.Error:
                raise Error(
                    f"Line {line} of {self.name} has a quote that is not closed at the end of its "
                    'field. Close it, and write a quote inside a quoted field as "".'
                ) from None


def _quotes_all_text(path: Path) -> bool:
    """As R does, which leaves NA bare where a value is missing."""
    lines = first_bytes(path, 1 << 16).rpartition(b"\n")[0]
    pieces = lines.split(b'"')
    bare_words = set(re.findall(rb"[A-Za-z\x80-\xff]{2,}", b" ".join(pieces[::2])))
    has_quotes = not pieces[0] and b'"' in lines.partition(b"\n")[2]
    return has_quotes and bare_words <= {b"NA", b"NaN", b"Inf", b"TRUE", b"FALSE"}


def _plausibility(delimiter: str, layout: Layout) -> tuple[int, bool, float]:
    """Names that the caller knows count most, then having columns, then rows of equal width."""
    width = len(layout.first.cells)
    regular = sum(len(row.cells) == width for row in layout.below) / max(len(layout.below), 1)
    # Any prose has spaces, so they must divide every row alike.
    has_columns = width > 1 and (delimiter != " " or regular == 1 or not layout.below)
    return layout.known_names, has_columns, regular
