"""Back, Next and the list of steps, in the top bar."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, menu_text, row
from ml_explorer.ui.lessons.course import Course, following_lesson


class Navigator(QWidget):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course = course
        self.back = icon_button("back", _("Previous step of the lesson"), course.back)
        self.next = button(_("Next"), course.forward, "primary")
        self.reset = button(
            _("Reset"), lambda: course.go_to(course.place), hint=_("Put this step back as it began")
        )
        self.steps = button("", hint=_("Jump to a step"))
        self.menu = QMenu(self.steps)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.steps.setMenu(self.menu)
        self.steps.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.own_table = button(_("My table"), hint=_("Run this lesson on the table you have open"))
        self.own_table.setCheckable(True)
        self.own_table.clicked.connect(course.use_own_table)
        leave = icon_button("close", _("Leave the lesson and return to your own work"), course.leave)
        self.setLayout(row(self.back, self.steps, self.next, self.reset, self.own_table, leave, gap=4))
        course.turned.connect(self.refresh)
        course.progressed.connect(self.refresh)

    def refresh(self) -> None:
        course, lesson = self._course, self._course.lesson
        if lesson is None:
            return
        self.steps.setText(f"{course.place + 1} / {len(lesson.steps)} ▾")
        self.back.setEnabled(course.place > 0)
        unrevealed = lesson.steps[course.place].question is not None and course.answer is None
        last = course.place + 1 == len(lesson.steps) and not unrevealed and not course.will_show_solution
        self.next.setText(
            _("Reveal")
            if unrevealed
            else _("Next lesson")
            if last and following_lesson(lesson)
            else _("Next")
        )
        self.next.setEnabled(not last or following_lesson(lesson) is not None)
        self.own_table.setVisible(lesson.own_table and course.has_own_table)
        self.own_table.setChecked(course.own_table)

    def _fill_menu(self) -> None:
        course = self._course
        self.menu.clear()
        self.menu.setFont(look().font())
        if course.lesson:
            self.menu.addAction(menu_text(words(course.lesson.title)[:80])).setEnabled(False)
            for place, step in enumerate(course.lesson.steps):
                title = wording.filled(words(step.title) or words(step.text), {})[:70]
                action = self.menu.addAction(menu_text(f"{place + 1}. {title}"), partial(course.go_to, place))
                action.setCheckable(True)
                action.setChecked(place == course.place)
