"""The queries behind each method of `Database` and `Model`, in the order in which they run."""
