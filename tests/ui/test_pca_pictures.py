"""What the PCA panels draw, measured on the picture."""

import numpy as np
import pytest
from pyqtgraph import AxisItem
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QGraphicsView

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons.facts import figures
from ml_explorer.model.pca.classifying import classifier, held_out_guesses
from ml_explorer.model.pca.projection import projected
from ml_explorer.ui.kit.theme import look
from tests.oracles import dataset
from tests.recording import record


@pytest.fixture
def opened(show):
    def open_panels(table, *panels, size=(1280, 720), **settings):
        scene = sample_scene(table) if isinstance(table, str) else new_scene(table)
        return show(scene.but(view={"workspace": "pca", "panels": panels}, pca=settings), size)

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


def sigma(app):
    return np.cov(cells(app).T, bias=True)


def leaning_cloud(size, scale=1.0, lean=0.7):
    first, second = np.random.default_rng(1).normal(size=(2, size))
    return dataset(x1=scale * first, x2=scale * (lean * first + 0.5 * second))


def vector_of(drawing, colour):
    tail, tip = drawing.in_data(drawing.one("arrow", colour=colour))
    return tip - tail


@pytest.mark.parametrize("place", [0, 1])
def test_at_an_eigenvector_sigma_u_is_lambda_times_as_long_as_u(opened, place):
    app = opened("cloud", "axis", standardize=False, pull=True)
    values, vectors = np.linalg.eigh(sigma(app))
    app.change(pca={"angle": np.degrees(np.arctan2(*vectors[::-1, place]))})
    drawing = record(app.panel("axis"))
    u = drawing.one("arrow", colour=look().current)
    assert drawing.one("arrow", colour=look().ink).vector == pytest.approx(values[place] * u.vector)
    assert u.length == pytest.approx(drawing.lens.scale[0])
    circle = drawing.in_data(drawing.one("polygon", outline=look().current))
    assert np.hypot(*circle.T) == pytest.approx(1)
    assert drawing.all("arrow", colour=look().serial(2)) == []
    assert "sideways pull: 0" in app.panel("axis").caption_line.text
    assert {"u", "Σu"} <= set(drawing.words)
    assert drawing.overlapping_texts() == []


def test_sigma_u_is_its_part_along_u_and_a_pull_at_a_right_angle(opened):
    app = opened("cloud", "axis", standardize=False, pull=True)
    view = app.panel("axis").lens
    for angle in (0.0, 70.0, 160.0, 250.0):
        app.change(pca={"angle": angle})
        drawing = record(app.panel("axis"))
        u = vector_of(drawing, look().current)
        corner, tip = drawing.in_data(drawing.one("arrow", colour=look().serial(2)))
        assert vector_of(drawing, look().ink) == pytest.approx(sigma(app) @ u)
        assert tip == pytest.approx(sigma(app) @ u)
        assert corner == pytest.approx(np.var(cells(app) @ u) * u)
        assert figures(app.solution, ["sideways_pull"])["sideways_pull"] == pytest.approx(
            np.hypot(*tip - corner)
        )
        assert drawing.lens == view
        assert view.sees(drawing.one("arrow", colour=look().ink).pixels).all()


@pytest.mark.parametrize("scale", [0.003, 700])
def test_where_true_lengths_cannot_be_seen_each_arrow_is_what_its_name_says(opened, scale):
    app = opened(leaning_cloud(40, scale), "axis", standardize=False, angle=40.0)
    drawing = record(app.panel("axis"))
    u = np.array([np.cos(np.radians(40)), np.sin(np.radians(40))])
    for name, colour, vector in (("u", look().current, u), ("Σu", look().ink, sigma(app) @ u)):
        (factor,) = (text.split()[0] for text in drawing.words if text.endswith(" " + name))
        assert vector_of(drawing, colour) == pytest.approx(float(factor.replace(",", "")) * vector)
        assert drawing.one("arrow", colour=colour).length > 25


