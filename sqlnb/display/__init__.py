"""Models and evaluations in words and small tables, for a terminal or a notebook."""
