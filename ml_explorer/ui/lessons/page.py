"""What the views of a step have in common: each is built once for a step, then follows it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Step
from ml_explorer.model.lessons.text import Text
from ml_explorer.ui.kit.lesson_text import runs_of, say
from ml_explorer.ui.kit.prose import Prose, Run, Style
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.glossary_view import TermCard
from ml_explorer.ui.lessons.live_step import LiveStep


class Page(QWidget):
    """Some of one step's words. Whatever may change is added with `follow` or `prose`."""

    def __init__(self, course: Course, values: Values) -> None:
        super().__init__()
        assert course.live
        assert course.lesson
        self.course = course
        self.live = course.live
        self.step = course.live.step
        self.values = values
        # The authors of version 1 had no way to say that a word is not the glossary's.
        self.terms_of: Step | None = self.step if course.lesson.version > 1 else None
        self._followers: list[Callable[[], object]] = []
        self._shown: object = None

    def follow(self, show: Callable[[], object]) -> None:
        """Calls it now, and whenever the attempt or the figures change."""
        self._followers.append(show)
        show()

    def refresh(self, values: Values) -> None:
        state = (values, self.live.attempt.state)
        if state != self._shown:
            self._shown = state
            self.values = values
            for show in self._followers:
                show()

    def runs(self, text: Text, colour: str = "") -> list[Run]:
        return runs_of(text, self.values, self.terms_of, colour)

    def prose(self, style: Style, runs: Callable[[], list[Run]], centred: bool = False) -> Prose:
        made = Prose(style, centred)
        made.link_clicked.connect(partial(TermCard, made))
        self.follow(lambda: say(made, runs()))
        return made

    def text(self, style: Style, text: Text) -> Prose:
        return self.prose(style, lambda: self.runs(text))

    def heading(self, size: float, text: Text) -> Prose:
        return self.prose(Style(size, heading=True), lambda: runs_of(text, self.values))


class PageKeeper:
    """Tells a view when to build a page, and otherwise refreshes the one that it has."""

    def __init__(self, course: Course, build: Callable[[Values], Page]) -> None:
        self._course = course
        self._build = build
        self._live: LiveStep | None = None
        self.page: Page | None = None

    def refresh(self, rebuild: bool = False) -> None:
        """The old page stays until the new step's figures have come."""
        live = self._course.live
        values = live.values() if live else None
        if values is None:
            self._live = None if rebuild else self._live
        elif live is self._live and self.page and not rebuild:
            self.page.refresh(values)
        else:
            self._live = live
            self.page = self._build(values)
