"""Back, Next and the list of steps: at the foot of the window."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons import wording
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, menu_button, menu_text, row, shortened
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.glossary_view import GlossaryDialog
from ml_explorer.ui.lessons.parts import target_side

_LONGEST_ENTRY = 70  # characters


def next_text(course: Course) -> str:
    """What going forward will do. Empty at the very end."""
    live = course.live
    lesson = course.lesson
    if live is None or lesson is None:
        return ""
    if live.has_lines_left:
        return _("Next line")
    if live.awaits_answer:
        return _("Show answer")
    if course.will_show_solution:
        return _("Show solution")
    if course.place + 1 < len(lesson.steps):
        return _("Next")
    return _("Next lesson") if course.neighbour(lesson, 1) else ""


def _fill_with_steps(course: Course, with_commands: bool, menu: QMenu) -> None:
    if course.lesson is None:
        return
    menu.addAction(menu_text(shortened(wording.literal(course.lesson.title), _LONGEST_ENTRY))).setEnabled(
        False
    )
    for place, step in enumerate(course.lesson.steps):
        title = shortened(wording.plain(step.title or step.text), _LONGEST_ENTRY)
        action = menu.addAction(menu_text(f"{place + 1}. {title}"), partial(course.go_to, place))
        action.setCheckable(True)
        action.setChecked(place == course.place)
    if with_commands:
        menu.addSeparator()
        menu.addAction(_("Put this step back as it began"), partial(course.go_to, course.place))
        if course.lesson.own_table and course.has_own_table:
            own = menu.addAction(_("My table"), partial(course.use_own_table, not course.own_table))
            own.setCheckable(True)
            own.setChecked(course.own_table)
        menu.addAction(_("Leave the lesson"), course.leave)


class Navigator(QWidget):
    """On the projector it is only a quiet counter between two arrows, large enough for a finger."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course = course
        self._is_counter = course.is_projected
        self.back = icon_button("back", _("Previous step of the lesson"), course.back)
        self.steps = menu_button("", partial(_fill_with_steps, course, self._is_counter), kind="")
        self.steps.setAccessibleName(_("Jump to a step"))
        self.setLayout(self._counter() if self._is_counter else self._buttons())
        course.turned.connect(self.refresh)
        course.progressed.connect(self.refresh)

    def _counter(self) -> QBoxLayout:
        self.next = icon_button("forward", _("Next"), self._course.forward)
        self.steps.setProperty("quiet", True)
        self.steps.setMinimumSize(target_side(), target_side())
        for arrow in (self.back, self.next):
            arrow.setFixedSize(target_side(), target_side())
        return row(self.back, self.steps, self.next, gap=0)

    def _buttons(self) -> QBoxLayout:
        course = self._course
        self.next = button(_("Next"), course.forward, "primary")
        self.next.setMinimumWidth(look().px(116))  # so that it stays under the pointer as its words change
        self.reset = button(
            _("Reset"), lambda: course.go_to(course.place), hint=_("Put this step back as it began")
        )
        self.glossary = button(_("Glossary"), lambda: GlossaryDialog(self.window(), course))
        self.own_table = button(_("My table"), hint=_("Run this lesson on the table you have open"))
        self.own_table.setCheckable(True)
        self.own_table.clicked.connect(course.use_own_table)
        leave = icon_button("close", _("Leave the lesson and return to your own work"), course.leave)
        return row(self.own_table, self.glossary, self.reset, self.back, self.steps, self.next, leave, gap=4)

    def refresh(self) -> None:
        course = self._course
        if course.lesson is None or course.live is None:
            return
        text = next_text(course)
        self.steps.setText(f"{course.place + 1} / {len(course.lesson.steps)}")
        self.next.setAccessibleName(text or _("Next"))
        self.next.setEnabled(bool(text))
        if self._is_counter:
            return
        self.back.setEnabled(course.place > 0 or course.live.attempt.lines > 0)
        self.next.setText(self.next.accessibleName())
        self._make_next_stand_out(not course.live.awaits_answer)  # giving up should not look like the way on
        self.own_table.setVisible(course.lesson.own_table and course.has_own_table)
        self.own_table.setChecked(course.own_table)

    def _make_next_stand_out(self, on: bool) -> None:
        if self.next.property("primary") != on:
            self.next.setProperty("primary", on)
            self.next.style().polish(self.next)
