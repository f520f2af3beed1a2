"""Works a real window with mouse and key events, for tests, benchmarks and pictures."""

import msgspec
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from ml_explorer.ui.shell import exporting

LEFT, NO_BUTTON, NO_KEY = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class Paints(QObject):
    def __init__(self, widgets):
        super().__init__()
        self.count = 0
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, _watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


class Driver:
    def __init__(self, window, size=(1280, 720)):
        self.window, self.store = window, window.store
        window.appearance.preferences = msgspec.structs.replace(window.appearance.preferences, animate=False)
        window.resize(*size)
        window.show()
        window.activateWindow()
        self.settle()

    def figure(self, panel, size):
        """The figure that copying or exporting this panel would draw."""
        makers = []
        exporting._once_solved(self.window, panel, size, "figure", "", makers.append)
        self.settle()
        return makers[0]()

    def settle(self):
        """Until all work is done and painted."""
        for _ in range(3):
            self.store.runner.wait()
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.store.runner.running:
            self.settle()

    @property
    def scene(self):
        return self.store.scene

    @property
    def solution(self):
        return self.store.solution

    def panel(self, name):
        return self.window.grid.panels[name]

    def field(self, name):
        """A control of the step or the sidebar, opening "More" if need be."""
        of_step = self.window.top_bar.controls.fields.get(name)
        if of_step and of_step.isVisible():
            return of_step
        sidebar = self.window.sidebar
        if name not in sidebar.fields or not sidebar.fields[name].isVisible():
            self.open_sidebar()
        return sidebar.fields[name]

    def open_sidebar(self):
        """Presses every "More"."""
        for section in self.window.sidebar.sections.values():
            section.more.setChecked(True)
        self.settle()

    def change(self, **changes):
        self.store.edit("change", self.scene.but(**changes))
        self.settle()

    def do(self, command):
        self.window.commands[command].trigger()
        self.settle()

    def place(self, name, at):
        """Where in the window a point in the panel's data coordinates is."""
        view = self.panel(name).view
        return view.mapTo(self.window, view.mapFromScene(view.box.mapViewToScene(QPointF(*map(float, at)))))

    def send(self, kind, name, at, button=LEFT, buttons=LEFT, keys=NO_KEY):
        """One mouse event at a point in the panel's data coordinates, without waiting."""
        view = self.panel(name).view
        position = view.viewportTransform().map(view.box.mapViewToScene(QPointF(*map(float, at))))
        event = QMouseEvent(kind, position, view.viewport().mapToGlobal(position), button, buttons, keys)
        QApplication.sendEvent(view.viewport(), event)

    def hover(self, name, at):
        self.send(QEvent.Type.MouseMove, name, at, NO_BUTTON, NO_BUTTON)
        self.settle()

    def press(self, name, at, keys=NO_KEY):
        self.send(QEvent.Type.MouseButtonPress, name, at, keys=keys)
        self.settle()

    def move(self, name, at):
        self.send(QEvent.Type.MouseMove, name, at, NO_BUTTON)
        self.settle()

    def release(self, name, at):
        self.send(QEvent.Type.MouseButtonRelease, name, at, buttons=NO_BUTTON)
        self.settle()

    def click(self, name, at, keys=NO_KEY):
        self.press(name, at, keys)
        self.release(name, at)

    def drag(self, name, start, end, keys=NO_KEY):
        self.press(name, start, keys)
        self.move(name, [(a + b) / 2 for a, b in zip(start, end, strict=True)])
        self.move(name, end)
        self.release(name, end)

    def key(self, key, keys=NO_KEY):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, keys)
        self.settle()

    def _dialog(self, kind):
        return next(dialog for dialog in self.window.findChildren(kind) if dialog.isVisible())

    def answer(self, text):
        next(button for button in self._dialog(QMessageBox).buttons() if button.text() == text).click()
        self.settle()

    def choose_file(self, path):
        dialog = self._dialog(QFileDialog)
        dialog.reject()
        dialog.fileSelected.emit(str(path))
        self.settle()

    def present(self, size):
        """As on a projector of this size."""
        self.window.appearance.project(size)
        self.settle()
        self.window.resize(*size)
        self.settle()

    def shoot(self, path):
        self.settle()
        assert self.window.grab().save(str(path))
