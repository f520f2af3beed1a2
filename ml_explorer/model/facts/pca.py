"""Figures of the pca workspace."""

from collections.abc import Callable

from ml_explorer.model.solution import Solution

FACTS: dict[str, Callable[[Solution], float | int | str | None]] = {}
