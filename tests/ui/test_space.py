"""What the panel `space` draws, measured in pixels."""

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor

from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons.facts import figures
from ml_explorer.model.lessons.patch import Patch, patched
from ml_explorer.ui.export.figures import Figure
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.space import panel as space_panel
from tests.driver import NO_BUTTON
from tests.oracles import dataset
from tests.recording import record
from tests.ui.test_figures import assert_vectors_look_like_the_picture

SHIFT = Qt.KeyboardModifier.ShiftModifier


def table(rows=30):
    rng = np.random.default_rng(3)
    a, b = rng.uniform(0, 10, (2, rows))
    b = 100 + 3 * b + a
    return np.column_stack([a, b, 40 + a + 0.2 * b + rng.normal(0, 3, rows)])


def scene_of(cells, workspace="regression", **view):
    scene = new_scene(dataset(a=cells[:, 0], b=cells[:, 1], y=cells[:, 2]))
    view = {"workspace": workspace, "panels": ("space",), **view}
    return scene.but(model={"features": ("a", "b"), "target": "y"}, view=view)


def row_marks(drawing):
    """A figure draws the rows one by one."""
    marks = [mark for mark in drawing.all("dots") if len(mark.pixels) == 1]
    return [mark for mark in marks if not mark.has("colour", look().selection)]


def assert_same_points(first, second):
    gaps = np.linalg.norm(first[:, None] - second, axis=2)
    assert len(first) == len(second)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-5


def errors_of(drawing):
    return np.concatenate([mark.pixels for mark in drawing.all("segments", colour=look().residual)])


@pytest.mark.parametrize("wanted", [(4.0, 120.0), (25.0, 60.0)])
def test_a_prediction_is_marked_on_the_plane_even_beyond_the_rows(show, wanted):
    cells = table()
    panel = show(scene_of(cells, predict=wanted)).panel("space")
    theta = np.linalg.lstsq(np.column_stack([np.ones(len(cells)), cells[:, :2]]), cells[:, 2])[0]
    place = np.array([*wanted, theta @ (1, *wanted)])
    drawing, camera = record(panel), panel.camera
    assert drawing.one("dots", shape="diamond").pixels[0] == pytest.approx(camera.pixel(place))
    assert f"h(x) = {place[2]:.4g}" in drawing.words
    assert (camera.box.low < place).all()
    assert (place < camera.box.high).all()


@pytest.mark.parametrize("step", [6, None])
def test_each_error_runs_from_its_row_to_the_drawn_plane(show, step):
    cells = table()
    app = show(scene_of(cells).but(descent={"start": (60.0, 1.0, -2.0)}))
    app.store.go_to(step)
    panel = app.panel("space")
    drawing, camera = record(panel, figure=True), panel.camera
    errors = errors_of(drawing)
    assert_same_points(errors[:, 0], np.vstack([mark.pixels for mark in row_marks(drawing)]))

    # The literal loop gives the plane that the errors have to end on and that has to be drawn.
    mean, deviation = cells[:, :2].mean(axis=0), cells[:, :2].std(axis=0, ddof=1)
    X = np.column_stack([np.ones(len(cells)), (cells[:, :2] - mean) / deviation])
    path, theta = app.solution.results[space_panel.run], np.array([60.0, 1, -2])
    for _step in range(path.last_step if step is None else step):
        theta -= path.alpha * X.T @ (X @ theta - cells[:, 2]) / len(X)
    assert_same_points(errors[:, 1], camera.seen(np.column_stack([cells[:, :2], X @ theta]))[:, :2])
    floor = camera.box.floor_grid(1).reshape(-1, 2)
    corners = np.column_stack([floor, theta[0] + (floor - mean) / deviation @ theta[1:]])
    inside = corners[(corners[:, 2] > camera.box.low[2]) & (corners[:, 2] < camera.box.high[2])]
    outline = drawing.one("polygon", fill=look().current).pixels
    assert len(inside) >= 3
    assert np.linalg.norm(camera.seen(inside)[:, None, :2] - outline, axis=2).min(axis=1).max() < 1e-5


