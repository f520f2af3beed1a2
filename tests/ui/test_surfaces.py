"""What the cost surfaces draw, measured against their maps and against J itself."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter

from ml_explorer.files.staging import Stage
from ml_explorer.model.core.defaults import demo_scene, new_scene
from ml_explorer.model.regression.edits import pin_optimisers
from ml_explorer.model.regression.landscape import landscape_pins, landscape_run
from ml_explorer.ui.export.figures import Figure
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid import terrain
from ml_explorer.ui.plot.solid.camera import Box, fitted_camera
from ml_explorer.ui.plot.solid.meshes import bowl_terrain, grid_terrain
from ml_explorer.ui.plot.solid.sight import hidden
from tests.oracles import dataset
from tests.recording import record

LOSSES = {"squared": lambda errors: errors**2 / 2, "absolute": np.abs}


def painted(draw, lens):
    """(height, width, 3)"""
    image = QImage(round(lens.width), round(lens.height), QImage.Format.Format_RGBX8888)
    image.fill(QColor(look().paper))
    with QPainter(image) as painter, np.errstate(all="ignore"):
        draw(Sketch(painter, lens))
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def colours_at(picture, pixels):
    return picture[pixels[:, 1].astype(int), pixels[:, 0].astype(int)]


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("loss", LOSSES)
def test_from_above_the_surface_is_the_map(show, loss, scaling):
    view = {"panels": ("bowl", "contour"), "from_above": True}
    app = show(demo_scene().but(model={"loss": loss, "scaling": scaling}, view=view))
    surface, chart = app.panel("bowl"), app.panel("contour")
    chart.zoom(1.2, (100, 100))
    box, camera = surface.box, surface.camera
    assert (box.low[0], box.high[0], box.low[1], box.high[1]) == pytest.approx(chart.lens.bounds)
    stretch = camera.matrix[0, 0] / camera.matrix[1, 1]
    assert stretch == pytest.approx(chart.lens.scale[0] / chart.lens.scale[1])

    places = box.at(np.random.default_rng(0).uniform(0.01, 0.99, (2000, 3)))
    on_surface = colours_at(painted(surface.draw, surface.lens), camera.seen(places))
    on_map = colours_at(painted(chart.draw, chart.lens), chart.lens.pixels(places[:, 0], places[:, 1]))
    assert len(np.unique(on_map, axis=0)) >= 9
    assert (on_surface == on_map).all(axis=1).mean() > 0.8  # the rest lie on lines and words

    stars = [record(panel).one("dots", shape="star").pixels[0] for panel in (surface, chart)]
    starts = [record(panel).one("dots", shape="ring").pixels[0] for panel in (surface, chart)]
    assert (stars[0] - starts[0]) / camera.matrix[0, 0] == pytest.approx(
        (stars[1] - starts[1]) / chart.lens.scale[0]
    )


@pytest.mark.parametrize(("loss", "tolerance"), [("squared", 1e-9), ("absolute", 0.02)])
def test_the_surface_is_as_high_as_j(show, loss, tolerance):
    scene = demo_scene().but(model={"loss": loss, "scaling": "none"}, view={"panels": ("bowl",)})
    mesh = show(scene).panel("bowl").terrain.mesh.reshape(-1, 3)
    x, y = (scene.data.column(name).values for name in (*scene.model.features, scene.model.target))
    costs = LOSSES[loss](mesh[:, :1] + mesh[:, 1:2] * x - y).mean(axis=1)
    assert mesh[:, 2] == pytest.approx(costs, rel=tolerance)


def first_hits(camera, heights, pixels):
    """By creeping along each line of sight from the eye: where it first passes through the surface."""
    box, hits = camera.box, []
    for pixel in pixels:
        along = camera.behind(tuple(pixel)) + np.linspace(400, -400, 2000)[:, None] * camera.towards
        along = along[((along >= box.low) & (along <= box.high))[:, :2].all(axis=1)]
        crossings = np.flatnonzero(np.diff(along[:, 2] > heights(along[:, :2])))
        hits.append(along[crossings[0]] if len(crossings) else np.full(3, np.nan))
    return np.array(hits)


@pytest.mark.parametrize(("turn", "tilt"), [(25, 12), (-130, 20), (100, 8)])
@pytest.mark.parametrize("shape", ["bowl", "hills"])
def test_each_pixel_shows_the_nearest_part_of_the_surface(qapp, monkeypatch, shape, turn, tilt):
    monkeypatch.setattr(terrain, "_shaded", lambda colour, _shade, _theme: colour)
    monkeypatch.setattr(terrain, "_draw_lines", lambda *_arguments: None)
    box, levels = Box((-1, -1, 0), (1, 1, 2), (1, 1, 0.8)), np.array([0.02, 0.1, 0.22, 0.4, 0.8, 1.2])
    colours = [*["#ff0000"] * 4, "#00ff00", "#0000ff", "#ffff00"]
    if shape == "bowl":
        ground = bowl_terrain(box, lambda at: (at**2).sum(axis=-1), np.zeros(3), np.eye(2), levels, colours)
    else:

        def waves(at):
            return 1 + np.cos(5 * at[..., 0]) * np.sin(4 * at[..., 1])

        tones = np.searchsorted(levels, waves(box.floor_grid(300)[1::2, 1::2]))
        ground = grid_terrain(box, waves, tones, colours, np.zeros((1, 2, 2)))
    lens = Lens.of_pixels(500, 400)
    camera = fitted_camera(box, turn, tilt, lens)
    places = np.random.default_rng(1).uniform(-0.98, 0.98, (200, 2))
    points = np.column_stack([places, ground.heights(places)])
    pixels = camera.seen(points)[:, :2]
    hits = first_hits(camera, ground.heights, pixels)
    covered = np.linalg.norm(hits - points, axis=1) > 0.03
    assert 30 < covered.sum() < 190
    assert (hidden(camera, points, ground.heights, ground.looks) == covered).mean() > 0.93

    pixels = np.random.default_rng(2).integers((100, 100), (450, 350), (400, 2)) + 0.5
    hits = first_hits(camera, ground.heights, pixels)
    pixels, hits = pixels[~np.isnan(hits[:, 2])], hits[~np.isnan(hits[:, 2])]
    wanted = np.array([QColor(each).getRgb()[:3] for each in colours])[np.searchsorted(levels, hits[:, 2])]
    shown = colours_at(painted(lambda sketch: terrain.draw_terrain(sketch, camera, ground), lens), pixels)
    assert (shown == wanted).all(axis=1).mean() > 0.94  # the rest lie on the edge of a band


@pytest.mark.parametrize("name", ["bowl", "valleys-surface"])
def test_the_start_follows_the_pointer_over_the_surface(show, name):
    app = show(demo_scene().but(view={"panels": (name,), "landscape": "hills"}))
    panel, view = app.panel(name), app.scene.view
    x, y = panel.landmarks()["start"]
    app.press(name, (x, y))
    app.move(name, (x + 30, y + 12))
    assert record(panel).one("dots", shape="ring").pixels[0] == pytest.approx((x + 30, y + 12), abs=0.5)
    app.move(name, (-300, -300))
    assert (panel.start_place() >= panel.box.low[:2]).all()
    assert (panel.start_place() <= panel.box.high[:2]).all()
    app.release(name, (-300, -300))
    assert app.scene.view == view
    app.do("undo")
    panel.setFocus()
    app.key(Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert app.scene.view.surface_turn > 25


def test_pinned_optimisers_race_in_step_on_a_landscape(show):
    app = show(pin_optimisers(demo_scene().but(view={"panels": ("valleys-surface",), "landscape": "saddle"})))
    app.store.go_to(7)
    panel = app.panel("valleys-surface")
    drawing = record(panel)
    runs = [landscape_run(app.solution), *landscape_pins(app.solution)]
    assert len(runs) == 5
    for place, path in enumerate(runs):
        a, b = path.thetas[7]
        head = drawing.all("dots", colour=look().serial(place - 1) if place else look().current)[-1]
        assert head.pixels[0] == pytest.approx(
            panel.camera.pixel(np.array([a, b, (a * a + (b * b - 1) ** 2) / 2]))
        )
    app.change(view={"landscape": "valleys"})
    assert "one parameter" in panel.accessibleDescription()


@pytest.mark.parametrize("from_above", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1], "y": [2]},
        {"x": [1, 1, 1], "y": [0, 0, 0]},
        {"x": [1e-90, 2e-90, 4e-90], "y": [1e40, 3e40, 2e40]},
        {"x": [1e9, 1e9 + 1, 1e9 + 3], "y": [1, 2, 2]},
    ],
    ids=["one row", "constants", "extremes", "a thin valley"],
)
def test_awkward_tables_and_diverging_runs_still_have_a_surface(qapp, columns, loss, from_above):
    scene = new_scene(dataset(**columns)).but(
        model={"target": "y", "features": ("x",), "loss": loss, "scaling": "none"},
        descent={"alpha": 5.0, "iterations": 50},
        view={"from_above": from_above},
    )
    with Figure(Stage(scene), "bowl") as figure:
        panel = figure.grid.shown[0]
        picture = painted(panel.draw, panel.lens)
    assert (picture[..., 2] - picture[..., 0] > 25).mean() > 0.04
