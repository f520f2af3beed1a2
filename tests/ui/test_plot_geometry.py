"""The short cuts that painting takes leave the picture as it was."""

import numpy as np
import pytest
from PySide6.QtCore import QLineF

from ml_explorer.ui.plot.geometry import nearest_on, straightened
from ml_explorer.ui.plot.shapes import primitives


def test_a_straightened_curve_keeps_its_ends_and_its_shape():
    x = np.linspace(0, 800, 1001)
    y = 100 * np.sin(x / 90)
    kept = straightened(np.array([x, y]).T)
    assert len(kept) < 200
    assert kept[[0, -1], 0].tolist() == [0, 800]
    assert np.abs(np.interp(x, *kept.T) - y).max() < 1


def test_straightening_keeps_gaps_and_turning_points():
    x = np.concatenate([np.arange(102.0), np.arange(100.0, 0, -1)])
    points = np.column_stack([x, 2 * x])
    points[31] = np.nan
    kept = straightened(points)
    assert len(kept) < 60
    assert np.nanmax(kept[:, 0]) == 101
    assert np.isnan(kept[:, 0]).sum() == 1


def test_a_name_follows_the_nearest_point_of_a_straight_line():
    shares = np.linspace(0, 1, 5001)[:, None]
    for start, end, spot in np.random.default_rng(0).uniform(0, 100, (30, 3, 2)):
        along = start + shares * (end - start)
        wanted = along[np.hypot(*(along - spot).T).argmin()]
        assert nearest_on(np.array([start, end]), spot) == pytest.approx(wanted, abs=0.03)


def test_a_reused_buffer_holds_only_the_latest_values():
    primitives(QLineF, np.zeros((30, 4)))
    first, count = primitives(QLineF, np.arange(80.0).reshape(20, 4))
    assert (first, count) == (QLineF(0, 1, 2, 3), 20)
