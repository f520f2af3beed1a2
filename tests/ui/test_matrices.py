import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from ml_explorer.common.text import InputError
from ml_explorer.model.matrices.operations import OPERATIONS
from ml_explorer.model.matrices.spelling import lit_entry
from ml_explorer.model.matrices.working import determinant, working
from ml_explorer.model.settings.matrices import Matrices
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.lessons.checks import checked_lesson
from tests.recording import record

START = Matrices()


@pytest.fixture
def app(show):
    driver = show()
    driver.window.switch_to("matrices")
    driver.settle()
    return driver


def spot(app, name, panel="algebra"):
    return app.panel(panel).landmarks()[name]


def choose(app, control, text):
    app.field(control).box.setCurrentText(text)
    app.settle()


def type_into(app, name, text, key=Qt.Key.Key_Return):
    app.click("algebra", spot(app, name))
    QTest.keyClicks(app.panel("algebra").editor, text)
    app.key(key)


def test_dragging_an_entry_is_one_undo_step_and_moves_the_plane(app):
    x, y = spot(app, "A21")
    app.drag("algebra", (x, y), (x, y - 24))
    assert app.scene.matrices.a == ((2, -1), (2.5, 1))
    assert spot(app, "column-1", "plane") == (2, 2.5)
    app.store.undo()
    assert app.scene.matrices == START


def test_typing_takes_numbers_and_explains_anything_else(app):
    editor = app.panel("algebra").editor
    type_into(app, "v2", "0,25")
    assert app.scene.matrices.v == (1, 0.25)
    assert not editor.isVisible()
    type_into(app, "v1", "7", Qt.Key.Key_Escape)
    assert not editor.isVisible()
    for text in ("<b>x", "1e9", "1/0", "1/2/3", "1 100/3", "1e300/1e-300"):
        type_into(app, "v1", text)
        assert text in app.window.status.message.text()
        assert editor.isVisible()
    assert app.scene.matrices.v == (1, 0.25)
    QTest.keyClicks(editor, "-3")
    app.click("algebra", (1, 1))
    assert app.scene.matrices.v == (-3, 0.25)


def test_a_typed_fraction_is_shown_dragged_and_drawn_exactly(app):
    type_into(app, "A11", "1/3")
    assert {"1/3", "7/3"} <= set(record(app.panel("algebra")).words)
    drawing = record(app.panel("plane"))
    assert drawing.in_data(drawing.one("arrow", colour=look().serial(3)))[1] == pytest.approx((1 / 3, 1))
    x, y = spot(app, "A11")
    app.drag("algebra", (x, y), (x, y - 8))
    assert app.scene.matrices.a[0][0] == "5/6"
    app.click("algebra", spot(app, "A11"))
    assert app.panel("algebra").editor.text() == "5/6"


def test_the_moved_square_has_the_area_that_is_written_on_it(app):
    app.change(matrices={"a": (("4/3", 2.0), (1.5, 0.5))})
    drawing = record(app.panel("plane"))
    x, y = drawing.in_data(drawing.all("polygon", fill=look().data)[0]).T
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(-7 / 3)
    assert "after A · area 7/3" in drawing.words
    assert drawing.overlapping_texts() == []


def test_a_matrix_that_cannot_move_the_plane_gets_its_room(app):
    app.field("shape-a").rows.setValue(5)
    app.settle()
    assert app.scene.view.panels == ("algebra",)
    choose(app, "matrix-example", "shear")
    assert app.scene.view.panels == ("algebra", "plane")
    app.change(view={"controls": ("shape-a",)})  # as in a lesson
    app.field("shape-a").rows.setValue(5)
    app.settle()
    assert "Make it 2×2" in app.panel("plane").accessibleDescription()


@pytest.mark.parametrize(("operation", "least"), [("product", 20), ("inverse", 14), ("associate", 11)])
def test_five_by_five_is_legible_in_a_small_window(show, operation, least):
    app = show(size=(1280, 720))
    grid = tuple(tuple(float((3 * i + i * j + j * j) % 5 - (i == j)) for j in range(5)) for i in range(5))
    settings = {"operation": operation, "a": grid, "b": grid, "c": grid}
    app.change(matrices=settings, view={"workspace": "matrices", "panels": ("algebra",)})
    drawing = record(app.panel("algebra"))
    assert working(app.solution).problem is None
    assert min(each.size for each in drawing.texts if each.text.isdigit()) >= least
    assert drawing.clipped_texts() == drawing.overlapping_texts() == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('point = "algebra:A33"', "There is no “algebra:A33”.*algebra:A22"),
        ('point = "algebra:B11"', "There is no “algebra:B11”"),
        ("matrices = { lit = [0, 1] }", r"Av is 2×1, so it has no entry \[0, 1\]"),
        ("matrices = { lit_equation = 1 }", "no equation 1"),
    ],
)
def test_a_lesson_that_points_at_a_missing_entry_is_told(qapp, tmp_path, line, words):
    path = tmp_path / "mine.toml"
    start = 'title = "T"\n[[steps]]\ntitle = "S"\ntext = "W"\nview = { panels = ["algebra"] }\n'
    path.write_text(start + 'point = "algebra:Av2"\nmatrices = { lit = [1, 0], k = "1/3" }')
    assert checked_lesson(str(path)).steps
    path.write_text(start + line)
    with pytest.raises(InputError, match=words):
        checked_lesson(str(path))


