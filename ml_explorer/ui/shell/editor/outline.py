"""The lesson as a whole: its title, summary and length, and the list of its steps."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QSpinBox, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.editing import with_words, words_in
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, one_line, row, shortened
from ml_explorer.ui.shell.editor.faults import FaultFinder
from ml_explorer.ui.shell.editor.fields import named
from ml_explorer.ui.shell.editor.session import Session

_WIDTH = 216
_MOST_MINUTES = 600
_LONGEST_ENTRY = 60  # characters


class Outline(QWidget):
    def __init__(self, session: Session, faults: FaultFinder) -> None:
        super().__init__()
        self._session = session
        self._draft = session.draft
        self._faults = faults
        self._hints = {"title": _("Title of the lesson"), "summary": _("What it is about")}
        self._boxes = {key: self._text_box(key) for key in self._hints}
        self._minutes = named(QSpinBox(maximum=_MOST_MINUTES), ("lesson", "minutes"), _("Minutes in class"))
        self._minutes.valueChanged.connect(self._set_minutes)
        self.steps = named(QListWidget(), ("steps",), _("Steps"))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentRowChanged.connect(session.go_to)
        self.add = button(_("Add this view as a step"), session.add_step, "primary")
        self.up = button("↑", lambda: self._move(-1), hint=_("Move up"))
        self.down = button("↓", lambda: self._move(1), hint=_("Move down"))
        self.remove = button(_("Remove"), self._remove)
        self.restore = button(_("Put back"), self._restore)
        length = row(label(_("Minutes in class"), 12, colour=look().muted), None, self._minutes)
        order = row(self.up, self.down, None, self.remove, gap=4)
        self.setLayout(column(*self._boxes.values(), length, self.steps, self.add, order, self.restore))
        self.setFixedWidth(max(look().px(_WIDTH), self.add.sizeHint().width()))
        for each in (self.add, self.restore):
            each.setFixedWidth(self.width())
        session.reshaped.connect(self._show_lesson)
        self._draft.changed.connect(self._show_steps)
        faults.found.connect(self._show_steps)

    def _text_box(self, key: str) -> QLineEdit:
        def typed(source: str) -> None:
            lesson = self._draft.lesson
            code = self._session.language
            text = with_words(getattr(lesson, key), code, source)
            changed = replace(lesson, title=text) if key == "title" else replace(lesson, summary=text)
            self._draft.edit(changed, run=(key, code))

        box = named(QLineEdit(), ("lesson", key), self._hints[key])
        box.textEdited.connect(typed)
        return box

    def _set_minutes(self, minutes: int) -> None:
        self._draft.edit(replace(self._draft.lesson, minutes=minutes), run="minutes")

    def _show_lesson(self) -> None:
        lesson = self._draft.lesson
        for key, box in self._boxes.items():
            text = getattr(lesson, key)
            box.setText(words_in(text, self._session.language))
            box.setPlaceholderText(one_line(words(text)) or self._hints[key])
            box.setCursorPosition(0)
        with QSignalBlocker(self._minutes):
            self._minutes.setValue(lesson.minutes)
        self._show_steps()

    def _show_steps(self) -> None:
        steps = self._draft.lesson.steps
        place = self._draft.place
        with QSignalBlocker(self.steps):
            if self.steps.count() != len(steps):
                self.steps.clear()
                self.steps.addItems([""] * len(steps))
            for number, step in enumerate(steps):
                title = shortened(wording.plain(step.title or step.text), _LONGEST_ENTRY)
                mark = "⚠ " if self._faults.of(step) else ""
                self.steps.item(number).setText(f"{number + 1}. {mark}{title}")
            self.steps.setCurrentRow(place)
        self.up.setEnabled(place > 0)
        self.down.setEnabled(place + 1 < len(steps))
        self.remove.setEnabled(bool(steps))
        self.restore.setVisible(bool(self._draft.removed))

    def _move(self, by: int) -> None:
        steps = list(self._draft.lesson.steps)
        place = self._draft.place
        steps.insert(place + by, steps.pop(place))
        self._session.set_steps(steps, place + by)

    def _remove(self) -> None:
        steps = list(self._draft.lesson.steps)
        place = self._draft.place
        self._draft.removed.append((place, steps.pop(place)))
        self._session.set_steps(steps, place)

    def _restore(self) -> None:
        steps = list(self._draft.lesson.steps)
        place, step = self._draft.removed.pop()
        steps.insert(place, step)
        self._session.set_steps(steps, place)
