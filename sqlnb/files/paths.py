"""From a path, a glob or standard input to plain files that can be read more than once."""

import glob
import gzip
import os.path
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from sqlnb.errors import Error

STANDARD_INPUT = "-"
_GZIP_SIGNATURE = b"\x1f\x8b"


def matching_files(path: str) -> list[str]:
    """The files that a path or a glob names, sorted. A literal name such as g[1].csv wins."""
    if path == STANDARD_INPUT:
        return [path]
    # Unlike pathlib, os.path does not raise on text that cannot be a path, such as a table name.
    path = os.path.expanduser(path)  # noqa: PTH111
    if os.path.exists(path):  # noqa: PTH110
        matches = [path]
    else:
        matches = [] if "\0" in path else sorted(glob.glob(path, recursive=True))  # noqa: PTH207
    return [match for match in matches if not Path(match).is_dir()]


def is_among(file: Path, paths: Iterable[str]) -> bool:
    """Whether any of these paths, globs or standard input is this file, under any name."""
    for name in (name for path in paths for name in matching_files(path)):
        with suppress(OSError):
            if os.path.samestat(file.stat(), os.stat(0 if name == STANDARD_INPUT else name)):  # noqa: PTH116
                return True
    return False


def scratch_file(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch)) / "file"


def first_bytes(path: Path, count: int = 256) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


def plain_file(name: str, scratch: Path) -> Path:
    """The file itself, or a copy in `scratch` if it is a pipe or is gzipped."""
    path = Path(name)
    if name == STANDARD_INPUT:
        path = _copy(sys.stdin.buffer, scratch)
    elif not path.is_file():
        with path.open("rb") as pipe:
            path = _copy(pipe, scratch)
    if not first_bytes(path).startswith(_GZIP_SIGNATURE):
        return path
    try:
        with gzip.open(path) as packed:
            return _copy(packed, scratch)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Error(f"{name} is damaged or cut short: {error}.") from None


def _copy(stream: IO[bytes] | gzip.GzipFile, scratch: Path) -> Path:
    copy = scratch_file(scratch)
    with copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy
