"""Touch and trackpad events, sent to the window as the system sends them."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QSlider,
    QStyle,
    QStyleOptionSlider,
)

from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.ui.lessons.parts import ChoiceButton
from tests.driver import NO_BUTTON, NO_KEY

LESSON = b"""
version = 2
title = "By hand"
[base]
data = "city-profit"
view = { panels = ["fit", "contour"], controls = [] }

[[steps]]
title = "Look"
[steps.task]
text = "Point at a city."
goal = ["hovering == 1"]

[[steps]]
title = "Drag"
descent.start = [0, 0]
step = 0
[steps.task]
text = "Lift the line."
goal = ["start_cost < 40"]

[[steps]]
title = "Slide"
view.controls = ["alpha"]
descent.alpha = 0.001
[steps.task]
text = "Take larger steps."
goal = ["alpha > 0.01"]

[[steps]]
title = "Choose"
[steps.question]
text = "Which way?"
choices = [{ text = "Uphill" }, { text = "Downhill" }]
answer = 2
explain = "It descends."

[[steps]]
title = "Delete"
[steps.task]
text = "Delete a city."
goal = ["rows < 60"]
"""


class Hand:
    """Places are points of the window."""

    def __init__(self, app, device):
        self.app = app
        self.device = device

    def touch(self, how, *places):
        handle = self.app.window.windowHandle()
        sequence = QTest.touchEvent(handle, self.device, False)
        for finger, place in enumerate(places):
            getattr(sequence, how)(finger, place, handle)
        sequence.commit()
        self.app.settle()

    def tap(self, target):
        if not isinstance(target, QPoint):
            target = target.mapTo(self.app.window, target.rect().center())
        self.touch("press", target)
        self.touch("release", target)

    def drag(self, start, end):
        self.touch("press", start)
        for share in (0.3, 0.6, 1):
            self.touch("move", start + (end - start) * share)
        self.touch("release", end)


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice()


@pytest.fixture
def touched(show, screen):
    """A window that has been touched once, and the hand that did it."""

    def open_window(*panels, scene=None, size=(1280, 720)):
        app = show((scene or sample_scene("city-profit")).but(view={"panels": panels or ("fit",)}), size)
        hand = Hand(app, screen)
        hand.tap(app.window.grid.shown[0].heading)
        app.settle()
        return app, hand

    return open_window


def handle_of(slider):
    option = QStyleOptionSlider()
    slider.initStyleOption(option)
    control, part = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
    return slider.style().subControlRect(control, option, part, slider)


def a_row(app):
    return app.place("fit", app.panel("fit").landmarks()["point"])


@pytest.mark.parametrize("presenting", [False, True])
def test_one_finger_does_a_whole_lesson(touched, presenting):
    app, hand = touched()
    window, course = app.window, app.window.course
    if presenting:
        app.present((1280, 720))
    course.start(parse_lesson("by-hand", LESSON))
    app.settle()

    def go_on():
        place = course.place
        hand.tap(window.top_bar.navigator.next)
        assert course.place == place + 1

    hand.tap(a_row(app))
    assert course.live.attempt.task_done
    go_on()
    hand.drag(app.place("fit", (15, 0)) + QPoint(0, 18), app.place("fit", (15, 6)))
    assert course.live.attempt.task_done
    go_on()
    slider = next(each for each in window.top_bar.controls.findChildren(QSlider) if each.isVisible())
    start = slider.mapTo(window, handle_of(slider).center())
    hand.drag(start, start + QPoint(slider.width() // 3, 0))
    assert course.live.attempt.task_done
    go_on()
    choices = [each for each in window.findChildren(ChoiceButton) if each.isVisible()]
    hand.tap(choices[1])
    assert not course.live.awaits_answer
    go_on()
    hand.tap(a_row(app))
    hand.tap(window.hand_tools.buttons["delete"])
    assert course.live.attempt.task_done
    hand.tap(window.hand_tools.buttons["undo"])
    assert len(app.scene.data) == 60
    hand.tap(window.hand_tools.buttons["pen"])
    hand.drag(QPoint(300, 300), QPoint(400, 350))
    assert len(window.pen.strokes) == 1


def test_a_finger_reaches_farther_than_the_mouse_and_a_tap_stays_as_a_hover(touched):
    app, hand = touched()
    fit = app.panel("fit")
    x, y = fit.lens.pixel(fit.landmarks()["point"])
    beside = fit.lens.data((x, y - 20))
    app.hover("fit", beside)
    assert app.store.hover is None
    hand.tap(app.place("fit", beside))
    assert app.store.hover == np.argmax(fit.scatter().positions.x)
    assert "Row" in fit.pointer.hint


def test_on_the_map_one_tap_previews_and_a_second_starts_there(touched):
    app, hand = touched("contour", "fit")
    scene = app.scene
    place = app.place("contour", app.panel("contour").lens.data((80, 80)))
    hand.tap(place)
    assert app.store.ghost is not None
    assert app.scene is scene
    hand.tap(place)
    assert app.scene.descent.start != scene.descent.start


def test_a_double_tap_adds_a_point(touched):
    app, hand = touched()
    hints = QApplication.styleHints()
    usual = hints.mouseDoubleClickInterval()
    hints.setMouseDoubleClickInterval(60_000)
    for _tap in range(2):
        hand.tap(app.place("fit", (10, 22)))
    hints.setMouseDoubleClickInterval(usual)
    assert len(app.scene.data) == 61


def test_a_long_press_opens_the_menu_and_edits_nothing(touched, qtbot):
    app, hand = touched()
    scene, fit = app.scene, app.panel("fit")
    width = np.ptp(fit.lens.bounds[:2])
    place = a_row(app) - QPoint(0, 18)
    hand.touch("press", place)
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
    menu = QApplication.activePopupWidget()
    hand.touch("release", place)
    assert menu.isVisible()
    assert app.scene is scene
    entries = {action.text(): action for action in menu.actions()}
    assert "Delete points" in entries
    assert min(menu.actionGeometry(action).height() for action in entries.values()) >= 44
    entries["Zoom in here"].trigger()
    menu.close()
    assert np.ptp(fit.lens.bounds[:2]) == pytest.approx(width / 2)


def test_what_is_under_two_fingers_stays_under_them_and_no_point_is_moved(touched):
    app, hand = touched()
    scene = app.scene
    held = [app.panel("fit").landmarks()["point"], (15, 10)]
    first, second = (app.place("fit", spot) for spot in held)
    hand.touch("press", first, second)
    ends = [second + (first - second) * 1.5 + QPoint(-250, 100), second + QPoint(-250, 100)]
    hand.touch("move", *ends)
    hand.touch("release", *ends)
    for spot, end in zip(held, ends, strict=True):
        assert app.place("fit", spot).toTuple() == pytest.approx(end.toTuple(), abs=2)
    assert app.scene is scene


@pytest.mark.parametrize("workspace", ["regression", "pca", "matrices"])
def test_every_control_is_large_enough_for_a_finger(touched, workspace):
    app, _hand = touched()
    app.do(workspace)
    small = []
    for kind in (QAbstractButton, QComboBox, QAbstractSpinBox, QSlider):
        for control in app.window.findChildren(kind):
            size = handle_of(control).size() if kind is QSlider else control.size()
            if control.isVisible() and min(size.toTuple()) < 44:
                small.append((kind.__name__, control.accessibleName(), size.toTuple()))
    assert not small
    for panel in app.window.grid.shown:
        assert panel.header.rect().contains(panel.header.childrenRect())


def test_the_sidebar_scrolls_under_a_finger(touched, qtbot):
    app, hand = touched(size=(1280, 520))
    sidebar = app.window.sidebar
    qtbot.wait(QApplication.doubleClickInterval())  # or the first touch and this one make a double click
    start = sidebar.mapTo(app.window, QPoint(3, 300))
    hand.touch("press", start)
    for distance in range(20, 200, 20):
        qtbot.wait(20)  # Qt goes by the finger's speed
        hand.touch("move", start - QPoint(0, distance))
    hand.touch("release", start - QPoint(0, distance))
    qtbot.waitUntil(lambda: sidebar.verticalScrollBar().value() > 50)


def test_large_controls_stay_off_once_the_user_has_turned_them_off(touched):
    app, hand = touched()
    app.do("touch")
    hand.tap(a_row(app))
    assert not app.window.hand_tools.buttons["undo"].isVisible()


def test_a_trackpad_pinches_and_pans_while_a_wheel_still_zooms(show):
    app = show(sample_scene("city-profit"))
    fit = app.panel("fit")
    viewport = fit.view.viewport()
    at = QPointF(200, 120)

    def send(event):
        before = fit.lens
        QApplication.sendEvent(viewport, event)
        spot = before.data(fit.view.pixel_at(at))
        return fit.lens.scale[0] / before.scale[0], *np.subtract(fit.lens.pixel(spot), before.pixel(spot))

    def scroll(pixels, phase):
        return QWheelEvent(at, at, pixels, QPoint(0, 120), NO_BUTTON, NO_KEY, phase, False)

    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture, device, 2, at, at, at, 0.25, QPointF()
    )
    assert send(pinch) == pytest.approx((1.25, 0, 0), abs=1e-6)
    assert send(scroll(QPoint(12, 30), Qt.ScrollPhase.ScrollUpdate)) == pytest.approx((1, 12, 30))
    assert send(scroll(QPoint(), Qt.ScrollPhase.NoScrollPhase)) == pytest.approx((1 / 0.85, 0, 0), abs=1e-6)