@pytest.mark.parametrize(("entry", "row", "column"), [("xx", 0, 0), ("xy", 0, 1), ("yx", 1, 0), ("yy", 1, 1)])
@pytest.mark.parametrize("lean", [0.7, -0.7])
def test_the_signed_areas_average_to_the_lit_entry(opened, entry, row, column, lean):
    settings = {"standardize": False, "centre": False, "axis": False, "products": True, "entry": entry}
    app = opened(leaning_cloud(30, lean=lean), "axis", "covariance", **settings)
    drawing = record(app.panel("axis"))
    unit_area = drawing.lens.scale[0] ** 2
    positive, negative = (
        np.abs(drawing.one("boxes", fill=look().serial(place)).vector.prod(axis=1)) / unit_area
        for place in (0, 1)
    )
    expected = sigma(app)[row, column]
    assert len(positive) + len(negative) == 30
    assert (positive.sum() - negative.sum()) / 30 == pytest.approx(expected)
    square = drawing.in_data(drawing.one("polygon", outline=look().current))
    assert (square[2] - square[0]).prod() == pytest.approx(expected)
    assert f"Σ{'₁₂'[row]}{'₁₂'[column]} =" in app.panel("axis").caption_line.text
    assert figures(app.solution, ["negative_products"])["negative_products"] == len(negative)
    lit = QPointF(*app.panel("covariance").landmarks()["cell"])
    (written,) = (each.text for each in record(app.panel("covariance")).texts if each.box.contains(lit))
    assert float(written.replace("−", "-")) == pytest.approx(expected, rel=0.01)


def test_a_click_on_sigma_chooses_the_entry_and_a_hover_spells_one_product(opened):
    table = dataset(x1=[0, 4, 2], x2=[4, 1, 1])
    app = opened(table, "axis", "covariance", standardize=False, axis=False, products=True)
    app.hover("axis", (-2, 2))
    assert "(−2) × 2 = −4" in record(app.panel("axis")).words
    variance = next(
        each.box.center() for each in record(app.panel("covariance")).texts if each.text == "2.67"
    )
    app.click("covariance", (variance.x(), variance.y()))
    assert app.scene.pca.entry == "xx"


def test_a_pair_with_rows_of_its_own_does_not_call_its_covariance_sigma(opened):
    table = dataset(x1=[0, 4, 2, 7], x2=[4, 1, 1, 0], x3=[1, 2, 5, np.nan])
    app = opened(table, "axis", "covariance", pair=("x1", "x2"), products=True)
    assert app.panel("axis").caption_line.text.startswith("covariance =")
    assert "PC1 of the pair" in record(app.panel("axis")).words


def test_large_means_are_not_run_together(opened):
    app = opened(dataset(x1=[102_123, 102_125], x2=[31_728, 31_730]), "axis", axis=False)
    assert "(102,124; 31,729)" in app.panel("axis").caption_line.text


def cloud_of(panel):
    drawing = record(panel)
    return drawing.in_data(drawing.one("dots", colour=look().data, shape="dot"))


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


@pytest.mark.parametrize("lean", [0.7, -2.0])
def test_the_cloud_turns_rigidly_onto_its_components_and_then_falls_onto_the_first(opened, lean):
    app = opened(leaning_cloud(30, lean=lean), "basis", standardize=False)
    panel = app.panel("basis")
    view = panel.lens
    assert cloud_of(panel) == pytest.approx(cells(app) - cells(app).mean(axis=0))
    for turn in (0.4, 1.0):
        app.change(pca={"turn": turn})
        turned = cloud_of(panel)
        assert distances(turned) == pytest.approx(distances(cells(app)))
        quoted = figures(app.solution, ["turned_covariance"])["turned_covariance"]
        assert quoted == pytest.approx(np.cov(turned.T, bias=True)[0, 1])
    assert np.cov(turned.T, bias=True) == pytest.approx(np.diag(np.linalg.eigvalsh(sigma(app))[::-1]))
    assert (panel.view.x_axis.title, panel.view.y_axis.title) == ("PC1", "PC2")
    app.change(pca={"drop": 1.0})
    assert cloud_of(panel) == pytest.approx(turned * (1, 0))
    assert panel.lens.bounds == pytest.approx(view.bounds, rel=0.05)


def test_beside_the_projection_the_turned_cloud_has_the_same_scores(opened):
    app = opened("cloud", "basis", "pca", turn=1.0)
    assert app.panel("basis").view.y_axis.title == "−PC2"
    assert cloud_of(app.panel("basis")) * (1, -1) == pytest.approx(cloud_of(app.panel("pca")))


