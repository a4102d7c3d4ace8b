"""Writing a file whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlnb.engines.duckdb.locks import check_not_in_use
from sqlnb.errors import Error
from sqlnb.files.paths import is_among


@contextmanager
def draft_of(path: str, inputs: Sequence[str]) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if all goes well. That is no input."""
    try:
        target = Path(path).expanduser().resolve()
        if target.exists() and is_among(target, inputs):
            raise Error(f"{path} is also an input. Write to another file.")
        check_not_in_use([str(target)])
        # A rename is atomic only within one file system, so the draft sits beside the target.
        with tempfile.TemporaryDirectory(prefix=".sqlnb-", dir=target.parent) as directory:
            draft = Path(directory) / "draft"
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise Error(f"Cannot write {path}: {error.strerror or error}.") from None
