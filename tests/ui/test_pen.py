import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.ui.panels.strokes import COLOURS
from tests.driver import LEFT, NO_KEY

LESSON = b"""
version = 2
title = "Marks"
[base]
data = "city-profit"
view = { panels = ["fit"] }
[[steps]]
title = "One"
[[steps]]
title = "Two"
"""
SPOT = 15, 10  # on the fit panel's axes


@pytest.fixture
def app(show):
    return show(sample_scene("city-profit").but(view={"panels": ("fit", "cost")}))


def stroke(app, points):
    handle = app.window.windowHandle()
    QTest.mousePress(handle, LEFT, NO_KEY, points[0])
    for point in points[1:]:
        QTest.mouseMove(handle, point)
    QTest.mouseRelease(handle, LEFT, NO_KEY, points[-1])
    app.settle()


def ring(app, centre):
    angles = np.linspace(0, 2 * np.pi, 17)
    stroke(app, [centre + QPoint(round(30 * np.cos(angle)), round(30 * np.sin(angle))) for angle in angles])


def inked(image):
    """The (count, 2) pixels that have the pen's colour."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return np.argwhere(pixels == QColor(COLOURS["pen"]).rgb())[:, ::-1]


def on_screen(app):
    return inked(app.window.grab().toImage())


def middle(pixels):
    return (pixels.min(axis=0) + pixels.max(axis=0)) / 2


def test_the_pen_draws_without_editing_and_keeps_to_the_axes_through_a_zoom(app):
    scene = app.scene
    app.do("pen")
    ring(app, app.place("fit", SPOT))
    assert app.scene is scene
    assert not len(app.store.selection)
    for _look in range(2):
        assert middle(on_screen(app)) == pytest.approx(app.place("fit", SPOT).toTuple(), abs=2)
        app.panel("fit").zoom(1.6, (0, 0))
        app.settle()


def test_undo_takes_back_a_stroke_or_a_wipe_and_leaves_the_data_alone(app):
    app.change(descent={"alpha": 0.02})
    app.do("pen")
    ring(app, app.place("fit", SPOT))
    one = len(on_screen(app))
    ring(app, QPoint(100, 300))  # over the sidebar
    two = len(on_screen(app))
    assert two > one > 0
    app.do("wipe")
    for expected in (0, two, one, 0):
        assert len(on_screen(app)) == expected
        app.do("undo")
    assert app.scene.descent.alpha == 0.02
    app.key(Qt.Key.Key_Escape)
    assert not app.window.glass.isVisible()
    app.do("undo")
    assert app.scene.descent.alpha != 0.02


def test_the_highlighter_tints_without_hiding(app):
    centre = app.place("fit", SPOT)
    before = app.window.grab().toImage().pixelColor(centre)
    app.do("highlighter")
    stroke(app, [centre - QPoint(40, 0), centre + QPoint(40, 0)])
    after = app.window.grab().toImage().pixelColor(centre)
    assert 0.4 * before.blue() < after.blue() < 0.8 * before.blue()


def test_each_step_keeps_its_own_marks_and_buttons_work_with_the_pen_in_hand(app):
    course = app.window.course
    course.start(parse_lesson("marks", LESSON))
    app.settle()
    app.do("pen")
    ring(app, app.place("fit", SPOT))
    drawn = on_screen(app)
    button = app.window.top_bar.navigator.next
    stroke(app, [button.mapTo(app.window, button.rect().center())])
    assert course.place == 1
    assert not len(on_screen(app))
    course.back()
    app.settle()
    assert np.array_equal(on_screen(app), drawn)


def test_a_figure_of_another_shape_has_the_ring_round_the_same_values(app, tmp_path):
    app.do("pen")
    ring(app, app.place("fit", SPOT))
    ring(app, app.place("cost", app.panel("cost").lens.data((150, 150))))
    with app.figure("fit", (720, 500)) as figure:
        fit = figure.grid.panels["fit"]
        corner = fit.view.mapTo(figure.grid, fit.view.mapFromScene(fit.view.box.scenePos()))
        expected = np.add(corner.toTuple(), fit.lens.pixel(SPOT))
        assert middle(inked(figure.image())) == pytest.approx(expected, abs=2)
        assert COLOURS["pen"] in figure.vector(".svg").decode()


def test_the_pen_is_in_sight_only_when_presenting(app):
    def in_sight():
        return {name for name, button in app.window.hand_tools.buttons.items() if button.isVisible()}

    assert not in_sight()
    app.present((1280, 720))
    assert in_sight() == {"pen"}
    app.window.hand_tools.buttons["pen"].click()
    assert in_sight() == {"pen", "highlighter", "undo", "wipe"}
