"""Recognising a run of descent, right or buggy, from the numbers that it printed."""
