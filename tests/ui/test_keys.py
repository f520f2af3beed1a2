"""A picture can be read without its caption: marks have keys, and names keep off what they name."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from ml_explorer.common.text import verbatim
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import opening_scene, sample_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.landscape import landscape_run
from ml_explorer.model.regression.runs import run
from ml_explorer.model.topics import timeline
from ml_explorer.ui.kit.formula import _box
from ml_explorer.ui.kit.theme import THEMES, look
from ml_explorer.ui.panels.regression.equation import equation
from ml_explorer.ui.plot.axis import Axis
from tests.recording import record
from tests.ui.test_figures import busy_scene


def alone(scene, panel, **view):
    return scene.but(view={"panels": (panel,), **view})


def all_words(drawing):
    return " ".join(drawing.words + [key[0] for key in drawing.legend])


def test_each_mark_has_its_key(show):
    app = show(busy_scene("fit"))
    wanted = {
        "predicted": "held out",
        "residuals": "held out",
        "degrees": "this fit",
        "examples": "down to 0",
        "check": "This example is a right run",
        "scree": "target",
        "rebuild": "K = 2",
        "anomalies": "squared error",
        "classifier": "red ring",
        "guesses": "truly Adelie",
        "centres": "darker",
        "cost": "also pinned",
    }
    for panel, words in wanted.items():
        app.change(view={"panels": (panel,)})
        drawing = record(app.panel(panel))
        assert words in all_words(drawing), panel
        assert not drawing.overlapping_texts() + drawing.clipped_texts(), panel


@pytest.mark.parametrize("layer", ["bands", "pulls", "all_losses"])
def test_names_cover_no_point(show, layer):
    drawing = record(show(alone(opening_scene(), "fit", **{layer: True})).panel("fit"))
    points = np.vstack([mark.pixels for mark in drawing.all("dots", colour=look().data)])
    names = drawing.texts + drawing.names
    assert len(names) > 2
    assert not [name.text for name in names for x, y in points if name.box.contains(x, y)]


def test_no_step_is_far_from_a_dot(show):
    app = show(alone(opening_scene(), "contour"))
    drawing = record(app.panel("contour"))
    steps = drawing.lens.pixels(*run(app.solution).thetas[1:].T)
    dots = np.vstack([mark.pixels for mark in drawing.all("dots", colour=look().current)])
    assert np.linalg.norm(steps[:, None] - dots, axis=-1).min(axis=1).max() < 6


def test_adam_is_named_and_its_symbols_explained(show):
    app = show(alone(opening_scene(), "mathematics").but(descent={"variant": "adam"}))
    drawing = record(app.panel("mathematics"))
    note = next(word for word in drawing.words if word.startswith("Adam"))
    assert [part.split()[0] for part in note.split("·")] == ["Adam", "v", "s", "t", "ε"]
    assert not drawing.overlapping_texts() + drawing.clipped_texts()


def test_a_log_axis_has_no_line_at_zero(show):
    app = show(opening_scene().but(view={"panels": ("valleys", "cost"), "landscape": "ravine"}))
    assert record(app.panel("cost")).all("segments", colour=look().best)
    app.change(view={"log_cost": True})
    drawing = record(app.panel("cost"))
    assert not drawing.all("segments", colour=look().best)
    assert drawing.lens.bounds[2] > np.log10(landscape_run(app.solution).costs.min()) - 2


def test_a_short_log_axis_is_numbered_truly_and_in_equal_steps(qapp):
    axis = Axis("left")
    axis.ticks = "log"
    rng = np.random.default_rng(0)
    for low, span in zip(rng.uniform(-6, 6, 200), rng.uniform(0.01, 0.65, 200), strict=True):
        [(spacing, places)] = axis.tickValues(low, low + span, 500)
        texts = axis.tickStrings(places, 1, spacing)
        values = 10.0 ** np.array(places)
        assert np.diff(values) == pytest.approx(values[1] - values[0])
        for text, value in zip(texts, values, strict=True):
            if "×" not in text:
                assert float(text.replace(",", "")) == pytest.approx(value)


@pytest.mark.parametrize("turn", [-90.0, 0.0, 90.0, 180.0])
def test_two_axes_are_not_written_over_each_other_in_a_square_view(show, turn):
    drawing = record(show(alone(opening_scene(), "bowl", surface_turn=turn)).panel("bowl"))
    upright = [mark.pixels[0] for mark in drawing.all("segments", colour=look().muted)]
    first, second = (sorted(edge[:, 1]) for edge in upright if abs(edge[0, 0] - edge[1, 0]) < 1)
    assert min(first[1], second[1]) - max(first[0], second[0]) < 1


def test_playback_lasts_for_a_longer_run_on_a_landscape_beside_the_table(show):
    app = show(opening_scene().but(view={"panels": ("fit", "valleys"), "landscape": "ravine"}))
    longer = landscape_run(app.solution)
    assert longer.last_step > run(app.solution).last_step
    assert timeline(app.solution).clock is longer


def test_the_equation_leaves_out_rounding_but_not_a_small_value():
    scene = opening_scene()
    design = best_fit(solve(scene)).design
    assert equation(scene, design, np.array([6.9e-14, 2.0])).startswith("h(x) = 0 + 2")
    assert equation(scene, design, np.array([6.9e-14, 2e-14])).startswith("h(x) = 6.9×10⁻¹⁴")


@pytest.mark.parametrize("sum_", [r"\sum_i", r"\sum_{i\in B}", r"\prod_{j}", r"\sum_{i=1}^m"])
def test_brackets_round_a_sum_are_about_as_tall_as_it(qapp, sum_):
    inside = rf"\frac{{1}}{{m}} {sum_} x_i"
    assert _box(rf"\left( {inside} \right)", False).height() < 1.3 * _box(inside, False).height()


def test_the_first_clusters_do_not_wear_the_first_groups_colours():
    for theme in THEMES.values():
        assert not set(map(theme.cluster, range(7))) & set(map(theme.serial, range(3)))


def test_a_lessons_ring_passes_behind_words(show):
    app = show(alone(sample_scene("penguins"), "scree"))
    app.change(pca={"components": 2})
    panel = app.panel("scree")

    def draw(sketch):
        spot = panel.landmarks()["k"]
        sketch.text(spot, "words", anchor=(0, 0.5), offset=(8, 0))
        panel.mark(sketch, spot, look().selection, 15)

    panel.draw = draw
    drawing = record(panel)
    ring = drawing.one("curve", colour=look().selection).pixels
    ring = ring[np.isfinite(ring).all(axis=1)]
    assert len(ring) > 45
    assert not any(drawing.texts[0].box.contains(x, y) for x, y in ring)


def test_a_lessons_plots_keep_still_when_a_notice_goes(show):
    app = show()
    app.window.course.start(built_in("cost"))
    app.settle()
    plain = app.scene
    app.store.edit("note", plain.but(data=Dataset(plain.data.columns, notes=(verbatim("A note."),))))
    app.settle()
    assert app.window.status.notes.isVisible()
    height = app.window.grid.height()
    app.store.edit("no note", plain)
    app.settle()
    assert (app.window.status.notes.isVisible(), app.window.grid.height()) == (False, height)


def test_an_arrow_key_moves_the_degree_by_one(show):
    app = show(demo_scene().but(view={"panels": ("degrees",)}))
    app.panel("degrees").setFocus()
    for key, degree in ((Qt.Key.Key_Right, 2), (Qt.Key.Key_Right, 3), (Qt.Key.Key_Left, 2)):
        app.key(key, Qt.KeyboardModifier.ShiftModifier)
        assert app.scene.model.degree == degree
