"""Writing a lesson beside the live window: set the view up, add it as a step, type its words."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QListWidget, QMenu, QPlainTextEdit, QToolButton

from ml_explorer.common.text import _, language
from ml_explorer.files.lessons import MOST_STEPS
from ml_explorer.files.staging import with_view
from ml_explorer.model.lessons.facts import figures, with_unknown_escaped
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.text import Text, words
from ml_explorer.model.lessons.wording import filled
from ml_explorer.ui.kit.dialogs import choose_file
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, menu_text, one_line, row
from ml_explorer.ui.shell.workbench import Workbench

_USUAL_FIGURES = (
    "x",
    "y",
    "m",
    "n",
    "best0",
    "best1",
    "best_cost",
    "start_cost",
    "held_out_cost",
    "r2",
    "alpha",
    "alpha_limit",
    "steps",
    "prediction",
)


def _rewritten(text: Text, typed: str) -> Text:
    """Other languages keep their words."""
    if typed == words(text):
        return text
    return typed if isinstance(text, str) else text | {language(): typed}


class LessonEditor(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window, self._draft, theme = window, window.draft, look()
        self.setWindowTitle(_("Write a lesson"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title, self.steps = QLineEdit(), QListWidget()
        self.heading, self.text, self.formula = QLineEdit(), QPlainTextEdit(), QLineEdit()
        for field, name in (
            (self.title, _("Title of the lesson")),
            (self.heading, _("Title of the step")),
            (self.text, _("Two or three sentences. {alpha}, {steps} and {r2} become live numbers.")),
            (self.formula, _("A formula in LaTeX, if one helps")),
        ):
            field.setPlaceholderText(name)
            field.setAccessibleName(name)
        self.steps.setAccessibleName(_("Steps"))
        self.text.setTabChangesFocus(True)
        self.title.textEdited.connect(
            lambda typed: self._change(title=_rewritten(self._draft.lesson.title, typed))
        )
        for changed in (self.heading.textEdited, self.text.textChanged, self.formula.textEdited):
            changed.connect(self._typed)
        self.steps.currentRowChanged.connect(self._show_step)
        self.add = button(_("Add the current view as a step"), self.add_step, "primary")
        self.up, self.down = (
            button("↑", lambda: self.move_step(-1), hint=_("Move up")),
            button("↓", lambda: self.move_step(1), hint=_("Move down")),
        )
        self.remove, self.rehearse = (
            button(_("Remove"), self.remove_step),
            button(_("Try it"), self._rehearse),
        )
        self.controls = QCheckBox(_("with the controls"))
        self.retake = button(_("Use the current view"), self.take_view)
        self.figures = button(_("Insert a live number") + " ▾")
        self.figures.setMenu(QMenu(self.figures))
        self.figures.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.figures.menu().aboutToShow.connect(self._offer_figures)
        self.save = button(_("Save…"), self._draft.save, "primary")
        files = row(
            button(_("New"), lambda: self._draft.replace(Lesson("", "", ()))),
            button(_("Open…"), self._choose),
            None,
            self.save,
        )
        note = label(_("The saved file holds each step's whole table."), 12, colour=theme.muted, wrap=True)
        order = row(self.up, self.down, self.remove, None, self.rehearse)
        self.setLayout(
            column(
                self.title,
                row(self.add, self.controls, None),
                self.steps,
                order,
                self.heading,
                self.text,
                self.formula,
                row(self.figures, None, self.retake),
                note,
                files,
                margin=10,
            )
        )
        self.resize(theme.px(440), theme.px(560))
        self._removed: list[tuple[int, Step]] = []
        self.restore = button(_("Put back"), self._restore)
        order.insertWidget(3, self.restore)
        self._draft.replaced.connect(self._start_over)
        window.appearance.changed.connect(self._reopen)
        self._start_over()
        self.show()

    def _reopen(self) -> None:
        """In the new language or theme."""
        if self.isVisible():
            fresh = LessonEditor(self._window)
            fresh.setGeometry(self.geometry())
            fresh._removed = self._removed
            fresh._list(self.steps.currentRow())
            self.close()

    def _change(self, **changes: object) -> None:
        self._draft.change(replace(self._draft.lesson, **changes))  # type: ignore[arg-type]

    def _start_over(self) -> None:
        self._removed.clear()
        self.title.setText(words(self._draft.lesson.title))
        self._list(0)

    def _entry(self, place: int) -> str:
        step = self._draft.lesson.steps[place]
        return one_line(f"{place + 1}. {words(step.title) or words(step.text)}")[:60]

    def _list(self, current: int) -> None:
        count = len(self._draft.lesson.steps)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([self._entry(place) for place in range(count)])
            self.steps.setCurrentRow(min(current, count - 1))
        self._show_step(self.steps.currentRow())

    def _show_step(self, place: int) -> None:
        step = self._draft.lesson.steps[place] if place >= 0 else Step()
        for widget in (
            self.heading,
            self.text,
            self.formula,
            self.up,
            self.down,
            self.remove,
            self.rehearse,
            self.save,
            self.retake,
            self.figures,
        ):
            widget.setEnabled(place >= 0)
        self.restore.setVisible(bool(self._removed))
        self.heading.setText(words(step.title))
        self.formula.setText(step.formula)
        with QSignalBlocker(self.text):
            self.text.setPlainText(words(step.text))

    def _typed(self) -> None:
        steps, place = list(self._draft.lesson.steps), self.steps.currentRow()
        if place >= 0:
            steps[place] = steps[place].but(
                title=_rewritten(steps[place].title, with_unknown_escaped(self.heading.text())),
                text=_rewritten(steps[place].text, with_unknown_escaped(self.text.toPlainText())),
                formula=" ".join(self.formula.text().split())[:600],
            )
            self._change(steps=tuple(steps))
            self.steps.item(place).setText(self._entry(place))

    def add_step(self) -> None:
        place, steps = self.steps.currentRow() + 1, self._draft.lesson.steps
        if len(steps) < MOST_STEPS:
            self._change(steps=(*steps[:place], Step(), *steps[place:]))
            self._list(place)
            self.take_view()
            self.heading.setFocus()

    def take_view(self) -> None:
        stage, controls = self._window.store.stage, self.controls.isChecked()
        if enlarged := self._window.grid.enlarged:
            stage = replace(stage, scene=stage.scene.but(view={"panels": (enlarged,)}))
        self._draft.change(with_view(self._draft.lesson, self.steps.currentRow(), stage, controls))

    def _offer_figures(self) -> None:
        menu, solution = self.figures.menu(), self._window.store.solution
        menu.clear()
        values = figures(solution, _USUAL_FIGURES) if solution else {}
        for name in _USUAL_FIGURES:
            if values.get(name) is not None:
                text = menu_text(f"{{{name}}} = " + filled(f"{{{name}}}", values))
                menu.addAction(text, partial(self.text.insertPlainText, f"{{{name}}}"))

    def move_step(self, by: int) -> None:
        steps, place = list(self._draft.lesson.steps), self.steps.currentRow()
        if 0 <= place + by < len(steps):
            steps.insert(place + by, steps.pop(place))
            self._change(steps=tuple(steps))
            self._list(place + by)

    def remove_step(self) -> None:
        steps, place = list(self._draft.lesson.steps), self.steps.currentRow()
        self._removed.append((place, steps.pop(place)))
        self._change(steps=tuple(steps))
        self._list(place)

    def _restore(self) -> None:
        (place, step), steps = self._removed.pop(), self._draft.lesson.steps
        self._change(steps=(*steps[:place], step, *steps[place:]))
        self._list(place)

    def _rehearse(self) -> None:
        self._window.course.start(self._draft.lesson, self.steps.currentRow())

    def _choose(self) -> None:
        choose_file(self, _("Open a lesson file…"), [_("Lessons") + " (*.mllesson *.toml)"], self.open_file)

    def open_file(self, path: Path) -> None:
        self._draft.open(path)
