"""Every panel draws any table, or says why it cannot."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import empty_scene, new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.pca.classifying import classifier
from ml_explorer.ui.panels.pca import WORKSPACE
from ml_explorer.ui.panels.plot_panel import PlotPanel

EVERYTHING = {panel.name for panel in WORKSPACE.panels}
PAIR = {"axis", "axis-variance", "basis"}
NO_PICTURES = {"component-pictures"}
NO_CLASSES = NO_PICTURES | {"classifier", "accuracy", "guesses"}
NO_ERROR = NO_CLASSES | {"anomalies"}
OUT_OF_RANGE = {"plane": (5, 99), "row": 10**6, "pair": ("gone", "species"), "examples": 2, "flipped": (77,)}


def table(cells):
    sheet = Sheet(np.array(cells, float))
    return new_scene(Dataset(tuple(Column(f"<b>{k}", sheet, k) for k in range(sheet.cells.shape[1]))))


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def without_most_rows():
    scene = sample_scene("digits")
    return scene.but(data=scene.data.without_rows(np.arange(3, 1797)))


CASES = {
    "no rows": (empty_scene, EVERYTHING),
    "one row": (lambda: table([[1, 2]]), EVERYTHING),
    "constant": (lambda: table([[1, 2]] * 3), EVERYTHING),
    "one column": (lambda: table(normal(9, 1)), NO_ERROR | PAIR),
    "one varies": (lambda: table([[1, 2], [1, 3], [1, 7]]), NO_ERROR),
    "round, with gaps": (lambda: table([[0, 0], [0, 1], [np.nan, 4], [1, 0], [1, 1]]), NO_CLASSES),
    "far off": (
        lambda: table(normal(20, 3) + 1e9).but(pca={"standardize": False, "centre": False}),
        NO_CLASSES,
    ),
    "huge": (lambda: table(normal(20, 3) * 1e140).but(pca={"standardize": False}), NO_CLASSES),
    "long": (lambda: table(normal(30_000, 3)).but(pca={"colour": "<b>0"}), NO_CLASSES),
    "wide": (lambda: table(normal(12, 20_000)), NO_CLASSES),
    "three pictures": (without_most_rows, {"classifier", "accuracy", "guesses"}),
    "out of range": (lambda: sample_scene("penguins").but(pca=OUT_OF_RANGE), NO_PICTURES),
    "missing colour": (lambda: sample_scene("wine").but(pca={"colour": "gone"}), NO_CLASSES),
    "missing column": (
        lambda: sample_scene("wine").but(pca={"columns": ("gone",)}),
        EVERYTHING - PAIR,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_every_panel_copes(show, case):
    make, refusing = CASES[case]
    overlays = {"components": 1, "noise": 0.5, "arrows": True, "means": True, "regression": True}
    overlays |= {"pull": True, "products": True, "turn": 0.5, "drop": 0.5}
    view = {"workspace": "pca", "panels": tuple(sorted(EVERYTHING))}
    driver = show(make().but(pca=overlays, view=view), (1500, 1000))
    driver.field("angle")
    assert {panel.name for panel in driver.window.grid.shown if not panel.ready} == refusing
    for panel in driver.window.grid.shown:
        assert panel.accessibleDescription()
        figure = QImage(panel.size(), QImage.Format.Format_RGB32)
        with QPainter(figure) as painter:
            panel.draw_figure(painter)
        if panel.ready and isinstance(panel, PlotPanel):
            for name, spot in panel.landmarks().items():
                assert panel.gesture_at(spot).hint, (panel.name, name)
                assert name in panel.landmark_names


def test_a_classifier_that_works_where_pca_refuses_says_why(show):
    scene = sample_scene("wine").but(pca={"standardize": False}, view={"panels": ("accuracy",)})
    unseen = classifier(solve(scene)).held_out[:1]
    driver = show(scene.but(data=scene.data.with_columns(scene.data.column("ash").assigned(unseen, 1e300))))
    assert classifier in driver.solution.results
    assert "too large" in driver.panel("accuracy").accessibleDescription()
