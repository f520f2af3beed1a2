"""The matrix playground."""

from ml_explorer.model.settings.base import Settings


class Matrices(Settings, frozen=True):
    pass
