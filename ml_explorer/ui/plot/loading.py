"""Imports pyqtgraph without the slowest step of that import."""

import sys

from PySide6 import QtCore, QtGui, QtWidgets


def load_pyqtgraph() -> None:
    """PySide builds each of Qt's classes when it is first asked for.

    pyqtgraph asks for all of them, to copy them into three modules of its own, which is half of its import.
    So it is given PySide's own modules instead, and they list no names while it looks.
    """
    if "pyqtgraph" in sys.modules:
        return
    modules = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}
    listings = {name: module.__dir__ for name, module in modules.items()}
    for name, module in modules.items():
        sys.modules[f"pyqtgraph.Qt.{name}"] = module
        vars(module)["__dir__"] = list
    try:
        import pyqtgraph  # noqa: F401
    finally:
        for name, module in modules.items():
            vars(module)["__dir__"] = listings[name]
