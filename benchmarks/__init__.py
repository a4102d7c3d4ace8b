"""Timings of sqlnb against what a skilled user would write instead."""
