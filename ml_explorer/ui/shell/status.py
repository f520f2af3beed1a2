"""The strip under the panels: what happened, what is odd, and how far slow work has come."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from ml_explorer.common.text import InputError, Message, _, verbatim
from ml_explorer.files.tables.options import Offer
from ml_explorer.model.core.left_out import left_out_of_window
from ml_explorer.model.core.topic import Edit, Notice, Tone
from ml_explorer.model.topics import Remarks, remarks
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, one_line, row
from ml_explorer.ui.shell.notices import Entry, Notices
from ml_explorer.ui.state.runner import Job
from ml_explorer.ui.state.store import Store

_NO_REMARKS = Remarks(None, [])
_NO_HEADLINE = Notice(verbatim(""))
_LONGEST_MESSAGE = 600  # characters
_LONGEST_CONFIRMATION = 50
_HEADLINE_SIZES = (13, 12, 11)  # the first that fits
_ONE_LINE = 22  # pixels
_TWO_LINES = 36
_INDENT = 20  # for the coloured dot
_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


class Headline(QWidget):
    """A sentence that may change every frame without moving the layout."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._colour = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedHeight(look().px(_ONE_LINE))

    def show_text(self, text: str, colour: str) -> None:
        if (text, colour) != (self.text, self._colour):
            self.text = text
            self._colour = colour
            self.setAccessibleName(text)
            self.update()

    def make_room(self, afresh: bool) -> None:
        """It takes a second line when it needs one, and keeps it until it is fitted `afresh`."""
        wanted = QFontMetricsF(look().font(_HEADLINE_SIZES[1])).horizontalAdvance(self.text)
        if wanted > self.width() - look().px(_INDENT):
            self.setFixedHeight(look().px(_TWO_LINES))
        elif afresh:
            self.setFixedHeight(look().px(_ONE_LINE))

    def _box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(look().px(_INDENT), 0, 0, 0)

    def _fits(self, font: QFont) -> bool:
        return (
            QFontMetricsF(font).boundingRect(self._box(), _WRAPPED, self.text).height() <= self.height() + 1
        )

    def shown_font(self) -> QFont:
        fonts = [look().font(size) for size in _HEADLINE_SIZES]
        return next(filter(self._fits, fonts), fonts[-1])

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.make_room(afresh=True)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            if not self.text:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._colour))
            painter.drawEllipse(QPointF(theme.px(9), self.height() / 2), theme.px(4), theme.px(4))
            painter.setPen(QColor(theme.ink))
            painter.setFont(self.shown_font())
            painter.drawText(self._box(), _WRAPPED, self.text)


