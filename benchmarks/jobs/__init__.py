"""What is timed, one family of jobs a file. Each offers `compare`: see `timing.Compare`."""
