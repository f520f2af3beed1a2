"""The step as the class will see it, drawn by the projector's own widgets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QMargins, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from ml_explorer.common.text import InputError, _, language, set_language
from ml_explorer.files.lessons import check_spelling
from ml_explorer.files.staging import StagedStep
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.topics import remarks
from ml_explorer.ui.export.figures import looking_like
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import THEMES, look, palette, style_sheet
from ml_explorer.ui.kit.widgets import button, column, label, row
from ml_explorer.ui.lessons.band import LessonBand
from ml_explorer.ui.lessons.checks import check_step
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.panels import needs_of
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.shell.editor.fields import named
from ml_explorer.ui.shell.editor.session import Session
from ml_explorer.ui.shell.sidebar import Sidebar
from ml_explorer.ui.shell.status import StatusStrip
from ml_explorer.ui.shell.top_bar import TopBar
from ml_explorer.ui.shell.workbench import Workbench
from ml_explorer.ui.state.appearance import Appearance, projected_scale
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store

_SCREEN = (1280, 720)
_LAYOUT_PASSES = 3  # what the widgets show changes their layout, which changes what they show


class _Projector(Appearance):
    """Says that it is projected, and leaves the real window's appearance alone."""

    def _apply(self) -> None:
        self.projected = _SCREEN
        self.preferences = msgspec.structs.replace(self.preferences, animate=False)


class _Screen(QWidget):
    """A presented window that is never on any display."""

    def __init__(self, window: Workbench, scene: Scene) -> None:
        super().__init__()
        self.store = store = Store(scene, self._needs, self)
        playback = Playback(store)
        self.course = course = Course(store, playback, window.document, _Projector(self))
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setPalette(palette())
        self.setFont(look().font())
        self.setStyleSheet(style_sheet())
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.grid = PanelGrid(store)
        self.bar = TopBar(store, playback, course, window.commands, lambda _workspace: None)
        middle = row(Sidebar(store), self.grid, gap=10)
        middle.setStretchFactor(self.grid, 1)
        rows = column(LessonBand(course), middle, self.bar, StatusStrip(store), gap=3)
        rows.setContentsMargins(QMargins(*map(look().px, (6, 4, 6, 3))))
        rows.setStretchFactor(middle, 1)
        rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(rows)
        self.resize(*_SCREEN)
        self.show()

    def _needs(self, scene: Scene) -> list[Part]:
        return [*needs_of(scene), *self.course.needs, remarks]

    def settle(self) -> None:
        self.store.runner.wait()
        self.bar.show_mode(presenting=True, in_lesson=True)
        for _pass in range(_LAYOUT_PASSES):
            for widget in (*self.findChildren(QWidget), self):
                QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
            self.grid.show_solution()


@contextmanager
def _speaking(code: str) -> Iterator[None]:
    before = language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


def projected(window: Workbench, lesson: Lesson, place: int, presses: int, code: str) -> QImage:
    """The step after so many presses of the clicker, in the language `code`."""
    theme = replace(THEMES["projector"], scale=projected_scale(_SCREEN))
    with looking_like(theme), _speaking(code):
        screen = _Screen(window, window.store.history.scene)
        try:
            screen.course.chance.seed(0)  # the same numbers after each press
            screen.course.start(replace(lesson, name=""), place)
            screen.settle()
            for _press in range(presses):
                screen.course.forward()
                screen.settle()
            return screen.grab().toImage()
        finally:
            screen.store.runner.close()
            screen.close()
            screen.setParent(window)
            screen.deleteLater()


def _presses_within(step: Step) -> int:
    """One for each line, one for the answer and one for the solution."""
    return len(step.lines) + bool(step.question or step.problem) + bool(step.task and step.task.solution)


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        size = QSize(*_SCREEN).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRect(0, 0, size.width(), size.height())
        pixels = size * self.devicePixelRatioF()
        smooth = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.drawImage(box, smooth)
            painter.setPen(QColor(look().rule))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class Preview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._presses = 0
        self.picture = _Picture()
        self._caption = label(colour=look().muted, wrap=True)
        self._back = named(button(_("Back"), lambda: self._press(-1)), ("preview", "back"))
        self._next = named(button(_("Next"), lambda: self._press(1)), ("preview", "next"))
        top = row(self._caption, self._back, self._next)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.picture, margin=4))
        self._press(0)

    def _press(self, by: int) -> None:
        session = self._session
        lesson = session.draft.lesson
        place = session.place
        most = _presses_within(session.step)
        self._presses += by
        self._back.setEnabled(self._presses > 0)
        self._next.setEnabled(self._presses < most)

        def check() -> StagedStep:
            check_spelling(lesson.name, place + 1, lesson.steps[place])
            return check_step(lesson, place)

        def show(_staged: StagedStep) -> None:
            if shiboken6.isValid(self):  # the teacher may have turned to another form
                self.picture.image = projected(session.window, lesson, place, self._presses, session.language)
                self._caption.setText(_("As projected") + f"  ·  {self._presses + 1} / {most + 1}")
                self.picture.update()

        def refuse(_why: InputError) -> None:
            if shiboken6.isValid(self):
                self._caption.setText(_("The step can be shown once its faults are mended."))

        session.window.store.runner.submit("preview", check, show, refuse)
