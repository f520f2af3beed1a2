import pytest

from ml_explorer.files.samples import sample_scene
from ml_explorer.ui.kit.guard import strictly
from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_leave_the_panels_agreeing_with_a_fresh_solve(show, tmp_path, seed):
    monkey = Monkey(seed, tmp_path)
    try:
        for _ in range(200):
            monkey.act()
    finally:
        monkey.app.window.close_now()
        monkey.app.window.deleteLater()


def test_a_deep_zoom_keeps_the_scree_plots_legend_within_the_plot(show):
    """The bars' tops are then millions of pixels away."""
    app = show(sample_scene("penguins").but(view={"workspace": "pca", "panels": ("scree",)}))
    scree = app.panel("scree")
    scree.zoom(1e-6, (200, 150))
    with strictly():
        assert not scree.grab().isNull()