def test_a_curved_sheet_is_drawn_through_the_predictions(show):
    cells = table()
    cells[:, 2] = (cells[:, 0] - 5) ** 2 + 0.1 * cells[:, 1]
    app = show(scene_of(cells, path=False, exact=True).but(model={"degree": 2}))
    panel = app.panel("space")
    floor = panel.box.floor_grid(8).reshape(-1, 2)
    surface = np.column_stack([floor, (floor[:, 0] - 5) ** 2 + 0.1 * floor[:, 1]])
    wanted = panel.camera.seen(surface[surface[:, 2] < panel.box.high[2]])[:, :2]
    drawn = record(panel).one("segments", colour=look().current).pixels.reshape(-1, 2)
    assert len(wanted) > 50
    assert np.linalg.norm(wanted[:, None] - drawn, axis=2).min(axis=1).max() < 1e-4


@pytest.mark.parametrize(("tilt", "first_side"), [(60, -1), (-60, 1)])
def test_the_plane_is_painted_between_the_rows_on_its_two_sides(show, tilt, first_side):
    cells = table()
    panel = show(scene_of(cells, tilt=tilt, path=False, exact=True)).panel("space")
    drawing, seen = record(panel, figure=True), panel.camera.seen(cells)
    X = np.column_stack([np.ones(len(cells)), cells[:, :2]])
    sides = np.sign(cells[:, 2] - X @ np.linalg.lstsq(X, cells[:, 2])[0])
    order = [id(mark) for mark in drawing.marks]
    plane = drawing.one("polygon", fill=look().current)
    layers = {True: [], False: []}
    for mark in row_marks(drawing):
        row = np.linalg.norm(seen[:, :2] - mark.pixels, axis=1).argmin()
        layers[order.index(id(mark)) < order.index(id(plane))].append((row, mark.style["radius"]))
    assert len(layers[True]) >= 8
    assert {sides[row] for row, _radius in layers[True]} == {first_side}
    for layer in layers.values():  # from far to near, growing
        rows, radii = np.transpose(layer)
        assert (np.diff(seen[rows.astype(int), 2]) > 0).all()
        assert (np.diff(radii) >= 0).all()
        assert radii[-1] > radii[0]


@pytest.mark.parametrize(("turn", "front"), [(0, 0), (180, 1)])
def test_on_screen_the_nearer_of_two_rows_covers_the_other(show, turn, front):
    data = dataset(a=[0, 0, -1, 1], b=[-1, 1, 0, 0], c=[0, 0, 1, -1], kind=[0, 1, 2, 2])
    pca = {"columns": ("a", "b", "c"), "colour": "kind", "ellipse": False, "eigenvectors": False}
    view = {"workspace": "pca", "panels": ("space",), "turn": turn, "tilt": 0}
    panel = show(new_scene(data).but(pca=pca, view=view)).panel("space")
    x, y = panel.camera.pixel(np.zeros(3))
    colour = panel.view.grab().toImage().pixelColor(round(x), round(y))
    hues = [QColor(each).hue() for each in panel.content.styles().colours[:2]]
    assert abs(colour.hue() - hues[front]) < 5 < abs(colour.hue() - hues[1 - front])


def test_dragging_a_point_changes_only_its_height_and_is_one_undo_step(show):
    cells = table()
    app = show(scene_of(cells, panels=("space", "fit")))
    panel, before = app.panel("space"), app.scene
    camera, (x, y) = panel.camera, panel.camera.pixel(cells[7])
    app.hover("space", (x, y))
    assert app.store.hover == 7
    app.drag("space", (x, y), (x + 25, y - 30))
    after = app.scene.take(("a", "b", "y"), np.arange(len(cells)))
    assert np.argwhere(after != cells).tolist() == [[7, 2]]
    assert camera.pixel(after[7]) == pytest.approx((x, y - 30))
    assert app.panel("fit").scatter().positions.y[7] == after[7, 2]
    app.do("undo")
    assert app.scene == before


