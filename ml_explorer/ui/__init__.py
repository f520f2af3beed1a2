"""The window. Nothing outside this package knows Qt."""

from ml_explorer.common.libraries import prepare_for_qt

prepare_for_qt()
