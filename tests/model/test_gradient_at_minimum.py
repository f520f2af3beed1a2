"""The slopes that the panels quote at the bottom of the bowl."""

import pytest

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.cost_map import gradient_at
from ml_explorer.model.regression.fit import best_fit


def test_the_gradient_is_zero_at_the_minimum_and_not_beside_it():
    scene = sample_scene("line").but(model={"scaling": "none"})
    best = best_fit(solve(scene)).theta

    def gradient(lift):
        start = (float(best[0] + lift), float(best[1]))
        return gradient_at(solve(scene.but(descent={"start": start})), 0)

    assert gradient(0).tolist() == [0, 0]
    assert gradient(1e-6)[0] == pytest.approx(1e-6, rel=1e-4)
