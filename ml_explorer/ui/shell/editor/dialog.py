"""The editor's window: the outline, one form of the step in hand, and that step's faults."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QLineEdit, QMenu, QPlainTextEdit, QScrollArea, QWidget

from ml_explorer.common.text import LANGUAGES, _, later
from ml_explorer.files.capturing import SOLUTION
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.kit.dialogs import choose_file
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, discard, label, menu_button, row
from ml_explorer.ui.shell.editor.conditions import LiveValue
from ml_explorer.ui.shell.editor.faults import FaultFinder
from ml_explorer.ui.shell.editor.fields import TAKES_FIGURES, Chooser, Form, named
from ml_explorer.ui.shell.editor.forms import activity_form, picture_form, words_form
from ml_explorer.ui.shell.editor.outline import Outline
from ml_explorer.ui.shell.editor.pickers import fill_with_figures
from ml_explorer.ui.shell.editor.preview import Preview
from ml_explorer.ui.shell.editor.session import Session
from ml_explorer.ui.shell.screens import room_on
from ml_explorer.ui.shell.workbench import Workbench

_SIZE = (780, 640)
_STRIP_WIDTH = 380  # while the teacher works in the window
_MOST_FAULTS = 3  # shown at once
_TABS: dict[str, tuple[str, Callable[[Session], QWidget]]] = {
    "words": (later("Words"), words_form),
    "picture": (later("Picture"), picture_form),
    "activity": (later("Activity"), activity_form),
    "preview": (later("Preview"), Preview),
}


class LessonEditor(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self._draft = window.draft
        self.setWindowTitle(_("Write a lesson"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = Session(window, self)
        self._faults = FaultFinder(self._draft, window.store.runner, self)
        self.outline = Outline(self.session, self._faults)
        self._tab = "words"
        self._scrolled: object = None  # the step and tab that the scroll bar belongs to
        self._strip: QWidget | None = None
        self._body = QWidget()
        self._body.setLayout(column(row(self.outline, self._step_side(), gap=12), self._foot()))
        self._column = column(self._body, margin=10)
        self.setLayout(self._column)
        self._full_size = QSize(*map(look().px, _SIZE)).boundedTo(room_on(window.screen()))
        self.resize(self._full_size)
        self.move(window.mapToGlobal(QPoint(max(window.width() - self.width(), 0), 0)))
        self.session.reshaped.connect(self._show_form)
        self.session.recording_changed.connect(self._show_strip)
        self._draft.changed.connect(self._show_state)
        self._draft.replaced.connect(self._start_over)
        self._faults.found.connect(self._show_state)
        window.appearance.changed.connect(self._reopen)
        self.finished.connect(self._finish)
        self.session.reshaped.emit()
        self._faults.check()
        self.show()

    def _step_side(self) -> QLayout:
        self.tabs = {
            name: button(_(title), partial(self.show_tab, name), "tab")
            for name, (title, _make) in _TABS.items()
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self.languages = named(Chooser(), ("language",), _("The language that you are writing in"))
        self.languages.setToolTip(self.languages.accessibleName())
        self.languages.addItems(list(LANGUAGES.values()))
        self.languages.setCurrentText(LANGUAGES[self.session.language])
        self.languages.currentIndexChanged.connect(self._write_in)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.faults = label(size=12, colour=look().warning, wrap=True)
        self.figures = menu_button(_("Insert a live number"), self._offer_figures)
        self.rehearse = button(_("Try it"), self.session.rehearse, hint=_("Take this step as a student"))
        top = row(*self.tabs.values(), None, self.languages, gap=2)
        return column(top, self.area, self.faults, row(self.figures, None, self.rehearse))

    def _foot(self) -> QLayout:
        self.undo = button(_("Undo"), partial(self._travel, self._draft.undo))
        self.redo = button(_("Redo"), partial(self._travel, self._draft.redo))
        self.save = button(_("Save…"), self._draft.save, "primary")
        new = button(_("New"), lambda: self._draft.replace(Lesson("", "", ())))
        note = label(_("The saved file holds each step's whole table."), 12, colour=look().muted)
        return row(new, button(_("Open…"), self._choose), self.undo, self.redo, None, note, self.save)

    def _start_over(self) -> None:
        self.session.recording = None
        self._show_strip()
        self.session.go_to(self._draft.place)

    def _travel(self, move: Callable[[], None]) -> None:
        move()
        self.session.go_to(self._draft.place)

    def _write_in(self, index: int) -> None:
        self.session.language = list(LANGUAGES)[index]
        self.session.reshaped.emit()

    def _choose(self) -> None:
        choose_file(self, _("Open a lesson file…"), [_("Lessons") + " (*.mllesson *.toml)"], self._draft.open)

    def _finish(self) -> None:
        self._faults.stop()
        self.session.release_window()

    def _reopen(self) -> None:
        """In the new language or theme."""
        if self.isVisible():
            had_window = self.session.has_window
            self.close()
            fresh = LessonEditor(self._window)
            fresh.move(self.pos())
            fresh.show_tab(self._tab)
            if had_window:
                fresh.session.show_picture()

    # The form.

    def show_tab(self, name: str) -> None:
        self._tab = name
        self._show_form()

    def _first_form(self) -> QWidget:
        form = Form(self.session)
        advice = _("Set the window up as the class should see it, and add that view as the first step.")
        form.add("", label(advice, wrap=True))
        return form

    def _show_form(self) -> None:
        bar = self.area.verticalScrollBar()
        focus = self.focusWidget()
        is_same = self._scrolled == (self._draft.place, self._tab)
        position = bar.value() if is_same else 0
        self._scrolled = (self._draft.place, self._tab)
        focused = focus.objectName() if focus and self.area.isAncestorOf(focus) else ""
        if old := self.area.takeWidget():
            old.setParent(self)  # one of its buttons may be what called
            discard(old)
        form = _TABS[self._tab][1](self.session) if self._draft.lesson.steps else self._first_form()
        self.area.setWidget(form)
        bar.setValue(position)
        if focused and (successor := form.findChild(QWidget, focused)):
            successor.setFocus()
        self._show_state()

    def _show_state(self) -> None:
        has_steps = bool(self._draft.lesson.steps)
        for name, tab in self.tabs.items():
            tab.setChecked(name == self._tab)
        for widget in (*self.tabs.values(), self.rehearse, self.save):
            widget.setEnabled(has_steps)
        self.figures.setEnabled(bool(self._text_boxes()))
        self.undo.setEnabled(self._draft.can_undo)
        self.redo.setEnabled(self._draft.can_redo)
        found = self._faults.of(self.session.step) if has_steps else []
        if found is not None:  # until then the last ones stay, and nothing flickers
            self.faults.setText("\n".join(f"⚠ {each}" for each in found[:_MOST_FAULTS]))
            self.faults.setVisible(bool(found))

    def _text_boxes(self) -> list[QWidget]:
        return [each for each in self.area.findChildren(QWidget) if each.property(TAKES_FIGURES)]

    def _offer_figures(self, menu: QMenu) -> None:
        boxes = self._text_boxes()
        focus = self.focusWidget()
        box = focus if focus in boxes else next((b for b in boxes if isinstance(b, QPlainTextEdit)), boxes[0])

        def insert(name: str) -> None:
            if isinstance(box, QLineEdit):
                box.insert(f"{{{name}}}")
            elif isinstance(box, QPlainTextEdit):
                box.insertPlainText(f"{{{name}}}")

        fill_with_figures(menu, self.session.step.own_names, insert)

    # While the teacher works in the window, the editor is a strip that keeps out of the way.

    def _make_strip(self) -> QWidget:
        session = self.session
        parts: list[QWidget] = []
        if session.recording == SOLUTION:
            parts.append(label(_("Do the task in the window, as a student would."), wrap=True))
            goal = range(len(session.value(("task", "goal"))))
            parts += [LiveValue(session, ("task", "goal", place), with_condition=True) for place in goal]
        else:
            parts.append(label(_("Set the window up as it should then look."), wrap=True))
        keep = named(button(_("Keep this"), session.keep, "primary"), ("keep",))
        cancel = named(button(_("Cancel"), session.stop_recording), ("cancel",))
        strip = QWidget()
        strip.setLayout(column(*parts, row(None, cancel, keep)))
        return strip

    def _show_strip(self) -> None:
        is_recording = self.session.recording is not None
        if is_recording == (self._strip is not None):
            return
        if self._strip:
            discard(self._strip)
            self._strip = None
            size = self._full_size
        else:
            self._full_size = self.size()
            self._strip = self._make_strip()
            self._column.addWidget(self._strip)
            self._strip.show()
            size = QSize(look().px(_STRIP_WIDTH), 0)
        right = self.geometry().right()
        self._body.setVisible(not is_recording)
        self._column.activate()
        self.resize(size)
        self.move(self.x() + right - self.geometry().right(), self.y())


def open_editor(window: Workbench) -> LessonEditor:
    """The one that is open, or else a new one on the draft's step."""
    editor = next((each for each in window.findChildren(LessonEditor) if each.isVisible()), None)
    if editor is None:
        editor = LessonEditor(window)
        editor.session.show_picture()
    editor.raise_()
    return editor
