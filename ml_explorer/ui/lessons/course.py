"""Where the user is in a lesson. Their own work waits, untouched, in the document."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ml_explorer.common.text import _
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import load_preferences, remember
from ml_explorer.files.staging import Stage, StagedStep, stage_step
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution, part, solve
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.kit.formula import typeset
from ml_explorer.ui.lessons.checks import check_step, checked_lesson
from ml_explorer.ui.panels import needs_of
from ml_explorer.ui.state.appearance import Appearance
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store

_LOOK_AHEAD_MS = 400  # after a step is shown


def _rehearse(lesson: Lesson, place: int) -> tuple[str, ...]:
    """Solving a step leaves its table read and its formulas typeset. Returns its panels."""
    scene = check_step(lesson, place).arrival.scene
    if lesson.name in COURSE:  # a teacher's table may be of any size
        solve(scene, needs_of(scene))
    return scene.view.panels


def _same_start(one: Scene, other: Scene) -> bool:
    """A step may make its table anew each time, so tables are told apart by their recipe if they have one."""
    same_recipe = one.data.recipe is not None and one.data.recipe == other.data.recipe
    return (one.data is other.data or same_recipe) and one.setup == other.setup


def following_lesson(lesson: Lesson) -> str | None:
    return COURSE[COURSE.index(lesson.name) + 1] if lesson.name in COURSE[:-1] else None


class Course(QObject):
    """Stages a lesson's steps in the store, and follows each step's task and question."""

    turning = Signal()  # another step is about to be shown
    foreseen = Signal(object)  # the names of the next step's panels
    turned = Signal()  # to another step, or out of the lesson
    progressed = Signal()  # the task or the question changed state

    def __init__(self, store: Store, playback: Playback, document: Document, appearance: Appearance) -> None:
        super().__init__(store)
        self._store, self._playback, self._document, self._appearance = store, playback, document, appearance
        self.lesson: Lesson | None = None
        self.staged: StagedStep | None = None
        self.place = 0
        self._heading: tuple[Lesson, int] | None = None  # the step last asked for, shown or not
        self._prefers_own: bool | None = None  # their table to the lesson's; None until they choose
        self._earlier_tables: list[Scene] = []  # opened before the present one, during this lesson
        self._last_own: Scene | None = None  # their table when the step was staged
        # By (lesson, step): the scene as the step began, and with the student's own run that passed.
        self._passed_checks: dict[tuple[str, int], tuple[Scene, Scene]] = {}
        self.answer: int | None = None  # the choice made, from 1; 0 when revealed without one
        self.task_done = False  # stays so, once the goal has held at rest
        self.goal_holds = False
        self.needs: list[Part] = []
        self._arriving: Stage | None = None  # in the store, but not solved yet
        self._idle = QTimer(self, singleShot=True, interval=_LOOK_AHEAD_MS)
        self._idle.timeout.connect(self._look_ahead)
        store.solved.connect(self._solved)
        store.view_changed.connect(self._check_task)
        document.replaced.connect(self._document_replaced)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def is_built_in(self) -> bool:
        return self.lesson is not None and self.lesson.name in COURSE

    @property
    def has_own_table(self) -> bool:
        return self._document.scene.data.recipe is None and len(self._document.scene.data) > 0

    @property
    def own_table(self) -> bool:
        opened = self._document.source is not None
        return self.has_own_table and (opened if self._prefers_own is None else self._prefers_own)

    def open(self, name_or_path: str, on_next_table: bool = False) -> None:
        """`on_next_table`: a table is being opened for it, so begin when that has come."""
        if on_next_table:
            self._document.changed.connect(
                lambda: self.open(name_or_path), Qt.ConnectionType.SingleShotConnection
            )
            return
        title = _("Opening {name}…").format(name=Path(name_or_path).name)
        self._store.runner.submit("lesson", lambda: checked_lesson(name_or_path), self.start, title=title)

    def start(self, lesson: Lesson, place: int = 0, own_table: bool | None = None) -> None:
        """It runs on a table that the user opened, until they say otherwise."""
        if own_table is not None:
            self._prefers_own = own_table
        place = min(max(place, 0), len(lesson.steps) - 1)
        # The course's exercise has two files, and each step takes the one that suits it.
        tables = [self._document.scene, *self._earlier_tables] if self.own_table else []
        self._heading = (lesson, place)
        self._last_own = next(iter(tables), None)

        def work() -> StagedStep:
            if formula := lesson.steps[place].formula:
                typeset(formula)
            attempts = (stage_step(lesson, place, table) for table in tables)
            return next((each for each in attempts if each.on_own_table), None) or stage_step(lesson, place)

        self._store.runner.cancel("lesson")
        self._store.runner.submit(
            "lesson", work, lambda staged: self._arrive(lesson, place, staged), title=_("Solving…")
        )

    def go_to(self, place: int) -> None:
        """Going to the step on show resets it."""
        if self.lesson:
            if place == self.place:
                self._passed_checks.pop((self.lesson.name, place), None)
            self.start(self.lesson, place)

    def use_own_table(self, on: bool) -> None:
        if self.lesson:
            self.start(self.lesson, self.place, on)

    def forward(self) -> None:
        """A question is revealed before the lesson moves on, and on the projector a task is shown solved."""
        if self.lesson is None or self.staged is None or self._heading is None:
            return
        lesson, place = self._heading  # a quick clicker is ahead of the screen
        here = self._heading == (self.lesson, self.place)
        if here and self.staged.revealed and self.answer is None:
            self.choose(0)
        elif here and self.will_show_solution:
            self.show_solution()
        elif place + 1 < len(lesson.steps):
            self.start(lesson, place + 1)
        elif following := following_lesson(lesson):
            self.start(built_in(following))

    @property
    def will_show_solution(self) -> bool:
        return bool(self.staged and self.staged.solved and not self.task_done and self._appearance.projected)

    def back(self) -> None:
        if self.lesson and self._heading:
            lesson, place = self._heading
            if not place and lesson.name in COURSE[1:] and self._appearance.projected:
                lesson = built_in(COURSE[COURSE.index(lesson.name) - 1])
                place = len(lesson.steps)
            self.start(lesson, place - 1)

    def choose(self, answer: int) -> None:
        if self.staged and self.staged.revealed and self.answer is None:
            self.answer = answer
            self._show(self.staged.revealed)

    def show_solution(self) -> None:
        if self.staged and self.staged.solved:
            self.task_done = self.goal_holds = True
            self._show(self.staged.solved)

    def leave(self) -> None:
        self._store.runner.cancel("lesson")
        if self.lesson:
            self.lesson = None
            self.staged = None
            self.needs = []
            self._arriving = None
            self._earlier_tables = []
            self._last_own = None
            self._store.spotlight = ""
            self._playback.pause()
            self._store.reset(self._document.history)
            self.turned.emit()

    def _document_replaced(self) -> None:
        """A table opened during a lesson is taken up by it, if it can be."""
        lesson, place, before = self.lesson, self.place, self._last_own
        self.leave()
        if lesson and lesson.own_table:
            self._earlier_tables = [before] if before else []
            self.start(lesson, place, own_table=True)

    def _arrive(self, lesson: Lesson, place: int, staged: StagedStep) -> None:
        step = lesson.steps[place]
        self.turning.emit()
        self.lesson = lesson
        self.place = place
        self.staged = staged
        self.answer = None
        self.task_done = False
        self.goal_holds = False
        self.needs = [part(lambda solution: facts.figures(solution, step.fact_names()))]
        self._store.spotlight = step.point
        self._show(self._with_passed_check(lesson, place, staged.arrival))
        self.turned.emit()
        self._idle.start()
        self._remember_progress(lesson, place)

    def _with_passed_check(self, lesson: Lesson, place: int, arrival: Stage) -> Stage:
        """A run that passed here is shown again, unless the step is now on other data."""
        began, passed = self._passed_checks.get((lesson.name, place), (None, arrival.scene))
        return replace(arrival, scene=passed) if began and _same_start(began, arrival.scene) else arrival

    def _keep_passed_check(self) -> None:
        scene = self._store.scene
        if self.lesson and self.staged and scene.check.numbers and not scene.check.example:
            began = self.staged.arrival.scene
            if scene.check != began.check:
                self._passed_checks[self.lesson.name, self.place] = (began, scene)

    def _remember_progress(self, lesson: Lesson, place: int) -> None:
        if lesson.name in COURSE and (seen := load_preferences().steps_seen).get(lesson.name, 0) <= place:
            self._store.runner.submit(
                "progress", lambda: remember(steps_seen=seen | {lesson.name: place + 1}), lambda _done: None
            )

    def _look_ahead(self) -> None:
        """Gets the next step ready. Any sooner, it would slow this step's painting."""
        lesson, place = self.lesson, self.place + 1
        if lesson and place < len(lesson.steps):
            self._store.runner.submit(
                "ahead", lambda: _rehearse(lesson, place), self.foreseen.emit, lambda _error: None
            )

    def _show(self, stage: Stage) -> None:
        self._playback.pause()
        self._arriving = stage
        plays = stage.play and self._appearance.preferences.animate
        self._store.reset(History(stage.scene), 0 if plays else stage.step)

    def _solved(self) -> None:
        if self._arriving and self._store.up_to_date:
            stage, self._arriving = self._arriving, None
            self._store.select(stage.selection)
            if stage.play and self._appearance.preferences.animate:
                self._playback.play()
            self.progressed.emit()
        self._check_task()

    def figures(self) -> dict[str, facts.Value] | None:
        """None until the step's first solution has come."""
        store = self._store
        solution: Solution | None = store.solution
        if self._arriving or not (self.needs and solution and self.needs[0] in solution.results):
            return None
        viewed = {
            "step": store.step,
            "selected": len(store.selection),
            "hovering": int(store.hover is not None),
        }
        return {**self.needs[0](solution), **viewed}

    def _check_task(self) -> None:
        """Sweeping through the goal on the way to somewhere else does not do the task."""
        step, store = self.step, self._store
        if step and step.task and (values := self.figures()):
            before = (self.task_done, self.goal_holds)
            self.goal_holds = facts.holds(step.task.goal, values)
            at_rest = store.up_to_date and not store.frozen and store.scene == store.history.scene
            if self.goal_holds and at_rest:
                self.task_done = True
                self._keep_passed_check()
            if (self.task_done, self.goal_holds) != before:
                self.progressed.emit()
