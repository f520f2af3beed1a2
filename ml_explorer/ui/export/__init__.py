"""Panels and lessons drawn away from the screen."""