def test_the_keyboard_turns_the_view_and_moves_a_point_and_shift_selects(show):
    cells = table()
    app = show(scene_of(cells))
    panel = app.panel("space")
    panel.setFocus()
    app.key(Qt.Key.Key_Left, SHIFT)
    assert app.scene.view.turn > -35
    app.key(Qt.Key.Key_N)
    app.key(Qt.Key.Key_Up, SHIFT)
    assert app.scene.data.column("y").values[0] > cells[0, 2]
    app.store.select(np.arange(0))
    middle = panel.camera.centre[0]
    app.drag("space", (2, 2), (middle, panel.lens.height - 2), SHIFT)
    left = np.flatnonzero(panel.camera.seen(cells)[:, 0] < middle)
    assert app.store.selection.tolist() == left.tolist()


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    "view",
    [{}, {"turn": 70, "tilt": -40}, {"flatten": 0.5}, {"flatten": 1.4}, {"best_view": True}],
    ids=str,
)
def test_the_variance_read_out_is_that_of_the_drawn_points(show, view, standardize):
    app = show(scene_of(table(), "pca", **view).but(pca={"standardize": standardize}))
    panel = app.panel("space")
    drawn = np.vstack([mark.pixels for mark in row_marks(record(panel, figure=True))])
    units = np.linalg.norm(panel.camera.matrix, axis=1)  # pixels for a unit of each column
    assert units == pytest.approx(units[0])
    variance = drawn.var(axis=0).sum() / units[0] ** 2
    assert figures(app.solution, ["shown_variance"])["shown_variance"] == pytest.approx(variance)
    assert f"Variance on show: {variance:.4g} of" in panel.caption_line.text


@pytest.mark.parametrize("flatten", [0, 1, 1.5, 2])
def test_the_best_view_shows_what_the_caption_promises(show, flatten):
    app = show(scene_of(table(), "pca", best_view=True, flatten=flatten))
    caption = app.panel("space").caption_line.text
    on_show = caption.split("(")[1].split(")")[0]
    assert caption.endswith(f"the best view shows {on_show}")


def test_a_lesson_reaches_the_best_view_the_plane_and_the_line():
    cells = table()
    variances = np.linalg.eigvalsh(np.corrcoef(cells.T))[::-1]

    def shown(**view):
        scene = patched(scene_of(cells, "pca"), Patch(view=view), lambda scene, _patch: scene)
        return figures(solve(scene), ["shown_variance"])["shown_variance"]

    assert shown(best_view=True) == pytest.approx(variances[:2].sum())
    assert shown(best_view=True, flatten=1) == pytest.approx(variances[:2].sum())
    assert shown(best_view=True, flatten=2) == pytest.approx(variances[0])
    angles = np.random.default_rng(0).uniform(-90, 90, (30, 2)).tolist()
    assert max(shown(turn=2 * turn, tilt=tilt) for turn, tilt in angles) < variances[:2].sum()


def test_the_arrows_are_two_deviations_long_and_the_flattened_rows_lie_on_the_first(show):
    cells = table()
    app = show(scene_of(cells, "pca"))
    panel = app.panel("space")
    panel.best_tool.click()
    app.settle()
    arrows = sorted(record(panel).all("arrow"), key=lambda arrow: -arrow.length)
    deviations = np.sqrt(np.linalg.eigvalsh(np.corrcoef(cells.T))[:0:-1])
    unit = np.linalg.norm(panel.camera.matrix[0])
    assert [arrow.length / unit for arrow in arrows] == pytest.approx(2 * deviations)
    panel.line_tool.click()
    app.settle()
    drawing = record(panel, figure=True)
    arrow = drawing.one("arrow")
    offsets = np.vstack([mark.pixels for mark in row_marks(drawing)]) - arrow.pixels[0]
    assert offsets @ [arrow.vector[1], -arrow.vector[0]] == pytest.approx(0, abs=1e-6)


