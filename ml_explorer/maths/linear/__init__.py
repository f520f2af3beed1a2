"""Least squares on any number of rows, right to the last digit."""
