"""What the PCA panels draw, measured on the picture."""

import numpy as np
import pytest

from ml_explorer.files.samples import sample_scene
from ml_explorer.ui.kit.theme import look
from tests.recording import record


@pytest.fixture
def opened(show):
    def open_panels(table, *panels, size=(1280, 720), **settings):
        scene = sample_scene(table).but(view={"workspace": "pca", "panels": panels}, pca=settings)
        return show(scene, size)

    return open_panels


def cells(app, names=("x1", "x2")):
    return app.scene.data.take(names, app.scene.data.rows(names))


def test_each_point_drops_at_a_right_angle_onto_the_axis(opened):
    app = opened("cloud", "axis", standardize=False)
    drawing = record(app.panel("axis"))
    drops = drawing.one("segments", colour=look().residual)
    u = drawing.one("arrow", colour=look().current)
    assert drawing.in_data(drops)[:, 0] == pytest.approx(cells(app) - cells(app).mean(axis=0))
    assert drops.vector @ u.vector == pytest.approx(np.zeros(80), abs=1e-6)
    assert "u" in drawing.words
