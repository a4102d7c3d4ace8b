"""Words and small tables, for a terminal or a notebook."""
