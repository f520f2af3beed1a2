"""Lessons as data, and the figures that they may quote."""
