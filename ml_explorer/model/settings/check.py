"""A student's own run of descent."""

from ml_explorer.model.settings.base import Finite, Settings


class StudentRun(Settings, frozen=True):
    numbers: tuple[tuple[Finite, ...], ...] = ()  # as their code printed them, one row a line
    precision: tuple[tuple[Finite, ...], ...] = ()  # how far rounding may have moved each
