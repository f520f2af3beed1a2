"""The course at a glance: its chapters, their lengths, and what the student has solved."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QStackedWidget

from ml_explorer.common.notation import notation
from ml_explorer.common.text import _, language
from ml_explorer.files.course import CHAPTERS, COURSE, SHORT_PATH
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import load_preferences
from ml_explorer.files.progress import write_report
from ml_explorer.files.staging import stage_step
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.lessons.progress import MARKS, Progress, items_of, solved_count
from ml_explorer.ui.export.figures import Figure
from ml_explorer.ui.kit.cards import Card, CardGrid
from ml_explorer.ui.kit.dialogs import ask, choose_destination, show_dialog
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, menu_button, menu_text, row
from ml_explorer.ui.shell.workbench import Workbench

_CARD_WIDTH = 215
_THUMBNAIL_SIZE = (620, 380)
_thumbnails: dict[tuple[str, str, str, str], QImage] = {}


def _thumbnail(lesson: Lesson) -> QImage:
    """The plot area of the first panel of its cover step."""
    key = (lesson.name, look().paper, language(), notation())
    if key not in _thumbnails:
        stage = stage_step(lesson, lesson.cover - 1).arrival
        with Figure(stage, stage.scene.view.panels[0], _THUMBNAIL_SIZE) as figure:
            _thumbnails[key] = figure.image().copy(figure.grid.shown[0].subject_rect())
    return _thumbnails[key]


def _with_length(text: str, names: Sequence[str]) -> str:
    """The length is given only if every one of these lessons has one."""
    minutes = [built_in(name).minutes for name in names]
    if not all(minutes):
        return text
    return f"{text}  ·  " + _("{minutes} min").format(minutes=sum(minutes))


def _standing(lesson: Lesson, progress: Progress) -> str:
    """A mark for each thing to solve."""
    items = items_of(lesson)
    marks = "".join(MARKS[item.record(progress).result] for item in items)
    is_finished = bool(items) and solved_count(lesson, progress) == len(items)
    return marks + " " + _("Finished") if is_finished else marks


def save_progress(window: Workbench) -> None:
    """Of the lessons that were begun, or of the whole course if none was."""
    journal = window.course.journal
    lessons = journal.lessons_begun() or [built_in(name) for name in COURSE]
    progress = journal.progress()

    def write(path: Path) -> None:
        window.store.write(path, lambda: write_report(lessons, progress, path))

    suggestion = window.document.suggestion(".csv").with_name("progress.csv")
    choose_destination(window, _("Save my progress"), suggestion, "CSV", write)


class LessonGallery(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self.setWindowTitle(_("Lessons"))
        self._window = window
        self._course = course = window.course
        self._progress = course.journal.progress()
        self._every_card: list[tuple[Card, Lesson]] = []
        whole = CardGrid(_CARD_WIDTH, share_rows=True)
        short = CardGrid(_CARD_WIDTH)
        self.cards: dict[str, Card] = {}
        for chapter in (each for each in CHAPTERS if each.lessons):
            whole.add_heading(_with_length(wording.literal(chapter.title), chapter.lessons))
            self.cards |= {name: self._add_card(whole, name) for name in chapter.lessons}
        short.add_heading(_with_length(_("The short path, for a single lecture"), SHORT_PATH))
        self.short_cards = {name: self._add_card(short, name) for name in SHORT_PATH}
        self._grids = QStackedWidget()
        self._grids.addWidget(whole)
        self._grids.addWidget(short)
        self.short_path = button("★ " + _with_length(_("Only the short path"), SHORT_PATH))
        self.short_path.setCheckable(True)
        self.short_path.toggled.connect(self._grids.setCurrentIndex)
        self.short_path.setChecked(course.on_short_path)
        self._lay_out()
        self.resize(window.size() * 0.92)
        drawing = Slices(self, self._draw_thumbnails(), window.store.message_sent.emit)
        self.finished.connect(drawing.stop)
        show_dialog(self)
        if not course.on_short_path and (card := self.cards.get(course.lesson.name if course.lesson else "")):
            card.setFocus()
            whole.ensureWidgetVisible(card)

    def _lay_out(self) -> None:
        misses = len(self._course.journal.misses())
        self.misses = button(
            _("Back to what I missed ({count})").format(count=misses), partial(self._run, "next-miss")
        )
        key = label(_("● alone   ◐ with help   ✗ missed   ○ not tried"), 12, colour=look().muted)
        mine = menu_button(_("My progress"), self._fill_progress_menu)
        top = row(self.short_path, None, key, self.misses, mine, gap=10)
        self.copies = menu_button(_("Edit a copy"), self._fill_copies_menu)
        foot = row(
            button(_("Glossary"), partial(self._run, "glossary")),
            button(_("Open a lesson file…"), partial(self._run, "open-lesson")),
            button(_("Write your own…"), partial(self._run, "write-lesson")),
            self.copies,
            None,
            button(_("Close"), self.reject),
        )
        self.setLayout(column(top, self._grids, foot, margin=10))
        self.misses.setVisible(misses > 0)
        key.setVisible(bool(self._progress))

    def _add_card(self, grid: CardGrid, name: str) -> Card:
        lesson = built_in(name)
        star = " ★" if name in SHORT_PATH else ""
        title = f"{COURSE.index(name) + 1}. {wording.literal(lesson.title)}{star}"
        about = (
            wording.literal(lesson.summary) + "\n" + _with_length(_standing(lesson, self._progress), [name])
        )
        card = grid.add_card(None, title, about, partial(self._resume, lesson))
        self._every_card.append((card, lesson))
        return card

    def _draw_thumbnails(self) -> Generator[None, None, None]:
        for card, lesson in self._every_card:
            card.set_picture(_thumbnail(lesson))
            yield

    def _fill_progress_menu(self, menu: QMenu) -> None:
        menu.addAction(_("Save my progress as CSV…"), partial(self._run, "save-progress"))
        menu.addAction(_("Clear my progress…"), self.offer_to_clear)

    def _fill_copies_menu(self, menu: QMenu) -> None:
        for number, name in enumerate(COURSE, 1):
            lesson = built_in(name)
            title = menu_text(f"{number}. {wording.literal(lesson.title)}")
            menu.addAction(title, partial(self._edit_copy, lesson))

    def _edit_copy(self, lesson: Lesson) -> None:
        window = self._window
        self.accept()
        window.draft.take_copy(lesson, 0, lambda: window.commands["write-lesson"].trigger())

    def offer_to_clear(self) -> None:
        self.accept()
        ask(
            self._window,
            _("Forget everything that was solved on this computer?"),
            (_("Cancel"), QMessageBox.ButtonRole.RejectRole, lambda: None),
            (_("Forget"), QMessageBox.ButtonRole.DestructiveRole, self._course.journal.clear),
        )

    def _resume(self, lesson: Lesson) -> None:
        """At the step where it was left, unless that was the last."""
        left_at = load_preferences().steps_seen.get(lesson.name, 0)
        self._course.on_short_path = self.short_path.isChecked()
        self.accept()
        self._course.start(lesson, left_at - 1 if left_at < len(lesson.steps) else 0)

    def _run(self, command: str) -> None:
        self.accept()
        self._window.commands[command].trigger()