def test_the_keyboard_nudges_and_types(app):
    app.panel("algebra").setFocus()
    app.key(Qt.Key.Key_H)
    app.key(Qt.Key.Key_H)
    app.key(Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert app.scene.matrices.a[0] == (2, -0.5)
    app.key(Qt.Key.Key_Return)
    app.key(Qt.Key.Key_9)
    app.key(Qt.Key.Key_Return)
    assert app.scene.matrices.a[0] == (2, 9)
    assert app.panel("algebra").hasFocus()
    app.panel("plane").setFocus()
    app.key(Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert app.scene.matrices.a[0][0] > 2


def test_pointing_spells_an_entry_out_and_a_click_keeps_it(app):
    choose(app, "operation", "AB against BA")
    app.hover("algebra", spot(app, "BA21"))
    pointed = app.panel("algebra").spelling()
    assert pointed.text == "(BA)₂₁ = (−1)·2 + (−1)·1 = −3"
    assert pointed.behind == (((1, None),), ((None, 0),))
    assert lit_entry(app.solution).entry == (0, 0)
    app.click("algebra", spot(app, "BA21"))
    assert lit_entry(app.solution).text == pointed.text


def test_arrows_snap_and_a_singular_matrix_flattens_the_plane(app):
    app.drag("plane", spot(app, "v", "plane"), (2.02, -1.48))
    assert app.scene.matrices.v == (2, -1.5)
    app.drag("plane", spot(app, "column-2", "plane"), (1.41, 0.72))
    assert app.scene.matrices.a[0][1] == pytest.approx(1.4, abs=0.05)
    assert determinant(app.solution) == 0
    assert "flattened onto a line" in app.panel("plane").describe()


def test_the_slider_moves_the_plane_part_of_the_way_to_an_example(app):
    choose(app, "matrix-example", "shear")
    app.field("plane-progress").bar.setValue(25)
    app.settle()
    assert spot(app, "column-2", "plane") == (0.5, 1)


def test_shapes_change_and_a_mismatch_is_explained_in_place(app):
    app.field("shape-a").columns.stepUp()
    app.settle()
    assert "Av is undefined" in app.panel("algebra").describe()
    menu = QMenu(app.window)
    app.panel("algebra").fill_menu(menu, spot(app, "v1"))
    next(action for action in menu.actions() if action.text() == "Add a row").trigger()
    app.settle()
    assert "Av = [4; −1]" in app.panel("algebra").describe()


def test_predictions_follow_a_dragged_point(app):
    choose(app, "operation", "Predictions Xθ")
    x, y = app.scene.data.take((*app.scene.model.inputs, app.scene.model.target), np.array([0]))[0]
    app.hover("algebra", spot(app, "Xθ3"))
    assert app.store.hover == 2
    app.drag("fit", (x, y), (x + 2, y))
    assert float(working(app.solution).equations[0].operands[0].cells[0][1]) == pytest.approx(x + 2)


@pytest.mark.parametrize(
    "a", [((0, 0), (0, 0)), ((1e6, 1e-6), (1e6, 2e-6)), ((1.5, 2, "1/3", 4, 5),) * 5, ((7,),), ((1, 2, 3),)]
)
def test_every_operation_fits_its_panel_without_overlap(app, a):
    for operation in OPERATIONS:
        app.change(matrices={"operation": operation, "a": a, "lit": (3, 3), "lit_equation": 3})
        panel = app.panel("algebra")
        assert list(panel.landmarks()) == working(app.solution).landmarks()
        boxes = [placed.box() for placed in panel.sheet.page.matrices]
        assert all(QRectF(0, 0, panel.lens.width, panel.lens.height).contains(box) for box in boxes)
        assert not any(box.intersects(other) for i, box in enumerate(boxes) for other in boxes[:i])