class StatusStrip(QWidget):
    table_offer_taken = Signal(Offer)  # the user wants the table read again as one of its notes offers

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._epoch = store.epoch
        self.in_lesson = False
        theme = look()
        self.headline = Headline()
        self.message = label(colour=theme.warning, bold=True, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._message_row = QWidget()
        self._message_row.setLayout(row(self.message, icon_button("close", _("Dismiss"), self.dismiss)))
        self._task = label()
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.progress.setFixedSize(theme.px(140), theme.px(12))
        self.progress.setAccessibleName(_("Progress"))
        self.cancel = button(_("Cancel"), self.cancel_slow_work, "quiet")
        self._busy = QWidget()
        self._busy.setLayout(row(self._task, self.progress, self.cancel))
        self._busy.setFixedHeight(theme.px(_ONE_LINE))  # so that the plots keep still
        self.notes = Notices()
        self.notices: list[str] = []  # the texts of the notes
        self._table_offers: list[Offer] = []
        self.confirmation = label(colour=theme.best)
        self._fade = QTimer(self, singleShot=True, interval=4000)
        self._fade.timeout.connect(self.confirmation.hide)
        self._offered: tuple[tuple[Message, Edit], ...] = ()
        self.offer = button(_("Try it"), self._take_offer)
        self.offer.setFixedHeight(theme.px(_ONE_LINE))
        self.offer.setStyleSheet("QToolButton { padding-top: 0; padding-bottom: 0; }")
        top = row(self.headline, None, self.offer, self.confirmation, self._busy)
        top.setStretch(0, 1000)
        self.setLayout(column(self._message_row, self.notes, top, gap=2))
        for hidden in (self.offer, self.confirmation, self._message_row, self._busy):
            hidden.hide()
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._show_progress)
        store.runner.changed.connect(self._job_changed)
        self._job_changed()  # the window may have been built again in the middle of slow work
        store.runner.refused.connect(self._refused)
        store.confirmed.connect(self._confirm)
        store.message_sent.connect(self.say)
        store.solved.connect(self.refresh)
        store.view_changed.connect(self.refresh)
        store.edited.connect(self._edited)

    def say(self, text: str) -> None:
        self.message.setText(text[:_LONGEST_MESSAGE])
        self._message_row.setVisible(bool(text))

    def _confirm(self, text: str) -> None:
        self.confirmation.setText("✓ " + one_line(text)[:_LONGEST_CONFIRMATION])
        self.confirmation.show()
        self._fade.start()

    def dismiss(self) -> None:
        self.say("")

    def _refused(self, error: InputError) -> None:
        self.say(str(error))

    def _edited(self) -> None:
        if self.message.text() and not self._store.frozen:
            self.dismiss()

    def _slow_jobs(self) -> list[Job]:
        return [job for job in self._store.runner.jobs if job.title and job.age > job.slow_after]

    def cancel_slow_work(self) -> bool:
        jobs = self._slow_jobs()
        for job in jobs:
            if job.lane == "solve":
                self._store.give_up()
            else:
                self._store.runner.cancel(job.lane)
        return bool(jobs)

    def _job_changed(self) -> None:
        if not self._watch.isActive() and self._store.runner.jobs:
            self._watch.start()

    def _show_progress(self) -> None:
        jobs = self._slow_jobs()
        self._busy.setVisible(bool(jobs) and not self._store.frozen)
        if jobs:
            fraction = jobs[0].progress.fraction
            self._task.setText(one_line(jobs[0].title))
            self.progress.setMaximum(0 if fraction is None else 100)
            self.progress.setValue(round(100 * (fraction or 0)))
        elif not self._store.runner.jobs:
            self._watch.stop()

    def refresh(self) -> None:
        solution = self._store.solution
        theme = look()
        if solution is None:
            return
        said: Remarks = solution.results.get(remarks, _NO_REMARKS)
        headline = said.headline or _NO_HEADLINE
        colours: dict[Tone, str] = {
            "plain": theme.data,
            "good": theme.best,
            "doubtful": theme.selection,
            "bad": theme.warning,
            "by-hand": theme.current,
        }
        self.headline.show_text(
            one_line(solution.scene.data.retitled(headline.message)), colours[headline.tone]
        )
        if not self._store.frozen:
            self.headline.setVisible(solution.scene.view.headline)
            afresh = self._epoch != self._store.epoch
            self.headline.make_room(afresh)
            self._epoch = self._store.epoch
            self._offer(headline)
            about_table = (*solution.scene.data.notes, *left_out_of_window(solution.scene))
            self._show_notices(said.notices + [Notice(message) for message in about_table])
            self._keep_room_for_notes(afresh)

    def _keep_room_for_notes(self, afresh: bool) -> None:
        """Within a lesson's step, a notice that has gone leaves its line empty, so the plots keep still."""
        policy = self.notes.sizePolicy()
        had_room = policy.retainSizeWhenHidden() and not afresh
        policy.setRetainSizeWhenHidden(self.in_lesson and (had_room or bool(self.notices)))
        self.notes.setSizePolicy(policy)

    def _offer(self, headline: Notice) -> None:
        self._offered = headline.remedies
        self.offer.setVisible(bool(headline.remedies))
        if headline.remedies:
            self.offer.setText(str(headline.remedies[0][0]))

    def _take_offer(self) -> None:
        if self._offered and self._store.up_to_date:
            text, edit = self._offered[0]
            self._apply(str(text), edit)

    def _apply(self, text: str, edit: Edit) -> None:
        self._store.edit(text, edit(self._store.scene))

    def _entry(self, notice: Notice) -> Entry:
        retitled = self._store.scene.data.retitled
        remedies: list[tuple[str, Callable[[], object]]] = [
            (retitled(text), partial(self._apply, retitled(text), edit)) for text, edit in notice.remedies
        ]
        if isinstance(offer := notice.message, Offer):
            remedies.append((str(offer.label), partial(self.table_offer_taken.emit, offer)))
        return Entry(retitled(notice.message), remedies)

    def _show_notices(self, notices: list[Notice]) -> None:
        entries = [self._entry(notice) for notice in notices]
        texts = [entry.text for entry in entries]
        offers = [notice.message for notice in notices if isinstance(notice.message, Offer)]
        if (texts, offers) != (self.notices, self._table_offers):
            self.notices = texts
            self._table_offers = offers
            self.notes.show_entries(entries)
