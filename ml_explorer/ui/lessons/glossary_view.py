"""The glossary: one term on a card beside its word, or all of them in a list."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QLineEdit, QScrollArea, QWidget

from ml_explorer.common.text import _, language
from ml_explorer.files.course import COURSE, glossary
from ml_explorer.files.lessons import built_in
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.glossary import Term
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.lesson_text import runs_of, say
from ml_explorer.ui.kit.prose import Prose, Run, Style
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, discard, label, row
from ml_explorer.ui.lessons.course import Course

_CARD_WIDTH = 330
_TEXT_SIZE = 16
_DISMISSING = (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress, QEvent.Type.Shortcut, QEvent.Type.Wheel)


def _other_names(term: Term) -> list[str]:
    """A reader of Chinese also meets the English name."""
    code = language()
    return [*term.also.get(code, ()), *([term.name["en"]] if code != "en" else [])]


def _entry(term: Term) -> Prose:
    runs = [Run(wording.literal(term.name), bold=True)]
    if others := _other_names(term):
        also = _("also: {names}").format(names=_(", ").join(others))
        runs.append(Run(f"   {also}", colour=look().muted))
    made = Prose(Style(_TEXT_SIZE, leading=0.1))
    say(made, [*runs, Run("\n"), *runs_of(term.meaning, {})])
    return made


class TermCard(QFrame):
    """Not a popup, which would take the keyboard from the clicker. Any press or key puts it away."""

    def __init__(self, word: Prose, key: str, box: QRectF) -> None:
        window = word.window()
        theme = look()
        super().__init__(window)
        self.entry = _entry(glossary().terms[key])
        self.setLayout(column(self.entry, margin=10))
        self.setStyleSheet(
            f"TermCard {{ background: {theme.paper}; border: 1px solid {theme.accent};"
            f" border-radius: {theme.px(7)}px; }}"
        )
        self.ensurePolished()
        width = min(theme.px(_CARD_WIDTH), window.width())
        self.resize(width, self.heightForWidth(width))
        below = word.mapTo(window, box.bottomLeft().toPoint()) + QPoint(0, theme.px(4))
        top = below.y()
        if top + self.height() > window.height():
            top -= self.height() + round(box.height()) + theme.px(8)
        self.move(min(below.x(), window.width() - width), top)
        self.show()
        word.destroyed.connect(self.deleteLater)
        if application := QApplication.instance():
            application.installEventFilter(self)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _DISMISSING and self.isVisible():
            discard(self)
        return False


class GlossaryDialog(QDialog):
    """In the order of the course. A term is found by any of its names, in any language."""

    def __init__(self, parent: QWidget, course: Course) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Glossary"))
        self._course = course
        self.search = QLineEdit()
        self.search.setPlaceholderText(_("Find a term"))
        self.search.setAccessibleName(_("Find a term"))
        self.search.textChanged.connect(self._filter)
        self.entries = {key: _entry(term) for key, term in glossary().terms.items()}
        self._headings = {name: self._heading(name) for name in glossary().by_lesson}
        self._nothing = label(_("No term has that name."), colour=look().muted)
        listing = column(self._nothing, gap=10, margin=10)
        for name, terms in glossary().by_lesson.items():
            listing.addWidget(self._headings[name])
            for key in terms:
                listing.addWidget(self.entries[key])
        listing.addStretch(1)
        sheet = QWidget()
        sheet.setLayout(listing)
        scroll = QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setWidget(sheet)
        self.setLayout(column(self.search, scroll, row(None, button(_("Close"), self.reject)), margin=10))
        self.resize(min(look().px(560), parent.width()), round(parent.height() * 0.88))
        self._filter("")
        show_dialog(self)

    def _heading(self, name: str) -> QWidget:
        """It leads to the lesson that defines the terms under it."""
        heading = QWidget()
        if name in COURSE:
            title = f"{COURSE.index(name) + 1}. {wording.literal(built_in(name).title)} ›"
            link = button(title, partial(self._start, name), "quiet")
            link.setFont(look().font(13, bold=True))
            link.setStyleSheet(f"QToolButton {{ color: {look().accent}; padding-left: 0; }}")
            heading.setLayout(row(link, None))
        return heading

    def _start(self, name: str) -> None:
        self.accept()
        self._course.start(built_in(name))

    def _filter(self, typed: str) -> None:
        wanted = typed.strip().casefold()
        found = set()
        for key, term in glossary().terms.items():
            names = [*term.name.values(), *(name for others in term.also.values() for name in others)]
            if any(wanted in name.casefold() for name in names):
                found.add(key)
            self.entries[key].setVisible(key in found)
        for name, terms in glossary().by_lesson.items():
            self._headings[name].setVisible(bool(found & terms.keys()))
        self._nothing.setVisible(not found)
