import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import save_scene
from ml_explorer.model.clustering.running import better_run, clustered
from ml_explorer.model.core.defaults import empty_scene, new_scene
from ml_explorer.model.topics import remarks
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.shapes import polygon_of
from tests.recording import record

ALL_PANELS = ("clusters", "cost", "elbow", "centres", "cluster-labels")


@pytest.fixture
def app(show):
    app = show(sample_scene("clumps").but(view={"path": False}))
    app.do("clustering")
    return app


def spokes(app):
    """(rows, 2 ends, 2), in the plot's units, and the drawing."""
    drawing = record(app.panel("clusters"))
    return np.vstack([drawing.in_data(mark) for mark in drawing.all("segments")]), drawing


def test_each_step_draws_lines_whose_mean_square_is_the_cost(app):
    app.change(clustering={"pick": "worst"})
    run = clustered(app.solution).run
    assert app.window.playback.run is run
    for step in range(1, run.last_step + 1):
        app.window.playback.seek(step)
        app.settle()
        lines, drawing = spokes(app)
        assert drawing.lens.scale[0] == pytest.approx(-drawing.lens.scale[1])
        assert (np.diff(lines, axis=1) ** 2).sum() / 120 == pytest.approx(run.costs[step])
        assert app.panel("clusters").caption_line.text.startswith("Move") == (step % 2 == 0)


def test_rows_lie_in_their_own_regions_even_while_a_drag_changes_the_units(app):
    at = app.panel("clusters").landmarks()["point"]
    app.store.select(np.arange(2, 120, 3))
    app.press("clusters", at)
    app.move("clusters", (at[0] - 1.5, at[1] - 0.6))
    assert app.scene.drag
    drawing = record(app.panel("clusters"))
    for cluster, region in enumerate(drawing.all("polygon")):
        rows = drawing.one("segments", colour=look().cluster(cluster)).pixels[:, 0]
        shape = polygon_of(region.pixels)
        assert all(shape.containsPoint(QPointF(*row), Qt.FillRule.OddEvenFill) for row in rows)
    during = clustered(app.solution).run
    app.release("clusters", (at[0] - 1.5, at[1] - 0.6))
    np.testing.assert_allclose(clustered(app.solution).run.costs, during.costs)


def test_a_centre_dragged_into_a_local_minimum_is_named_cured_and_undone(app):
    good = clustered(app.solution).run.cost
    centres = sorted(app.panel("clusters").landmarks()[f"centre-{k}"] for k in (1, 2, 3))
    app.drag("clusters", centres[0], np.add(centres[2], 0.1))
    bad = clustered(app.solution).run.cost
    assert bad > 3 * good
    headline = remarks(app.solution).headline
    assert "local minimum" in str(headline.message)
    assert len(record(app.panel("cost")).legend) == 2
    app.store.edit("cure", headline.remedies[0][1](app.scene))
    app.settle()
    assert (clustered(app.solution).run.cost, better_run(app.solution)) == (pytest.approx(good), None)
    app.do("undo")
    assert clustered(app.solution).run.cost == bad
    app.do("undo")
    assert not app.scene.group("clustering").start


def test_the_elbow_chooses_k_and_revealing_rings_the_outnumbered(app):
    app.click("elbow", (2.1, 1))
    assert clustered(app.solution).count == 2
    app.field("reveal").box.click()
    app.settle()
    drawing = record(app.panel("clusters"))
    assert [key[0] for key in drawing.legend[:3]] == ["A", "B", "C"]
    assert len(drawing.one("dots", colour=look().current).pixels) == 40
    assert "66.7 %" in app.panel("clusters").caption_line.text


def test_an_empty_canvas_is_filled_by_double_clicks(show):
    app = show(empty_scene())
    app.do("clustering")
    app.change(data=app.scene.data.with_row({"x": 1.0, "y": 1.0}), pca={"standardize": False})
    for at in ((1.05, 1.05), (1.0, 1.04)):
        app.send(QEvent.Type.MouseButtonDblClick, "clusters", at)
        app.settle()
    assert clustered(app.solution).count == 3
    np.testing.assert_allclose(app.scene.data["y"], [1, 1.05, 1.04], atol=1e-3)


@pytest.mark.parametrize(
    "cells",
    [[[1.5]], [[1.5], [4], [9]], [[2, 2, 2]] * 3, [[1, 2, 3], [3, 1, 0]], [[1e300, 0], [-1e300, 1e-300]]],
)
def test_awkward_tables_are_drawn_or_explained(show, cells):
    app = show(new_scene(mx.load(np.array(cells, float))))
    app.change(view={"workspace": "clustering", "panels": ALL_PANELS}, clustering={"reveal": True})
    for step in (0, 1, 2, None):
        app.store.go_to(step)
        app.settle()
        assert all(panel.accessibleDescription() for panel in app.window.grid.shown)


def test_a_large_table_is_estimated_while_held_and_exact_when_let_go(show):
    cells = np.random.default_rng(0).normal(size=(8000, 2))
    app = show(new_scene(mx.load(cells)))
    app.do("clustering")
    at = app.panel("clusters").landmarks()["start-1"]
    app.press("clusters", at)
    app.move("clusters", (at[0] + 1, at[1]))
    assert app.solution.rough
    assert "on a sample of 1,000 rows" in [text.text for text in record(app.panel("clusters")).texts]
    app.release("clusters", (at[0] + 1, at[1]))
    assert not app.solution.provisional
    assert clustered(app.solution).run.cost == mx.cluster(app.scene).cost


def test_the_gif_has_every_step_long_enough_to_follow(qapp, tmp_path):
    view = {"workspace": "clustering", "panels": ("clusters",)}
    scene = sample_scene("clumps").but(view=view, clustering={"pick": "worst"})
    save_scene(scene, tmp_path / "a.mlscene")
    assert main(["export", str(tmp_path / "a.mlscene"), "--out", str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 2 * mx.cluster(scene).iterations
        assert gif.info["duration"] >= 500
