"""Where the user is in the course. Their own work waits, untouched, in the document."""

import copy
import random
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ml_explorer.common.text import _
from ml_explorer.files.course import COURSE, SHORT_PATH
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import load_preferences, remember
from ml_explorer.files.staging import StagedStep
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.progress import Event, Item, Kind
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.lessons.checks import checked_lesson, typeset_step
from ml_explorer.ui.lessons.journal import Journal
from ml_explorer.ui.lessons.live_step import LiveStep
from ml_explorer.ui.lessons.own_table import PassedRuns, stage_on_first_that_suits
from ml_explorer.ui.lessons.rehearsal import Cue, Rehearsal, rehearse
from ml_explorer.ui.state.appearance import Appearance
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store

_LOOK_AHEAD_MS = 400  # after a step is shown


def _next_seed(chance: random.Random) -> int:
    return chance.getrandbits(32)


class Course(QObject):
    """Goes from step to step and from lesson to lesson. `live` follows what happens within a step."""

    turning = Signal()  # another step is about to be shown
    foreseen = Signal(object)  # the names of the next step's panels
    turned = Signal()  # to another step, or out of the lesson
    progressed = Signal()  # a scene of the step has come, or the attempt at it changed
    updated = Signal()  # that, or only its figures: as often as every frame

    def __init__(self, store: Store, playback: Playback, document: Document, appearance: Appearance) -> None:
        super().__init__(store)
        self._store = store
        self._playback = playback
        self._document = document
        self._appearance = appearance
        self.journal = Journal(self)
        self.chance = random.Random()  # for the numbers of problems
        self.lesson: Lesson | None = None
        self.place = 0
        self.live: LiveStep | None = None
        self.on_short_path = False
        self._heading: tuple[Lesson, int] | None = None  # the step last asked for, shown or not
        self._own_tables: list[Scene] = []  # those that this lesson was asked to take, the newest first
        self._passed_runs = PassedRuns()
        self._rehearsal: Rehearsal | None = None
        self._idle = QTimer(self, singleShot=True, interval=_LOOK_AHEAD_MS)
        self._idle.timeout.connect(self._look_ahead)
        self.journal.failed.connect(store.message_sent)
        document.replaced.connect(self._document_replaced)
        appearance.changed.connect(self._forget_rehearsal)  # some results hold symbols

    @property
    def step(self) -> Step | None:
        return self.live.step if self.live else None

    @property
    def needs(self) -> list[Part]:
        return [self.live.need] if self.live else []

    @property
    def is_projected(self) -> bool:
        return self._appearance.projected is not None

    @property
    def has_own_table(self) -> bool:
        data = self._document.scene.data
        return data.recipe is None and len(data) > 0

    @property
    def own_table(self) -> bool:
        """Whether the user has asked this lesson to take their table."""
        return bool(self._own_tables)

    def neighbour(self, lesson: Lesson, by: int) -> Lesson | None:
        """The lesson after this one, or with −1 the one before."""
        name = lesson.name
        path = SHORT_PATH if self.on_short_path and name in SHORT_PATH else COURSE
        if name in path and 0 <= path.index(name) + by < len(path):
            return built_in(path[path.index(name) + by])
        return None

    def open(self, name_or_path: str, on_next_table: bool = False) -> None:
        """`on_next_table`: a table is being opened for it, so begin on that when it has come."""

        def read() -> None:
            self._store.runner.submit(
                "lesson",
                lambda: checked_lesson(name_or_path),
                lambda lesson: self.start(lesson, own_table=on_next_table),
                title=_("Opening {name}…").format(name=Path(name_or_path).name),
            )

        if on_next_table:
            self._document.changed.connect(read, Qt.ConnectionType.SingleShotConnection)
        else:
            read()

    def start(self, lesson: Lesson, place: int = 0, own_table: bool = False) -> None:
        asked = own_table and lesson.own_table and self.has_own_table
        self._own_tables = [self._document.scene] if asked else []
        self._head_for(lesson, place)

    def _head_for(self, lesson: Lesson, place: int) -> None:
        place = min(max(place, 0), len(lesson.steps) - 1)
        self._heading = (lesson, place)
        tables = self._own_tables
        seed = _next_seed(self.chance)
        rehearsal = self._rehearsal
        self._forget_rehearsal()

        def work() -> tuple[StagedStep, Solution | None]:
            if rehearsal and rehearsal.cue == (lesson, place, seed) and not tables:
                return rehearsal.staged, rehearsal.solution
            staged = stage_on_first_that_suits(lesson, place, tables, seed)
            typeset_step(lesson, place, staged)
            return staged, None

        self._store.runner.cancel("lesson")
        self._store.runner.submit(
            "lesson", work, lambda ready: self._arrive(lesson, place, *ready), title=_("Solving…")
        )

    def go_to(self, place: int) -> None:
        """Going to the step on show resets it, and gives its problem new numbers."""
        if self.lesson:
            if place == self.place:
                self._passed_runs.forget(self.lesson, place)
            self._head_for(self.lesson, place)

    def use_own_table(self, on: bool) -> None:
        if self.lesson:
            self.start(self.lesson, self.place, on)

    @property
    def will_show_solution(self) -> bool:
        """Only in front of a class. A student may leave a task for later."""
        live = self.live
        return bool(live and live.staged.solved and not live.attempt.task_done and self.is_projected)

    @property
    def _is_there(self) -> bool:
        """A quick clicker is ahead of the screen."""
        return self._heading == (self.lesson, self.place)

    def forward(self) -> None:
        """Shows what the step still holds back, and then moves on."""
        if self.live is None or self._heading is None:
            return
        lesson, place = self._heading
        if self._is_there and self.live.has_lines_left:
            self.live.show_lines(self.live.attempt.lines + 1)
        elif self._is_there and self.live.awaits_answer:
            self.live.show_answer()
        elif self._is_there and self.will_show_solution:
            self.live.show_solution()
        elif place + 1 < len(lesson.steps):
            self._head_for(lesson, place + 1)
        elif following := self.neighbour(lesson, 1):
            self.start(following)

    def back(self) -> None:
        if self.live is None or self._heading is None:
            return
        lesson, place = self._heading
        if self._is_there and self.live.attempt.lines:
            self.live.show_lines(self.live.attempt.lines - 1)
        elif place == 0 and self.is_projected and (earlier := self.neighbour(lesson, -1)):
            self.start(earlier, len(earlier.steps) - 1)
        else:
            self._head_for(lesson, place - 1)

    def go_to_next_miss(self) -> None:
        """Each time the one after the step on show, round and round."""
        misses = self.journal.misses()
        order = [lesson.name for lesson in self.journal.lessons_begun()]
        name = self.lesson.name if self.lesson else ""
        here = (order.index(name), self.place) if name in order else (-1, 0)
        ahead = [item for item in misses if (order.index(item.lesson.name), item.place) > here]
        if misses:
            item = (ahead or misses)[0]
            self.start(item.lesson, item.place)

    def leave(self) -> None:
        self._store.runner.cancel("lesson")
        self._forget_rehearsal()
        self._own_tables = []
        if self.live:
            self.live.end()
            self.live = None
            self.lesson = None
            self._store.spotlight = ""
            self._playback.pause()
            self._store.reset(self._document.history)
            self.turned.emit()

    def _document_replaced(self) -> None:
        """To open a table during a lesson that suits one is to ask for it."""
        lesson = self.lesson
        place = self.place
        before = self._own_tables[:1]
        self.leave()
        if lesson and lesson.own_table:
            self._own_tables = [self._document.scene, *before] if self.has_own_table else []
            self._head_for(lesson, place)

    def _arrive(self, lesson: Lesson, place: int, staged: StagedStep, solution: Solution | None) -> None:
        self.turning.emit()
        if self.live:
            self.live.end()
        self.lesson = lesson
        self.place = place
        self.live = LiveStep(lesson.steps[place], staged, self._store, self._playback, self._appearance)
        self.live.updated.connect(self._step_updated)
        self.live.progressed.connect(self.progressed)
        self.live.happened.connect(self._note)
        self.journal.meet(lesson)
        self._store.spotlight = self.live.step.point
        self.live.show(self._passed_runs.restored(lesson, place, staged.arrival), solution)
        self.turned.emit()
        self._idle.start()
        self._remember_place(lesson, place)

    def _step_updated(self) -> None:
        live = self.live
        if self.lesson and live and live.attempt.task_done and live.attempt.goal_holds:
            self._passed_runs.keep(self.lesson, self.place, live.staged.arrival.scene, self._store.scene)
        self.updated.emit()

    def _note(self, kind: Kind, event: Event, fresh: bool) -> None:
        """Presenting is not studying, and nor is trying a lesson that has no file yet."""
        if self.lesson and self.lesson.name and not self.is_projected:
            self.journal.note(Item(self.lesson, self.place, kind), event, fresh)

    def _remember_place(self, lesson: Lesson, place: int) -> None:
        """Where to resume. It is no measure of progress."""

        def write() -> None:
            remember(steps_seen=load_preferences().steps_seen | {lesson.name: place + 1})

        if lesson.name in COURSE:
            self._store.runner.submit(("write", "place"), write)

    def _look_ahead(self) -> None:
        """Gets the next step ready. Any sooner, it would slow this step's painting."""
        lesson = self.lesson
        place = self.place + 1
        seed = _next_seed(copy.copy(self.chance))

        def work() -> Rehearsal | None:
            assert lesson
            following = self.neighbour(lesson, 1)  # read now, since the last step names it
            if place < len(lesson.steps):
                return rehearse(Cue(lesson, place, seed))
            return rehearse(Cue(following, 0, seed)) if following else None

        if lesson:
            self._store.runner.submit("ahead", work, self._keep_rehearsal, lambda _error: None)

    def _keep_rehearsal(self, rehearsal: Rehearsal | None) -> None:
        self._rehearsal = rehearsal
        if rehearsal:
            self.foreseen.emit(rehearsal.staged.arrival.scene.view.panels)

    def _forget_rehearsal(self) -> None:
        self._store.runner.cancel("ahead")
        self._rehearsal = None
