"""The first screen loads only what it needs."""

import subprocess
import sys

import numpy as np

from ml_explorer.common.assets import ASSETS
from ml_explorer.files.samples import OPENING_SAMPLE, opening_scene
from ml_explorer.files.tables import read_table

FIRST_PAINT = """
import os, sys
from ml_explorer.cli import main
from ml_explorer.ui.panels.regression.fit import FitPanel
def report(*_given):
    print(*sys.modules, flush=True)
    os._exit(0)
FitPanel.draw = report
main(["--language", "en"])
"""


def test_the_opening_table_is_as_the_general_reader_finds_it():
    quick, general = opening_scene().data, read_table(ASSETS / "datasets" / f"{OPENING_SAMPLE}.csv")
    for ours, theirs in zip(quick.columns, general.columns, strict=True):
        assert (ours.name, ours.kind, ours.identifier) == (theirs.name, theirs.kind, theirs.identifier)
        assert np.array_equal(ours.values, theirs.values)


def test_the_large_libraries_wait_until_after_the_first_paint():
    ended = subprocess.run([sys.executable, "-c", FIRST_PAINT], capture_output=True, text=True, timeout=120)
    loaded = set(ended.stdout.split())
    assert "pyqtgraph" in loaded, ended.stderr
    later = {"scipy", "ziamath", "PIL", "chardet", "psutil", "numpy.random"}
    later |= {
        f"ml_explorer.ui.panels.{name}" for name in ("table", "pca.axis", "regression.bowl", "space.panel")
    }
    if sys.platform != "win32":  # there the first job that may read a file loads it
        later.add("polars")
    assert loaded & later == set()


def test_qt_classes_that_nobody_uses_are_not_built_but_can_be_had():
    code = """
import ml_explorer.ui.plot
from PySide6 import QtWidgets
print("QWizard" in vars(QtWidgets), "QWizard" in dir(QtWidgets))
from pyqtgraph.Qt import QtWidgets as theirs
print(theirs.QWizard is QtWidgets.QWizard)
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert ended.stdout.split() == ["False", "True", "True"], ended.stderr
