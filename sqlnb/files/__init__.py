"""Users' files: reading them as people save them, and writing results to them."""

from sqlnb.files.options import OTHER_COLUMNS, FileOptions, Known
from sqlnb.files.paths import matching_files
from sqlnb.files.reader import read_files
from sqlnb.files.writer import write_csv, write_file

__all__ = [
    "OTHER_COLUMNS",
    "FileOptions",
    "Known",
    "matching_files",
    "read_files",
    "write_csv",
    "write_file",
]