def test_the_picture_travels_to_a_new_view_and_the_hand_takes_over_from_there(show):
    app = show(scene_of(table(), "pca"))
    panel, appearance = app.panel("space"), app.window.appearance
    appearance.preferences = msgspec.structs.replace(appearance.preferences, animate=True)
    app.change(view={"best_view": True, "flatten": 1.0})
    panel._travel.setCurrentTime(panel._travel.duration() // 2)
    assert panel.pose.flatness == pytest.approx(0.5)
    panel._travel.setCurrentTime(panel._travel.duration())
    best = panel.pose
    app.drag("space", (20, 300), (30, 300))
    assert not app.scene.view.best_view
    assert panel.pose == pytest.approx((best.turn - 4, best.tilt, 1))


@pytest.mark.parametrize("workspace", ["regression", "pca"])
def test_an_export_has_the_view_that_is_on_screen(show, workspace):
    app = show(scene_of(table(), workspace, flatten=0.5).but(model={"degree": 2}))
    app.drag("space", (20, 300), (140, 330))
    panel = app.panel("space")
    panel.zoom(0.9, (300, 200))
    with app.figure("space", (576, 400)) as figure:
        ours, theirs = (
            np.vstack([mark.pixels for mark in row_marks(record(each, figure=True))])
            for each in (figure.grid.shown[0], panel)
        )
        ours, theirs = ((each - each.mean(axis=0)) / each.std(axis=0).sum() for each in (ours, theirs))
        assert_same_points(ours, theirs)
        assert_vectors_look_like_the_picture(figure)


@pytest.mark.parametrize("workspace", ["regression", "pca"])
def test_a_large_table_turns_as_a_sample_and_rests_with_every_row(show, monkeypatch, workspace):
    cells = table(20_000)
    cells[12_345] = 5, 115, 110  # alone, and unlikely to be in the sample
    app = show(scene_of(cells, workspace))
    panel, passes, all_positions = app.panel("space"), [], space_panel._all_positions
    monkeypatch.setattr(
        space_panel, "_all_positions", lambda *given: passes.append(1) or all_positions(*given)
    )
    app.press("space", (20, 300))
    for across in (40, 60, 80):
        app.move("space", (across, 300))
    assert "1,200 of 20,000 rows" in [key[0] for key in record(panel).legend]
    assert not passes
    app.release("space", (80, 300))
    assert 12_345 not in panel.content.points.sample
    spot = panel.camera.pixel(panel.content.placed(cells[12_345], panel.pose))
    image = panel.view.grab().toImage()
    # Where the dot falls among the pixels depends on the system's fonts.
    around = [(round(spot[0]) + right, round(spot[1]) + down) for right in (-1, 0, 1) for down in (-1, 0, 1)]
    assert max(image.pixelColor(*pixel).hsvSaturation() for pixel in around) > 12
    app.hover("space", spot)
    assert app.store.hover == 12_345
    app.press("space", spot)
    app.send(QEvent.Type.MouseMove, "space", (spot[0], spot[1] + 20), NO_BUTTON)
    app.settle()
    assert len(passes) == 1


@pytest.mark.parametrize("workspace", ["regression", "pca"])
@pytest.mark.parametrize(
    "cells",
    [
        table(2),
        table() * [1, 0, 1],
        table()[:, [0, 0, 0]],
        table() * [1e-100, 1, 1e100],
        np.where(np.eye(30, 3), np.nan, table()),
    ],
    ids=["two rows", "a constant", "a line", "extremes", "gaps"],
)
def test_awkward_tables_draw_each_complete_row(qapp, workspace, cells):
    with Figure(Stage(scene_of(cells, workspace, flatten=0.5, residuals="squares"))) as figure:
        drawing = record(figure.grid.shown[0], figure=True)
    assert len(row_marks(drawing)) == np.isfinite(cells).all(axis=1).sum()


def test_the_axes_can_be_read_from_every_side(qapp):
    for turn, tilt in [(-35, 20), (50, 45), (160, -30), (-120, 70), (0, 0), (0, 90)]:
        with Figure(Stage(scene_of(table(), turn=turn, tilt=tilt))) as figure:
            drawing = record(figure.grid.shown[0])
        assert len({"a", "b", "y"} & set(drawing.words)) == (3 if turn else 2)
        assert len(drawing.words) >= 8
        assert drawing.overlapping_texts() == drawing.clipped_texts() == []


def test_too_few_columns_are_named_as_the_reason(show):
    app = show(scene_of(table()).but(model={"features": ("a",)}))
    assert "Choose two" in app.panel("space").accessibleDescription()
    app.change(view={"workspace": "pca"}, pca={"columns": ("a", "b")})
    assert "three numeric columns" in app.panel("space").accessibleDescription()


def test_what_is_lost_is_named_only_where_it_can_be_seen(show):
    app = show(scene_of(table(), "pca").but(view={"flatten": 1.0}))
    assert any(key[0] == "what is lost" for key in record(app.panel("space")).legend)
    app.change(view={"best_view": True})
    assert not any(key[0] == "what is lost" for key in record(app.panel("space")).legend)


def test_a_box_that_looks_like_a_flat_chart_has_its_faces_named(show):
    def is_named(turn, tilt):
        app.change(view={"turn": turn, "tilt": tilt})
        return {"floor of the box", "back wall"} <= set(record(app.panel("space")).words)

    app = show(sample_scene("penguins").but(view={"workspace": "pca", "panels": ("space",)}))
    assert [is_named(turn, 45) for turn in (1, 90, -178, 25)] == [True, True, True, False]
    assert not is_named(0, 0)  # which is a flat chart
