"""The random walk's mouse, wheel, fingers and pen."""

from functools import cache

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ml_explorer.ui.panels.plot_panel import PlotPanel
from tests.driver import LEFT, NO_BUTTON, NO_KEY

RIGHT = Qt.MouseButton.RightButton
SHIFT = Qt.KeyboardModifier.ShiftModifier
MOVE, PRESS, RELEASE = QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease


@cache
def touch_screen():
    return QTest.createTouchDevice()


class Hands:
    def __init__(self, random, app):
        self.random = random
        self.app = app

    def interrupt(self):
        """Whatever else may happen in the middle of a gesture."""

    def settle(self):
        while True:
            self.app.store.runner.wait()
            QApplication.processEvents()
            if not self.app.store.runner.running:
                return

    def plot(self):
        plots = [each for each in self.app.window.grid.shown if isinstance(each, PlotPanel) and each.ready]
        return self.random.choice(plots) if plots else None

    def point_in(self, widget):
        return QPoint(self.random.randint(0, widget.width()), self.random.randint(0, widget.height()))

    def _somewhere(self, panel):
        lens = panel.lens
        across, down = self.random.uniform(-0.1, 1.1), self.random.uniform(-0.1, 1.1)
        return lens.data((across * lens.width, down * lens.height))

    def _something(self, panel):
        """Most often a thing that can be held."""
        return self.random.choice([*panel.landmarks().values(), self._somewhere(panel)])

    def hover(self):
        if panel := self.plot():
            self.app.send(MOVE, panel.name, self._something(panel), NO_BUTTON, NO_BUTTON)

    def drag(self):
        """Or a click, or a double click."""
        if not (panel := self.plot()):
            return
        app, name, at = self.app, panel.name, self._something(panel)
        app.send(MOVE, name, at, NO_BUTTON, NO_BUTTON)
        kind = QEvent.Type.MouseButtonDblClick if self.random.random() < 0.1 else PRESS
        app.send(kind, name, at, keys=SHIFT if self.random.random() < 0.1 else NO_KEY)
        for _ in range(self.random.randrange(4)):
            at = self._somewhere(panel)
            app.send(MOVE, name, at, NO_BUTTON)
            if self.random.random() < 0.4:
                self.settle()
            self.interrupt()
            if app is not self.app or app.window.grid.panels.get(name) is not panel:
                self.app.store.revert()
                return
        app.send(RELEASE, name, at, buttons=NO_BUTTON)

    def right_click(self):
        if panel := self.plot():
            at = self._something(panel)
            self.app.send(PRESS, panel.name, at, RIGHT, RIGHT)
            self.app.send(RELEASE, panel.name, at, RIGHT, NO_BUTTON)

    def wheel(self):
        """Or a scroll or a pinch on a trackpad."""
        if not (panel := self.plot()):
            return
        viewport = panel.view.viewport()
        at = QPointF(self.point_in(viewport))
        by = QPoint(self.random.randint(-240, 240), self.random.randint(-240, 240))
        if self.random.random() < 0.3:
            zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
            event = QNativeGestureEvent(zoom, device, 2, at, at, at, self.random.uniform(-1.1, 2), QPointF())
        else:
            phase = self.random.choice([Qt.ScrollPhase.NoScrollPhase, Qt.ScrollPhase.ScrollUpdate])
            event = QWheelEvent(at, at, by, by, NO_BUTTON, NO_KEY, phase, False)
        QApplication.sendEvent(viewport, event)

    def fingers(self):
        """One to three on a plot: a tap, a drag or a pinch."""
        if not (panel := self.plot()):
            return
        window = self.app.window
        handle = window.windowHandle()
        count = self.random.choice([1, 1, 1, 2, 2, 3])

        def anywhere():
            return [panel.mapTo(window, self.point_in(panel)) for _ in range(count)]

        path = [anywhere() for _ in range(self.random.randint(1, 3))]
        path[0][0] = self.app.place(panel.name, self._something(panel))
        if not window.rect().contains(path[0][0]):
            return
        touches = [("press", path[0]), *(("move", places) for places in path[1:]), ("release", path[-1])]
        for how, places in touches:
            sequence = QTest.touchEvent(handle, touch_screen(), False)
            for finger, place in enumerate(places):
                getattr(sequence, how)(finger, place, handle)
            sequence.commit()

    def pen(self):
        """A stroke anywhere on the stage, which stays through whatever follows."""
        window = self.app.window
        handle = window.windowHandle()
        window.commands[self.random.choice(["pen", "highlighter"])].trigger()
        QApplication.processEvents()
        points = [
            window.grid.mapTo(window, self.point_in(window.grid)) for _ in range(self.random.randint(1, 4))
        ]
        inside = QRect(QPoint(), handle.size())  # a presented window is cut to its screen
        points = [point for point in points if inside.contains(point)] or [inside.center()]
        QTest.mousePress(handle, LEFT, NO_KEY, points[0])
        for point in points[1:]:
            QTest.mouseMove(handle, point)
        QTest.mouseRelease(handle, LEFT, NO_KEY, points[-1])
        if self.random.random() < 0.3:
            window.commands["undo"].trigger()
        window.pen.put_down()