def test_the_turn_and_the_drop_are_dragged_and_a_jump_is_shown_as_one_and_then_the_other(opened):
    app = opened("cloud", "basis")
    panel = app.panel("basis")
    app.drag("basis", panel.landmarks()["turn"], (3, -0.2))
    app.drag("basis", panel.landmarks()["drop"], (0, -0.1))
    assert (app.scene.pca.turn, app.scene.pca.drop) == (1, 1)
    app.change(pca={"turn": 0.0, "drop": 0.0})
    app.window.appearance.change(animate=True)
    app.change(pca={"turn": 1.0, "drop": 1.0})
    panel = app.panel("basis")
    panel.motion.setCurrentTime(panel.motion.duration() * 2 // 5)
    assert 0 < panel.progress[0] < 1
    assert panel.progress[1] == 0
    panel.motion.setCurrentTime(panel.motion.duration())
    assert panel.progress == (1, 1)
    assert panel.view.x_axis.title == "PC1"


@pytest.mark.parametrize(("count", "examples"), [(1, 63), (2, 3), (2, 63), (2, None)])
def test_each_unseen_row_lies_in_the_region_of_its_guess_and_the_mistakes_are_ringed(opened, count, examples):
    app = opened("penguins", "classifier", "guesses", components=count, examples=examples)
    drawing = record(app.panel("classifier"))
    model = classifier(app.solution)
    guesses = held_out_guesses(app.solution)
    truth = model.classes.codes[model.held_out]
    for code in range(3):
        unseen, learned_from = drawing.all("dots", colour=look().serial(code))
        assert len(learned_from.pixels) == np.count_nonzero(model.classes.codes[model.training] == code)
        for spot, guess in zip(unseen.pixels, guesses[truth == code], strict=True):
            region = QPolygonF(
                [QPointF(*at) for at in drawing.one("polygon", fill=look().serial(guess)).pixels]
            )
            assert region.containsPoint(QPointF(*spot), Qt.FillRule.OddEvenFill)
        if len(learned_from.pixels):
            crosses = np.vstack([mark.pixels for mark in drawing.all("dots", shape="cross")])
            assert np.hypot(*(crosses - learned_from.pixels.mean(axis=0)).T).min() < 1e-6
    wrong = len(drawing.one("dots", colour=look().warning).pixels)
    assert f"{100 * (1 - wrong / len(truth)):.1f} %" in app.panel("guesses").caption_line.text


def test_no_regions_are_drawn_where_the_plane_does_not_settle_the_guess(opened):
    assert record(opened("penguins", "classifier", components=3).panel("classifier")).all("polygon") == []


def test_beside_a_score_the_projections_means_are_those_of_the_examples(opened):
    app = opened("penguins", "pca", "guesses", means=True, examples=6)
    model = classifier(app.solution)
    positions = projected(app.solution).positions
    gentoos = model.training[model.classes.codes[model.training] == 1]
    drawing = record(app.panel("pca"))
    tag = next(each.box.center() for each in drawing.texts if each.text == "Gentoo")
    expected = drawing.lens.pixel((positions.x[gentoos].mean(), positions.y[gentoos].mean()))
    assert (tag.x(), tag.y()) == pytest.approx(expected, abs=2)


def test_in_a_small_window_all_of_wines_loadings_and_arrows_are_readable(opened):
    app = opened("wine", "pca", "scree", "covariance", "loadings", arrows=True)
    names = [name for name in app.scene.data.names if name != "cultivar"]
    _values, vectors = np.linalg.eigh(np.corrcoef(cells(app, tuple(names)).T))
    names = app.scene.data.short_titles(names)
    table = record(app.panel("loadings"))
    assert {*names, "PC13"} <= set(table.words)
    weights = [abs(float(text.replace("−", "-"))) for text in table.words[-13 * 13 :]]
    assert weights == pytest.approx(np.abs(vectors[:, ::-1]).ravel(), abs=0.005)

    plot = record(app.panel("pca"))
    (scale,) = (float(text.split()[-1]) for text in plot.words if "×" in text)
    lengths = [arrow.length / plot.lens.scale[0] / scale for arrow in plot.all("arrow")]
    assert lengths == pytest.approx(np.sort(np.hypot(*vectors[:, -2:].T))[::-1][:8])
    assert len(set(plot.words) & set(names)) == 8
    for drawing in (table, plot):
        assert drawing.overlapping_texts() == drawing.clipped_texts() == []


def test_the_digits_sigma_is_square_with_a_key_and_their_loadings_scroll(opened):
    app = opened("digits", "pca", "scree", "covariance", "loadings")
    drawing = record(app.panel("covariance"))
    places = {each.text: each.box.center() for each in drawing.texts}
    first, second = (
        [each.box.center() for each in drawing.texts if each.text == text] for text in ("1", "61")
    )
    assert second[1].x() - first[1].x() == pytest.approx(second[0].y() - first[0].y(), abs=2)
    assert {"43", "−43"} <= places.keys()  # the largest variance of a pixel
    assert drawing.overlapping_texts() == drawing.clipped_texts() == []
    assert app.panel("loadings").table.isVisible()


def test_a_far_value_is_drawn_at_its_distance_and_not_at_the_edge(opened):
    far = np.r_[40.0, np.arange(49) % 3]
    app = opened(dataset(x1=far, x2=np.arange(50.0) % 7, x3=np.arange(50.0)), "rebuild")
    drawing = record(app.panel("rebuild"))
    left, right = drawing.one("segments", colour=look().rule).pixels[0, :, 0]
    drawn = (drawing.one("dots", colour=look().data).pixels[0, 0] - (left + right) / 2) / ((right - left) / 2)
    assert {"−7 σ", "mean", "+7 σ"} <= set(drawing.words)
    assert 7 * drawn == pytest.approx((far[0] - far.mean()) / far.std())


def test_a_lesson_can_keep_the_covariance_to_itself(opened):
    app = opened("cloud", "axis", axis=False)
    assert "covariance" in app.panel("axis").caption_line.text
    app.change(pca={"caption": False})
    assert app.panel("axis").caption_line.text == ""


def test_the_heading_speaks_of_an_axis_only_while_there_is_one(opened):
    app = opened("cloud", "axis")
    assert app.panel("axis").heading.text == "Find the axis"
    app.change(pca={"axis": False})
    assert app.panel("axis").heading.text == "Two columns"


def test_across_points_on_one_line_the_variance_is_written_as_zero(opened):
    app = opened(dataset(x1=[1, 2, 4], x2=[1, 2, 4]), "axis", angle=135.0)
    assert "variance along u: 0 " in app.panel("axis").caption_line.text


def test_the_cloud_in_space_has_the_titles_of_its_columns(opened):
    app = opened("penguins", "space")
    assert "bill length, standardised" in record(app.panel("space")).words


def test_an_axis_title_stays_in_the_middle_when_its_length_changes(opened):
    app = opened("cloud", "axis", standardize=False)
    items = app.panel("axis").findChild(QGraphicsView).scene().items()
    axis = next(item for item in items if isinstance(item, AxisItem) and item.labelText.startswith("x1"))
    axis.describe("a title that is much longer than the last", "number")
    title = axis.label.mapRectToParent(axis.label.boundingRect())
    assert title.center().x() == pytest.approx(axis.size().width() / 2, abs=2)


def test_a_lesson_can_point_at_where_the_selected_row_lands(opened):
    app = opened("cloud", "axis", standardize=False, angle=0.0)
    assert "projection" not in app.panel("axis").landmarks()
    app.store.select(np.array([3]))
    app.settle()
    centred = cells(app) - cells(app).mean(axis=0)
    assert app.panel("axis").landmarks()["projection"] == pytest.approx((centred[3, 0], 0))


def test_the_best_k_and_the_eigenvalues_can_be_held_back(opened):
    app = opened("wine", "rebuild-error", "axis-variance", noise=0.8)
    for shown in (True, False):
        app.change(pca={"caption": shown, "eigenvectors": shown})
        assert ("least at K" in app.panel("rebuild-error").caption_line.text) == shown
        assert ("λ₁" in app.panel("axis-variance").caption_line.text) == shown
