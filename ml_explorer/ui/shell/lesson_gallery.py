"""The course at a glance, with how far the user has come."""

from collections.abc import Generator
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog

from ml_explorer.common.notation import notation
from ml_explorer.common.text import _, language
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import load_preferences
from ml_explorer.files.staging import stage_step
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.export.figures import Figure
from ml_explorer.ui.kit.cards import Card, CardGrid
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, row
from ml_explorer.ui.shell.workbench import Workbench

_thumbnails: dict[tuple[str, str, str, str], QImage] = {}


def _thumbnail(lesson: Lesson) -> QImage:
    """The plot area of the first panel of its cover step."""
    key = (lesson.name, look().paper, language(), notation())
    if key not in _thumbnails:
        stage = stage_step(lesson, lesson.cover - 1).arrival
        with Figure(stage, stage.scene.view.panels[0], (620, 380)) as figure:
            _thumbnails[key] = figure.image().copy(figure.grid.shown[0].subject_rect())
    return _thumbnails[key]


class LessonGallery(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self.setWindowTitle(_("Lessons"))
        self._window, grid, seen = window, CardGrid(250), load_preferences().steps_seen
        self.cards: dict[str, Card] = {}
        for number, lesson in enumerate(map(built_in, COURSE), 1):
            count, done = len(lesson.steps), min(max(seen.get(lesson.name, 0), 0), len(lesson.steps))
            progress = "✓ " + _("Finished") if done == count else "●" * done + "○" * (count - done)
            resume = partial(self._start, lesson, done - 1 if done < count else 0)
            self.cards[lesson.name] = grid.add_card(
                None, f"{number}. {words(lesson.title)}", f"{words(lesson.summary)}\n{progress}", resume
            )
        own = (
            button(text, partial(self._run, name))
            for name, text in (
                ("open-lesson", _("Open a lesson file…")),
                ("write-lesson", _("Write your own…")),
            )
        )
        self.setLayout(column(grid, row(*own, None, button(_("Close"), self.reject)), margin=10))
        self.resize(window.size() * 0.92)
        drawing = Slices(self, self._draw_thumbnails(), window.store.message_sent.emit)
        self.finished.connect(drawing.stop)
        show_dialog(self)
        if card := self.cards.get(window.course.lesson.name if window.course.lesson else ""):
            card.setFocus()
            grid.ensureWidgetVisible(card)

    def _draw_thumbnails(self) -> Generator[None, None, None]:
        for name, card in self.cards.items():
            card.set_picture(_thumbnail(built_in(name)))
            yield

    def _start(self, lesson: Lesson, place: int) -> None:
        self.accept()
        self._window.course.start(lesson, place)

    def _run(self, command: str) -> None:
        self.accept()
        self._window.commands[command].trigger()
