import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest

from ml_explorer.files.samples import SAMPLE_NAMES
from ml_explorer.ui.shell.data_gallery import DataGallery


def open_gallery(driver):
    gallery = DataGallery(driver.window)
    driver.settle()
    return gallery


def test_every_table_has_its_own_picture_and_credit(show):
    gallery = open_gallery(show())
    assert tuple(gallery.cards) == SAMPLE_NAMES
    assert len({bytes(card.picture.constBits()) for card in gallery.cards.values()}) == len(SAMPLE_NAMES)
    assert "CC BY 4.0" in gallery.cards["wine"].about
    assert "Generated" in gallery.cards["line"].about
    assert gallery.width() <= 1024
    assert gallery.height() <= 768


@pytest.mark.parametrize(
    ("before", "name", "rows", "after"),
    [
        ("regression", "engel", 235, "regression"),
        ("regression", "digits", 1797, "pca"),
        ("pca", "engel", 235, "pca"),
    ],
)
def test_a_click_opens_the_table_in_a_workspace_that_suits(show, before, name, rows, after):
    driver = show()
    driver.window.switch_to(before)
    QTest.mouseClick(open_gallery(driver).cards[name], Qt.MouseButton.LeftButton)
    driver.settle()
    assert (len(driver.scene.data), driver.scene.view.workspace) == (rows, after)
    assert all(panel.ready for panel in driver.window.grid.shown)


def test_the_keyboard_chooses_a_card(show):
    driver = show()
    gallery = open_gallery(driver)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(gallery.focusWidget(), key)
    driver.settle()
    assert driver.scene.data.name == "Homes in New Taipei"


def test_the_buttons_start_empty_or_ask_for_a_file(show):
    driver, asked = show(), []
    open_gallery(driver).empty_button.click()
    driver.settle()
    assert len(driver.scene.data) == 0
    driver.window.commands["open"] = action = QAction(driver.window)
    action.triggered.connect(lambda: asked.append(True))
    open_gallery(driver).open_button.click()
    assert asked == [True]


def test_closing_before_the_pictures_arrive_changes_nothing(show):
    driver = show()
    before = driver.scene
    DataGallery(driver.window).reject()
    driver.settle()
    assert driver.scene is before
    assert not driver.window.findChildren(DataGallery)
