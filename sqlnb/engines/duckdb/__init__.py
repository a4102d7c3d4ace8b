"""DuckDB, which also reads files and frames for the other engines."""
