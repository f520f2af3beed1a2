"""The offers that a table's notes make, and the import preview's lines."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

import ml_explorer as mx
from ml_explorer.ui.document.import_dialog import ImportDialog

ROWS = "n,x,y\n" + "".join(f"r{x},{x},{2 * x + x % 2}\n" for x in range(1, 9))


@pytest.fixture
def opened(show, tmp_path):
    def opened(content):
        path, app = tmp_path / "t.csv", show()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        app.window.document.open(path)
        app.settle()
        return app

    return opened


def press(app, text):
    buttons = app.window.status.findChildren(QToolButton)
    (found,) = [button for button in buttons if button.text() == text and button.isVisible()]
    QTest.mouseClick(found, Qt.MouseButton.LeftButton)
    app.settle()


def complete_rows(app):
    return len(app.scene.data.rows(["x", "y"]))


@pytest.mark.parametrize(
    ("more", "offer", "before", "after"),
    [
        ("a,9,-200\nb,10,-200\n", "Treat -200 as missing", 10, 8),
        ("a,9,-999\n", "Keep -999", 8, 9),
        ("Total,36,76\n", "Keep line 10", 8, 9),
        ("Zed,36,76\n", "Skip line 10", 9, 8),
    ],
)
def test_one_click_reads_again_keeps_the_settings_and_can_be_undone(opened, more, offer, before, after):
    app = opened(ROWS + more)
    app.change(model={"degree": 2})
    assert complete_rows(app) == before
    press(app, offer)
    assert (complete_rows(app), app.scene.model.degree) == (after, 2)
    app.do("undo")
    assert complete_rows(app) == before


def test_the_window_offers_a_button_where_python_names_an_option(opened):
    app = opened(ROWS + "a,9,-999\n")
    shown = " ".join(map(str, app.window.status.notices))
    assert "-999" in shown
    assert "--" not in shown
    assert "--keep-values keeps it." in " ".join(mx.fit(app.scene).notices)


def test_edited_cells_are_not_given_up_without_a_question(opened):
    app = opened(ROWS + "Total,36,76\n")
    app.change(data=app.scene.data.with_row({"x": 50, "y": 1}))
    press(app, "Keep line 10")
    app.answer("Cancel")
    assert app.scene.data["x"][-1] == 50


def test_a_guessed_encoding_is_changed_from_its_note(opened):
    app = opened("Часы,Оценка\n1,2\n3,5\n4,9\n".encode("cp1251"))
    press(app, "Change the encoding…")
    dialog = app.window.findChild(ImportDialog)
    dialog.boxes["encoding"].setCurrentText("Windows-1251")
    app.settle()
    dialog.accept()
    app.settle()
    assert (app.scene.model.features, app.scene.model.target) == (("Часы",), "Оценка")
    assert not app.window.status.notices


def test_lines_are_ticked_and_gaps_typed_in_the_preview(show):
    app = show()
    app.window.document.preview(ROWS + "Total,36,76\n")
    app.settle()
    dialog = app.window.findChild(ImportDialog)
    ticks = [dialog.lines.item(row).checkState() == Qt.CheckState.Checked for row in range(10)]
    assert ticks == [False, *[True] * 8, False]
    for row, state in ((9, "Checked"), (1, "Unchecked"), (2, "Unchecked"), (2, "Checked")):
        dialog.lines.item(row).setCheckState(Qt.CheckState[state])
        app.settle()
    assert (dialog.fields["skip_lines"].text(), dialog.fields["keep_lines"].text()) == ("2", "10")
    QTest.keyClicks(dialog.fields["skip_lines"], ",x")
    app.settle()
    assert "“x” is not a line number" in dialog.remark.text()
    QTest.keyClick(dialog.fields["skip_lines"], Qt.Key.Key_Backspace)
    QTest.keyClicks(dialog.fields["missing"], "76")
    app.settle()
    dialog.accept()
    app.settle()
    assert (app.scene.data["x"].tolist(), complete_rows(app)) == ([2, 3, 4, 5, 6, 7, 8, 36], 7)
